local function easeNamed(name: any): any
	local wanted = string.lower(string.match(tostring(name), '^%s*(.-)%s*$') or '')
	if wanted == 'smoothstepout' then
		return FlxEase.smoothStepInOut -- what .lua gives for this name
	end
	local names = Type.getClassFields(FlxEase)
	for i = 1, #names do
		if string.lower(names[i]) == wanted and type(FlxEase[names[i]]) == 'function' then
			return FlxEase[names[i]]
		end
	end
	return FlxEase.linear
end
