-- The fallback only stands in for a save that is not open.
local function savedValue(name: string, field: string, fallback: any): any
	local save = game.modchartSaves[name]
	if save then
		return plain(save.data[field])
	end
	return if fallback == nil then 0 else fallback
end
