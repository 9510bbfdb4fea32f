-- Whether one will end in the next frame, if that is not much longer than this one.
local function isTimerDue(): boolean
	for _, t in runningTimers do
		if t.clock.timeLeft < FlxG.elapsed * 1.25 then
			return true
		end
	end
	return false
end
