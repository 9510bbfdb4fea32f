-- In .lua, a handler still finds the tweens that end in its frame in the engine's list.
-- Type 1 leaves them there, and endTweensBefore removes them in turn.
local function holdTweens()
	for _, clock in itemsOf(FlxTween.globalManager._tweens) do
		if clock.type == 8 then
			clock.type = 1
			table.insert(runningTweens, { clock = clock })
		end
	end
end

local function releaseTweens()
	for i = #runningTweens, 1, -1 do
		if not runningTweens[i].tag then
			runningTweens[i].clock.type = 8
			table.remove(runningTweens, i)
		end
	end
end
