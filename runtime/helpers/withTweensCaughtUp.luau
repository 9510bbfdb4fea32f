-- Keys and timers come before the engine's tweens, so one that they start moves in the same frame.
local function withTweensCaughtUp(action: () -> ())
	local all, old = FlxTween.globalManager._tweens, {}
	for i = 1, #all do
		old[all[i]] = true
	end
	action()
	for i = #all, 1, -1 do
		local started = all[i]
		if started and not old[started] and started.active then
			started:update(FlxG.elapsed)
			if started.finished then
				started:finish()
			end
		end
	end
end
