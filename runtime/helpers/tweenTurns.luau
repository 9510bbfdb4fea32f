-- Other migrated scripts tween the same fields. All take turns in the engine's order, so the same tween wins.
local function moveTweensBefore(place: number)
	local nextPlace = 1
	for _, t in runningTweens do
		local ended: boolean, isOurs: boolean = t.clock.finished, t.ease ~= nil
		local progress: number = if ended then math.min(t.clock.executions, 1) else t.clock.value or 0
		if isOurs and progress > t.progress and t.place < place then
			t.progress = progress
			if t.place > nextPlace then
				game:callOnLScripts('onEventSet', { 'moveTweensBefore', t.place })
			end
			nextPlace = t.place + 1
			t.apply(if progress < 1 then t.ease(progress) else 1)
			if progress == 1 then
				t.apply = function() end
			end
		end
	end
end

local function advanceTweensInTurn()
	if #runningTweens > 0 then
		game:callOnLScripts('onEventSet', { 'advanceTimers' })
		game:callOnLScripts('onEventSet', { 'orderTweens' })
		game:callOnLScripts('onEventSet', { 'moveTweensBefore', 2 ^ 30 })
		advanceTweens()
	end
end
