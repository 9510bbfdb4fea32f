import('psych.script.CustomSubstate')
local function openSubstate(name: string, pauseGame: boolean?)
	if pauseGame then
		game.persistentUpdate = false
		game.persistentDraw = true
		game.paused = true
		if FlxG.sound.music then
			FlxG.sound.music:pause()
			game.vocals:pause()
		end
	end
	game:openSubState(CustomSubstate:new(name))
end
