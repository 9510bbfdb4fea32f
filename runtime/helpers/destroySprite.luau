local function destroySprite(tag: string)
	discard(game.modchartSprites[tag])
	removeKey(game.modchartSprites, tag)
end
