function onCreatePost()
	debugPrint(createInstance('box', 'flixel.FlxSprite', { 10, 20 })) --> true
	debugPrint(createInstance('box', 'flixel.FlxSprite')) --> false --! is in use
	addInstance('box')
	debugPrint(getObjectOrder('gfGroup') - getObjectOrder('box')) --> 1
	callMethod('box.setPosition', { 7, 8 })
	debugPrint(getProperty('box.y')) --> 8
	callMethod('remove', { instanceArg('box'), true })
	debugPrint(getObjectOrder('box')) --> -1
	debugPrint(callMethodFromClass('flixel.math.FlxMath', 'lerp', { 0, 10, 0.5 })) --> 5
	callMethod('dad.dance') --! Null Object Reference
end
