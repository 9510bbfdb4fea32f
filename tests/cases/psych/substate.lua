local frames, frozenAt = 0, nil

function onCreatePost()
	runTimer('open', 0.2)
	doTweenX('walk', 'dad', 5000, 10)
end

function onTimerCompleted()
	openCustomSubstate('shop', true)
end

function onCustomSubstateCreate(name)
	frozenAt = getProperty('dad.x')
	debugPrint(name, ' paused: ', getProperty('paused')) --> shop paused: true
end

function onCustomSubstateUpdate()
	frames += 1
	if frames == 10 then
		debugPrint(getProperty('dad.x') == frozenAt, ' ', closeCustomSubstate(), ' ', closeCustomSubstate()) --> true true false
	end
end

function onCustomSubstateDestroy(name)
	debugPrint(name, ' paused: ', getProperty('paused')) --> shop paused: false
end
