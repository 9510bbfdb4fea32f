-- The engine tells only .lua of the note keys. `change` is 'P' for a press and 'R' for a release.
local function pollKeys(change: string, handler: (number) -> ())
	if not game.startedCountdown or game.cpuControlled or game.paused then
		return
	end
	for lane, name in { 'LEFT', 'DOWN', 'UP', 'RIGHT' } do
		if game:getControl('NOTE_' .. name .. '_' .. change) then
			withTweensCaughtUp(function()
				handler(lane - 1)
			end)
		end
	end
end
