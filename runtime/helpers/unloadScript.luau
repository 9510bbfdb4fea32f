local function unloadScript(name: string)
	local script = runningScript(name)
	if script and not game.luaArray:remove(script) then
		game.lscriptArray:remove(script)
	end
end
