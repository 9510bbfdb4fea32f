import('flixel.util.FlxSave')
import('backend.CoolUtil')
local function openSave(name: string, folder: string)
	if game.modchartSaves[name] then return end
	game.modchartSaves[name] = FlxSave:new()
	game.modchartSaves[name]:bind(name, CoolUtil.getSavePath(folder))
end
