local function stopTween(tag: string)
	stopFreeTween(tag) --[[IF_FREE]]
	local clock = game.modchartTweens[tag]
	if clock then
		clock:cancel()
		clock.executions = 0 -- counts as cancelled even if its time ran out in this frame
		removeKey(game.modchartTweens, tag)
	end
end
