-- Writes a field of the song, or else a variable of that name.
local function writeOrRemember(path: any, value: any)
	if objectAt(path) == nil and not string.find(path, '.', 1, true) then
		global[path] = value
	else
		writeAt(path, value)
	end
end
