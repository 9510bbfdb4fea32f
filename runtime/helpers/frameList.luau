local function frameList(text: string): { number }
	local indices = string.split(tostring(text), ',')
	for i, index in indices do
		indices[i] = Std.parseInt(index) or 0
	end
	return indices
end
