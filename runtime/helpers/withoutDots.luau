-- The engine removes the dots from a new tag.
local function withoutDots(tag: any): string
	return (string.gsub(tostring(tag), '%.', ''))
end
