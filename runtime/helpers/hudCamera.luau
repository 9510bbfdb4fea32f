-- A .lua state has this second camera, which does not scroll.
local hudCamera = FlxCamera:new()
