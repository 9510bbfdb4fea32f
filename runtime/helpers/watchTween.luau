-- The engine moves a linear tween itself, so only its end is watched.
local function watchTween(tag: string): any
	local clock = game.modchartTweens[tag]
	clock.type = 1 -- it keeps its place among the engine's tweens until it is cancelled --[[IF_HELD]]
	local entry = { tag = tostring(tag), clock = clock, apply = function() end, progress = 0 }
	table.insert(runningTweens, entry)
	return entry
end
