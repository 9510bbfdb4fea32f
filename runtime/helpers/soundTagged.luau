-- No tag means the music.
local function soundTagged(tag: any): any
	return if tag == '' then FlxG.sound.music else game.modchartSounds[tag]
end
