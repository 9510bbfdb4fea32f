local dad = 'crow'

function onCreate()
    makeLuaSprite("sky", "sky", -600, -300);
    this.modchartSprites.sky.scrollFactor:set(0.2, 0.2);
    addLuaSprite("sky");

    makeAnimatedLuaSprite("gull", "gull", 100, 0);
    addAnimationByPrefix("gull", "fly", "gull fly", 24, true);
    addAnimationByPrefix("gull", "land", "gull land", 24, false);
    addLuaSprite("gull", true);

    for i = 0, this.unspawnNotes.length - 1 do
        local note = this.unspawnNotes[i + 1]
        if note.noteType == "Gold" then
            note.texture = "gold";
        end
    end
end

function onSectionHit()
    if mustHitSection and dadName == dad then
        doTweenColor("dusk", -- the sky turns red
            "sky", "FF4400", crochet / 250, "sineInOut")
        local gull = this.modchartSprites.gull
        if gull then gull.animation:play("land", true) end
    end
end
