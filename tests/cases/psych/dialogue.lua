local shown = false

function onStartCountdown()
	if not shown then
		shown = true
		debugPrint(startDialogue('dialogue'), ' ', getProperty('inCutscene')) --> true true
		return Function_Stop
	end
end

function onNextDialogue(count)
	debugPrint('line ', count) --> line 1 | line 2
end

function onCountdownStarted()
	debugPrint('in cutscene: ', getProperty('inCutscene')) --> in cutscene: false
end
