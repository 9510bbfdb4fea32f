local function stopTween(tag: string)
	local clock = game.modchartTweens[tag]
	if clock then
		clock:cancel()
		clock.executions = 0 -- counts as cancelled even if its time ran out in this frame
		removeKey(game.modchartTweens, tag)
	end
end
