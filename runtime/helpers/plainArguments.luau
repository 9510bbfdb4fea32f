-- Tables arrive as proxies, where a .lua got copies.
local function plainArguments(...: any): ...any
	local arguments = table.pack(...)
	for i = 1, arguments.n do
		arguments[i] = plain(arguments[i], 1)
	end
	return table.unpack(arguments, 1, arguments.n)
end
