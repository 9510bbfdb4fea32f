-- A tween in modchartTweens stops during a pause.
local function tweenLinear(tag: string, object: any, values: { [string]: any }, seconds: number?)
	stopTween(tag)
	if object then
		game.modchartTweens[tag] = FlxTween.tween(object, values, seconds or 0)
	end
end
