local function addHaxeClass(name: string, path: string)
	local class = Type.resolveClass(path)
	if class then
		haxe().variables[name] = class
	end
end
