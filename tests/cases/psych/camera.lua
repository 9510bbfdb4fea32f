function onCreatePost()
	debugPrint(cameraSetTarget('Dad'), ' ', cameraSetTarget('dad')) --> false true
	cameraFlash('other', 'FF0000', 1)
	debugPrint(getProperty('camOther._fxFlashColor'), ' ', getProperty('camHUD._fxFlashAlpha')) --> -65536 0
	cameraShake('camHDU', 0.25, 1) --! there is no camera 'camHDU'
	debugPrint(getProperty('camGame._fxShakeIntensity')) --> 0.25
end
