import('psych.script.FunkinLua')
local function loadLua(name: string, evenIfRunning: boolean?)
	if luaPath(name) and (evenIfRunning or not luaScript(name)) then
		game.luaArray:push(FunkinLua:new(luaPath(name)))
	end
end
