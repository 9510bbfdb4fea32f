local function numberList(text: any): { number }
	local numbers = {}
	for i, item in string.split(tostring(text), ',') do
		numbers[i] = tonumber(item) or 0
	end
	return numbers
end
