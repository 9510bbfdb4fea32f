local function destroyText(tag: string)
	discard(game.modchartTexts[tag])
	removeKey(game.modchartTexts, tag)
end
