local function stopTimer(tag: string)
	local clock = game.modchartTimers[tag]
	if clock then
		clock:cancel()
		removeKey(game.modchartTimers, tag)
	end
end
