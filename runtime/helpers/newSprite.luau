import('psych.script.ModchartSprite')
-- A sprite that other scripts and events can find by its tag.
local function newSprite(tag: string, x: number?, y: number?): any
	discard(game.modchartSprites[tag])
	game.modchartSprites[tag] = ModchartSprite:new(x, y)
	return game.modchartSprites[tag]
end
