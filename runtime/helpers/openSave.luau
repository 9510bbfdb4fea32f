import('flixel.util.FlxSave')
import('backend.CoolUtil')
local function openSave(name: string, folder: string?)
	if not game.modchartSaves[name] then
		local save = FlxSave:new()
		save:bind(name, CoolUtil.getSavePath(folder or 'psychenginemods'))
		game.modchartSaves[name] = save
	end
end
