-- Whether one will end in the next frame, if that is not much longer than this one.
local function isTweenDue(): boolean
	for _, t in runningTweens do
		if t.clock.active and t.clock.duration - t.clock.time < FlxG.elapsed * 1.25 then
			return true
		end
	end
	return false
end
