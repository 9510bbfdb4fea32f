local rounds = 0

function onCreatePost()
	makeLuaSprite('dot', '', 0, 0)
	doTweenX('again', 'dot', '10', 0.1, 'cubicOut') --! there is no ease 'cubicOut'
	doTweenY('still', 'dot', 10, 0) --! never moves
	setProperty('dot.alpha', 0.5)
	doTweenColor('tint', 'dot', '00FF00', 0.15)
	startTween('spin it', 'dot', { angle = 90 }, 0.3, { ease = 'quadOut', onComplete = 'spun' })
	doTweenNum('count', 0, 1, 0.1) --! never starts
end

function onTweenCompleted(tag)
	if tag == 'tint' then
		debugPrint(getProperty('dot.color'), ' ', getProperty('dot.alpha')) --> -16711936 1
		-- The restarted tween has lost its tag, so it goes on.
		cancelTween('again')
		return
	end
	rounds += 1
	debugPrint(tag, ' ', getProperty('dot.x'), ',', getProperty('dot.y')) --> again 10,0 | again 20,0
	if rounds == 1 then
		doTweenX('again', 'dot', 20, 0.1)
	end
end

function spun(tag, target)
	debugPrint(tag, ' ', target, ' ', getProperty('dot.angle')) --> tween_spin_it dot 90
end
