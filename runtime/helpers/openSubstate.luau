import('psych.script.CustomSubstate')
local function openSubstate(name: string, pauseGame: boolean?)
	if pauseGame then
		game.persistentUpdate = false
		game.persistentDraw = true
		game.paused = true
		local music = FlxG.sound.music
		if music then
			music:pause()
			game.vocals:pause()
		end
	end
	game:openSubState(CustomSubstate:new(name))
end
