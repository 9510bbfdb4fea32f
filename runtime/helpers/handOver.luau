local function handOver(owner: any, key: string, value: any)
	if type(value) == 'function' then
		table.insert(callbacks, value)
		setCallback(owner, key, #callbacks)
	elseif key == 'ease' and type(value) == 'string' then
		setEase(owner, value)
	elseif type(value) == 'table' and not getmetatable(value) and type((next(value))) == 'string' then
		owner[key] = Json.parse('{}')
		for name, field in value do
			handOver(owner[key], name, field)
		end
	elseif value ~= nil then
		owner[key] = value
	end
end
