local function memberAt(owner: any, segment: string): any
	local name = string.match(segment, '^[^[]*')
	local value = global[name]
	if value == nil and type(owner) == 'table' then
		value = owner[name]
	end
	for index in string.gmatch(segment, '%[(.-)%]') do
		value = value and value[(tonumber(index) or 0) + 1]
	end
	return value
end

-- What a tag or a path such as 'dad.scale' names, for a name that is only known while playing.
local function objectAt(path: any, start: any): any
	local object = start
	for i, segment in string.split(tostring(path), '.') do
		object = if i > 1 or start then memberAt(object, segment) else game:getLuaObject(segment) or memberAt(game, segment)
	end
	return object
end
