function onCreatePost()
	-- An atlas beside the image is loaded even by makeLuaSprite.
	makeLuaSprite('bird', 'bird', 0, 0)
	addAnimationByPrefix('bird', 'fly', 'fly', 10, false)
	addAnimationByIndices('bird', 'back', 'fly', '2, 0', 10)
	addOffset('bird', 'back', 3, 4)
	addLuaSprite('bird')
	debugPrint(getProperty('bird.animation.curAnim.name'), ' ', getProperty('bird.width')) --> fly 20
	objectPlayAnimation('bird', 'back')
	debugPrint(getProperty('bird.offset.x')) --> 0
	playAnim('bird', 'back', true)
	debugPrint(getProperty('bird.offset.y'), ' ', getProperty('bird.animation.curAnim.frames')) --> 4 [2,0]
	debugPrint(playAnim('bird', 'swim')) --> true --! has no animation 'swim'
	runTimer('later', 0.5)

	characterPlayAnim('dad', 'singUP', true)
	debugPrint(getAnimName('dad')) --> singUP
	setCharacterX('opponent', 321)
	debugPrint(getProperty('dadGroup.x'), ' ', getCharacterX('dad')) --> 321 321
end

function onTimerCompleted()
	debugPrint(getProperty('bird.animation.curAnim.finished')) --> true
end
