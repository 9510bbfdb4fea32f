local function tweenScale(tag: string, sprite: any, x: number, y: number, seconds: number?, ease: any)
	if sprite then
		stopTween(tag)
		local size, fromX: any, fromY: any = sprite.scale, nil, nil
		animate(tag, seconds, ease, function(progress: number)
			fromX, fromY = fromX or size.x, fromY or size.y
			size:set(fromX + (x - fromX) * progress, fromY + (y - fromY) * progress)
		end).canRestart = true
	end
end
