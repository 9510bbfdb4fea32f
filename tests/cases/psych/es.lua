function onCreatePost()
	set('mine', 4)
	setVarArray({ 'low', 'high' }, 2)
	debugPrint(get('mine'), ' ', getVar('high'), ' ', low) --> 4 2 2
	setArray({ 'dad.x', 'dad.y' }, { 1, 2 })
	debugPrint(get('dad.y')) --> 2

	ColorBox('veil', '#102030')
	debugPrint(get('veil.width')) --> 1280
	doTweenScale('grow', 'veil', 2, 3, 0.1)
	FlxBackdrop('tiles', 'wall', 0, 0, 'y')
	addArray({ 'veil', 'tiles' })
	setOrder('tiles', -5)
	debugPrint(get('tiles.repeatAxes'), ' ', getOrder('tiles')) --> 16 0

	makeChar('extra', 'dad', 10, 20)
	setLongSing('extra')
	debugPrint(get('extra.singDuration')) --> 9999
	makeTrailSpirit('trail', 'extra')
	trailLife('trail', 2)
	debugPrint(get('trail.life')) --> 2

	setStrumAlpha('enemy', 0.5)
	setNoteAngle(9, 45)
	debugPrint(get('opponentStrums.members[1].alpha'), ' ', get('opponentStrums.members[1].angle')) --> 0.5 45
end

function onTweenCompleted(tag)
	debugPrint(tag, ' ', get('veil.scale.y')) --> grow 3
end

function onEventSet(step)
	stepEvent({ 2, 3 }, function()
		debugPrint('step ', step) --> step 2 | step 3
	end)
end

function onPlayAnim(tag, animation)
	if tag == 'extra' then
		debugPrint(animation) --> idle
	end
end
