-- Writes to a path that is only known while playing.
local function writeAt(path: any, value: any, start: any)
	local list, index = string.match(tostring(path), '^(.*)%[(.-)%]$')
	local parent, name = string.match(tostring(path), '^(.*)%.(.-)$')
	local owner = if list or parent then objectAt(list or parent, start) else start or game
	name = if list then (tonumber(index) or 0) + 1 else name or path
	if global[name] ~= nil then
		global[name] = value
	elseif type(owner) == 'table' then
		owner[name] = value
	end
end
