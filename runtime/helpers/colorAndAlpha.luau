-- Where a colour tween starts, as the signed number that the engine needs.
local function colorAndAlpha(sprite: any): number
	local color = bit32.replace(sprite.color, math.round(math.clamp(sprite.alpha, 0, 1) * 255), 24, 8)
	return if color < 2 ^ 31 then color else color - 2 ^ 32
end
