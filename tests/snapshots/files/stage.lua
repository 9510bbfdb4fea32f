local dad = 'crow'

function onCreate()
    makeLuaSprite("sky", "sky", -600, -300);
    setScrollFactor("sky", 0.2, 0.2);
    addLuaSprite("sky");

    makeAnimatedLuaSprite("gull", "gull", 100, 0);
    addAnimationByPrefix("gull", "fly", "gull fly", 24, true);
    addAnimationByPrefix("gull", "land", "gull land", 24, false);
    addLuaSprite("gull", true);

    for i = 0, getProperty("unspawnNotes.length") - 1 do
        if getPropertyFromGroup("unspawnNotes", i, "noteType") == "Gold" then
            setPropertyFromGroup("unspawnNotes", i, "texture", "gold");
        end
    end
end

function onSectionHit()
    if mustHitSection and dadName == dad then
        doTweenColor("dusk", -- the sky turns red
            "sky", "FF4400", crochet / 250, "sineInOut")
        playAnim("gull", "land", true)
    end
end
