function onCreatePost()
	makeLuaSprite('wall', 'wall', 0, 0)
	debugPrint(getProperty('wall.width'), 'x', getProperty('wall.height')) --> 64x32
	loadGraphic('wall', 'wall', 16, 16)
	debugPrint(getProperty('wall.width'), ' ', getProperty('wall.animation.numFrames')) --> 16 8
	debugPrint(getProperty('wall._frame.frame.width')) --> 16
	setGraphicSize('wall', 48)
	debugPrint(getProperty('wall.height'), ' ', getMidpointX('wall')) --> 48 24
	setBlendMode('wall', ' Multiply')
	setObjectCamera('wall', 'HUD')
	debugPrint(getProperty('wall.blend'), ' ', runHaxeCode('return game.getLuaObject("wall").camera == game.camHUD;')) --> 9 true
	debugPrint(setObjectCamera('notes', 'hud')) --> false --! `notes` is no FlxSprite

	makeLuaSprite('patch', '', 40, 40)
	makeGraphic('patch', 10, 10, '#FF0000') --! is read as 0x000000FF
	debugPrint(getPixelColor('patch', 1, 1), ' ', objectsOverlap('wall', 'patch')) --> 255 true

	local members = getProperty('members.length')
	addLuaSprite('wall')
	addLuaSprite('wall', true)
	removeLuaSprite('wall', false)
	debugPrint(getProperty('members.length') - members, ' ', luaSpriteExists('wall')) --> 0 true
	addLuaSprite('wall')
	makeLuaSprite('wall', 'absent', 0, 0) --! images/absent.png does not exist
	debugPrint(getProperty('members.length') - members) --> 0
end
