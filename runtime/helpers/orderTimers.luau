-- The engine reorders its timers as others end, which decides what happens first within a frame.
local function orderTimers()
	if #runningTimers > 1 then
		for _, t in runningTimers do
			t.place = FlxTimer.globalManager._timers:indexOf(t.clock)
		end
		table.sort(runningTimers, function(a: any, b: any)
			return a.place < b.place
		end)
	end
end
