-- The engine cannot call a script's functions, so timers are watched from onUpdate.
local runningTimers = {}

local function startTimer(tag: string, seconds: number?, loops: number?)
	stopTimer(tag)
	local clock = FlxTimer:new():start(seconds or 1, nil, loops or 1)
	game.modchartTimers[tag] = clock
	table.insert(runningTimers, { tag = tostring(tag), clock = clock, seen = 0 })
end

local function advanceTimers(): boolean
	local unfinished, due = {}, {}
	for _, t in runningTimers do
		if t.clock.elapsedLoops > t.seen then
			t.seen = t.clock.elapsedLoops
			table.insert(due, t)
		end
		if not t.clock.finished then
			table.insert(unfinished, t)
		end
	end
	runningTimers = unfinished
	for _, t in due do
		if game.modchartTimers[t.tag] == t.clock then
			withTweensCaughtUp(function()
				COMPLETED(t.tag, t.clock.loops, t.clock.loopsLeft)
			end)
		end
	end
	return #due > 0
end
