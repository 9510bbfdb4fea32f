-- Assigning nil would store 0 in an engine map.
local function removeKey(map: any, key: string)
	Reflect.field(map, 'remove')(tostring(key))
end
