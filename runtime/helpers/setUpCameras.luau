-- A .lua state has the origin in the middle of the screen, and a second camera that has not.
local hudCamera

local function setUpCameras()
	FlxG.camera.scroll:set(-FlxG.width / 2, -FlxG.height / 2)
	hudCamera = FlxCamera:new()
	hudCamera.bgColor = 0
	FlxG.cameras:add(hudCamera, false)
end
