local function endsWith(text: any, ending: any): boolean
	ending = tostring(ending or 0)
	return ending == '' or string.sub(tostring(text or 0), -#ending) == ending
end
