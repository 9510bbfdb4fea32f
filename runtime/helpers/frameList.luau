local function frameList(text: string): { number }
	local indices = {}
	for i, index in string.split(tostring(text), ',') do
		indices[i] = Std.parseInt(index) or 0
	end
	return indices
end
