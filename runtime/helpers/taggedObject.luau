local function taggedObject(tag: string): any
	local cameras = { camhud = hudCamera, hud = hudCamera, camgame = FlxG.camera, camother = FlxG.camera, camvideo = FlxG.camera, camera = FlxG.camera }
	return stateTags.Sprites[tag] or stateTags.Texts[tag] or stateTags.Variables[tag] or cameras[string.lower(tag)]
end
