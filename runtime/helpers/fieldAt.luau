-- Follows a path such as 'scale.x' or 'members[2]'. As in a .lua, a variable hides any field of its name.
local function fieldAt(object: any, path: any): any
	for _, step in string.split(tostring(path), '.') do
		local name = string.match(step, '^[^[]*')
		object = if global[name] ~= nil then global[name] elseif type(object) == 'table' then object[name] else nil
		for index in string.gmatch(step, '%[(.-)%]') do
			object = object and object[Std.int(index) + 1]
		end
	end
	return object
end
