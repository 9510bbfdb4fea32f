local function tweenColorLinear(tag: string, sprite: any, to: number, seconds: number?)
	stopTween(tag)
	if sprite then
		game.modchartTweens[tag] = FlxTween.color(sprite, seconds or 0, colorAndAlpha(sprite), to)
	end
end
