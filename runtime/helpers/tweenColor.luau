local function tweenColor(tag: string, sprite: any, to: number, seconds: number?, ease: any)
	stopTween(tag)
	if not sprite then
		return
	end
	local from = colorAndAlpha(sprite)
	animate(tag, seconds, ease, function(progress: number)
		local mixed = 0
		for shift = 0, 24, 8 do
			local a, b = bit32.extract(from, shift, 8), bit32.extract(to, shift, 8)
			mixed = bit32.replace(mixed, math.clamp(math.floor((b - a) * progress + a), 0, 255), shift, 8)
		end
		sprite.color = if mixed < 2 ^ 31 then mixed else mixed - 2 ^ 32
		sprite.alpha = bit32.extract(mixed, 24, 8) / 255
	end).canRestart = true
end
