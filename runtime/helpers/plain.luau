-- An engine value as ordinary Lua data: lists and records are copied, and a missing value is 0.
local function plain(value: any, depth: number?): any
	if type(value) ~= 'table' or depth == 16 then
		return if value == nil and not depth then 0 else value
	end
	local copy = {}
	if value.push then
		for i = 1, #value do
			copy[i] = plain(value[i], (depth or 0) + 1)
		end
	elseif Type.getClass(value) then
		return value
	else
		local keys = Reflect.fields(value)
		for i = 1, #keys do
			copy[keys[i]] = plain(value[keys[i]], (depth or 0) + 1)
		end
	end
	return copy
end
