local function writeField(object: any, path: any, value: any)
	local list, index = string.match(tostring(path), '^(.*)%[(.-)%]$')
	local parent, name = string.match(tostring(path), '^(.*)%.(.-)$')
	local key: any = if list then Std.int(index) + 1 else name or path
	local owner = if global[key] ~= nil then global elseif list or parent then fieldAt(object, list or parent) else object
	if type(owner) == 'table' then owner[key] = value end
end
