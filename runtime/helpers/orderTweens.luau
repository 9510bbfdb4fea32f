-- The engine moves its tweens in the order of a list, and the last takes the place of one that stops.
local lastTweenOrder: { any } = {}
local lastTweenAges: { number } = {}

local function rememberTweenOrder()
	lastTweenOrder = itemsOf(FlxTween.globalManager._tweens)
	for i, clock in lastTweenOrder do
		lastTweenAges[i] = clock._secondsSinceStart
	end
end

local function orderTweens()
	for _, t in runningTweens do
		t.place = FlxTween.globalManager._tweens:indexOf(t.clock) + 1
		local former = lastTweenOrder[t.place]
		local hasMovedUp = former and former ~= t.clock and former.finished and former._secondsSinceStart ~= lastTweenAges[t.place]
		if hasMovedUp or t.place == 0 then -- only after this frame's moves, so its old place counts
			t.place = table.find(lastTweenOrder, t.clock) or 1e6 - t.place
		end
	end
	table.sort(runningTweens, function(a: any, b: any)
		return a.place < b.place
	end)
end
