-- The script may have become a .lscript.
local function scriptPath(name: string): string?
	local stem = string.gsub(name, '%.lua$', '')
	for _, file in { stem .. '.lua', stem .. '.lscript' } do
		for _, path in { Paths.modFolders(file), file, Paths.getPreloadPath(file) } do
			if FileSystem.exists(path) then
				return path
			end
		end
	end
	return nil
end

local function runningScript(name: string): any
	local path = scriptPath(name)
	if not path then
		return nil
	end
	for _, list in { game.luaArray, game.lscriptArray } do
		for i = 1, #list do
			if list[i].scriptName == path or list[i].scriptName == 'FunkinLScript' .. path then
				return list[i]
			end
		end
	end
	return nil
end
