local function addHaxeClass(name: string, path: string)
	local class = Type.resolveClass(path)
	if class then
		haxe().variables[name] = class
	elseif string.match(name, '^[%a_][%w_]*$') then
		-- An unknown class is null in Haxe code. Assigning nil would store 0.
		haxe():execute(name .. ' = null;')
	end
end
