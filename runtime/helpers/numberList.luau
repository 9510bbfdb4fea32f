local function numberList(text: string): { number }
	local numbers = string.split(tostring(text), ',')
	for i, item in numbers do
		numbers[i] = tonumber(item) or 0
	end
	return numbers
end
