local function endsWith(text: string, ending: string): boolean
	return ending == '' or string.sub(text, -#ending) == ending
end
