-- The engine moves its tweens in the order of a list, and the last takes the place of one that stops.
local lastTweenOrder: { any } = {}

local function rememberTweenOrder()
	lastTweenOrder = itemsOf(FlxTween.globalManager._tweens)
end

local function orderTweens()
	local FAR = 1e6
	for _, t in runningTweens do
		t.place = FlxTween.globalManager._tweens:indexOf(t.clock)
		local former = lastTweenOrder[t.place + 1]
		if former and former ~= t.clock and former.executions > 0 then
			-- That one ran to its end, so this one was still among the last when they moved.
			t.place = FAR + (table.find(lastTweenOrder, t.clock) or FAR - t.place)
		end
	end
	table.sort(runningTweens, function(a: any, b: any)
		return a.place < b.place
	end)
end
