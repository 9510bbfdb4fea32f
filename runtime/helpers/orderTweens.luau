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
	local FAR = 1e6
	for _, t in runningTweens do
		t.place = FlxTween.globalManager._tweens:indexOf(t.clock)
		local former = lastTweenOrder[t.place + 1]
		if former and former ~= t.clock and former._secondsSinceStart ~= lastTweenAges[t.place + 1] then
			-- That one stopped only after this frame's moves, in which this one was still among the last.
			t.place = FAR + (table.find(lastTweenOrder, t.clock) or FAR - t.place)
		end
	end
	table.sort(runningTweens, function(a: any, b: any)
		return a.place < b.place
	end)
end
