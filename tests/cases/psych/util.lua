function onCreate()
	local zeros = 0
	for _ = 1, 50 do
		zeros += if getRandomInt(0, 1) == 0 then 1 else 0
	end
	debugPrint(zeros, ' ', getRandomInt(1, 3, '1, 3'), ' ', getRandomBool(100)) --> 0 2 true
	debugPrint(getColorFromHex('0x80FF0000'), ' ', stringSplit('ab', '')) --> -2130771968 [a,b]
	debugPrint(nil, 2, 3, 4, 5, 6) --> 02345
	debugPrint(`{bpm} {crochet} {screenWidth} {downscroll} {dadName}`) --> 100 600 1280 false dad
	debugPrint(`{curSection} {QuadOut} {Function_Stop} {version}`) --> nil quadOut FUNC_STOP 0.6.3h
	debugPrint(type(camFollow), ' ', type(addTouchPad), ' ', scriptName) --> nil nil mods/demo/scripts/case.lua
	print('console', nil, { 1 }) --> console null [1]
	debugPrint(getPropertyFromClass('flixel.FlxG', 'scaleMode.scale.x')) --> 1
	setWindowScale(640)
	debugPrint(getPropertyFromClass('openfl.Lib', 'application.window.height'), ' ', isFullscreen()) --> 360 false
end
