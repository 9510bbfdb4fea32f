local function startsWith(text: string, start: string): boolean
	return string.sub(text, 1, #start) == start
end
