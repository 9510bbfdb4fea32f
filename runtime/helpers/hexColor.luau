-- 'FF8800' or '0x80FF8800' as the signed number that the engine needs.
-- Eight digits without 0x are too many for it, and may not give the colour that they spell.
local function hexColor(text: any): number
	text = tostring(text or 0)
	return Std.parseInt(if string.sub(text, 1, 2) == '0x' then text else '0xff' .. text) or 0
end
