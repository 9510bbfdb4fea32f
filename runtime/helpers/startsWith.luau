local function startsWith(text: any, start: any): boolean
	start = tostring(start or 0)
	return string.sub(tostring(text or 0), 1, #start) == start
end
