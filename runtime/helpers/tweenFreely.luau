local function tweenFreely(tag: string, object: any, values: any, seconds: number?, options: any): any
	stopTween(tag)
	if not (object and values) then
		return nil
	end
	local clock = FlxTween.tween(object, values, seconds or 0, options)
	game.variables[freeTweenKey(tag)] = clock
	return clock
end
