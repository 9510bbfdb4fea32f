-- An unknown class is null in Haxe code. Assigning nil would store 0.
local function addHaxeClass(name: string, path: string)
	local class = Type.resolveClass(path)
	if not class then interpreter:execute(name .. ' = null;') end
	if class then interpreter.variables[name] = class end
end
