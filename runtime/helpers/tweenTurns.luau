-- Of two tweens of one field, the later in the engine's list wins. Migrated scripts take turns in that order.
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
		end
	end
end

local function endTweensBefore(place: number)
	for _, t in table.clone(runningTweens) do
		local at = t.clock.executions > 0 and t.place < place and table.find(runningTweens, t)
		if at then
			table.remove(runningTweens, at)
			game:callOnLScripts('onEventSet', { 'endTweensBefore', t.place })
			if t.clock.executions > 0 and t.tag then
				endTween(t)
			end
			t.clock:cancel() --[[IF_HOLDS_OTHERS]]
		end
	end
end

local function advanceTweensInTurn()
	if #runningTweens > 0 then
		for _, step in { 'advanceTimers', 'orderTweens', 'moveTweensBefore', 'endTweensBefore' } do
			game:callOnLScripts('onEventSet', { step, 2 ^ 30 })
		end
		releaseTweens() --[[IF_HOLDS_OTHERS]]
		advanceTweens()
	end
end
