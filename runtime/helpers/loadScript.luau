local function loadScript(name: string, evenIfRunning: boolean?)
	local path = scriptPath(name)
	if not path or runningScript(name) and not evenIfRunning then
		return
	elseif string.sub(path, -4) == '.lua' then
		game:loadLuaFile(path)
	else
		game:loadLScriptFile(path)
	end
end
