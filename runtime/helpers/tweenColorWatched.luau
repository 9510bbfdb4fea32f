local function tweenColorWatched(tag: string, sprite: any, to: number, seconds: number?)
	tweenColorLinear(tag, sprite, to, seconds)
	if sprite then
		watchTween(tag).canRestart = true
	end
end
