local function printJoined(...: any)
	local text = ''
	for i = 1, math.min(select('#', ...), 5) do
		local value = select(i, ...)
		text ..= if value == nil then '0' else Std.string(value)
	end
	print(text)
end
