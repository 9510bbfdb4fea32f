function onCreatePost()
	makeLuaSprite('ghost', '', 7, 0)
	runTimer('die', 0.5)
end

function onTimerCompleted()
	setHealth(0)
end

function onGameOverStart()
	debugPrint(getProperty('ghost.x')) --> 7
	debugPrint(getProperty('health')) --> 0 --! `health` does not exist
end

function onUpdatePost()
	if inGameOver and not told then
		told = true
		debugPrint(getProperty('dad.x')) --> 0 --! `dad.x` does not exist
	end
end
