function onCreatePost()
	debugPrint(setSpriteShader('dad', 'wave')) --> true
	setShaderFloat('dad', 'time', '1.5')
	setShaderFloatArray('dad', 'size', { 3, 4 })
	debugPrint(getShaderFloat('dad', 'time'), ' ', getShaderFloatArray('dad', 'size')) --> 1.5 [3,4]
	debugPrint(this.dad.shader.data.time.value[1]) --> 1.5
	setShaderFloat('dad', 'speed', 1) --! no uniform `speed`
	removeSpriteShader('dad')
	setShaderFloat('dad', 'time', 1) --! has no runtime shader
	debugPrint(initLuaShader('absent')) --> false --! shaders/absent.frag

	makeShader('screen', 'wave')
	setShaderFloat('screen', 'time', 2)
	setCameraShader('hud', { 'screen' })
	debugPrint(getProperty('camHUD.filters[0].shader.data.time.value')) --> [2]
end
