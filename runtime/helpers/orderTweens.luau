-- The engine moves its tweens in the order of a list, and the last takes the place of one that stops.
local lastTweenOrder: { any } = {}

local function rememberTweenOrder()
	lastTweenOrder = itemsOf(FlxTween.globalManager._tweens)
end

local function orderTweens()
	for _, t in runningTweens do
		t.place = FlxTween.globalManager._tweens:indexOf(t.clock)
		local former = lastTweenOrder[t.place + 1]
		if former and former ~= t.clock and former.executions > 0 then
			t.place = 2 ^ 20 - t.place -- that one ran to its end, so this one was still last when they moved
		end
	end
	table.sort(runningTweens, function(a: any, b: any)
		return a.place < b.place
	end)
end
