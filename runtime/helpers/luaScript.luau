local function luaPath(name: string): string?
	local file = if string.sub(name, -4) == '.lua' then name else name .. '.lua'
	for _, path in { Paths.modFolders(file), file, Paths.getPreloadPath(file) } do
		if FileSystem.exists(path) then
			return path
		end
	end
	return nil
end

-- The running .lua script of this name.
local function luaScript(name: string): any
	local path = luaPath(name)
	for i = 1, #game.luaArray do
		if game.luaArray[i].scriptName == path then
			return game.luaArray[i]
		end
	end
	return nil
end
