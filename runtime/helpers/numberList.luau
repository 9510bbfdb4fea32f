local function numberList(text: string): { number }
	local numbers = {}
	for i, item in string.split(tostring(text), ',') do
		numbers[i] = tonumber(item) or 0
	end
	return numbers
end
