import('psych.script.ModchartSprite')
-- A sprite that other scripts and events can find by its tag.
local function newSprite(tag: string, x: number?, y: number?): any
	tag = string.gsub(tag, '%.', '')
	discard(game.modchartSprites[tag])
	local sprite = ModchartSprite:new(x, y)
	game.modchartSprites[tag] = sprite
	return sprite
end
