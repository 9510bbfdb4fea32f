-- A .lua state has its origin in the middle of the screen.
local function setUpCameras()
	FlxG.camera.scroll:set(-FlxG.width / 2, -FlxG.height / 2)
	hudCamera.bgColor = 0
	FlxG.cameras:add(hudCamera, false)
end
