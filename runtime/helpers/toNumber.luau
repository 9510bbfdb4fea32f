-- The number that a value starts with, as the engine reads it: '3x' is 3, and '' is 0.
local function toNumber(value: any): number
	return tonumber(value) or tonumber(string.match(tostring(value), '^%s*[-+]?%d*%.?%d*')) or (if value == true then 1 else 0)
end
