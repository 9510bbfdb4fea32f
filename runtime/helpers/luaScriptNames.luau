local function luaScriptNames(): { string }
	local names = {}
	for i = 1, #game.luaArray do
		names[i] = game.luaArray[i].scriptName
	end
	return names
end
