local function tweenWatched(tag: string, object: any, values: { [string]: any }, seconds: number?)
	tweenLinear(tag, object, values, seconds)
	if object then
		watchTween(tag)
	end
end
