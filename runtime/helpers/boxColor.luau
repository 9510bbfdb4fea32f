local function boxColor(text: any): number
	local digits = string.gsub(string.gsub(tostring(text), '#', ''), '0x', '')
	local argb = tonumber(if #digits == 6 then 'FF' .. digits elseif #digits == 8 then digits else '0', 16) or 0
	return if argb < 2 ^ 31 then argb else argb - 2 ^ 32
end
