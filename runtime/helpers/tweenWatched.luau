-- The engine moves a linear tween itself, so only its end is watched.
local function tweenWatched(tag: string, object: any, values: { [string]: any }, seconds: number?)
	tweenLinear(tag, object, values, seconds)
	if object then
		local clock = game.modchartTweens[tag]
		clock.type = 1 -- it keeps its place among the engine's tweens until it is cancelled --[[IF_HELD]]
		table.insert(runningTweens, { tag = tostring(tag), clock = clock, apply = function() end, progress = 0 })
	end
end
