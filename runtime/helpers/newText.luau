import('psych.script.ModchartText')
-- A text that other scripts and events can find by its tag.
local function newText(tag: string, x: number, y: number, text: string, width: number): any
	discard(game.modchartTexts[tag])
	game.modchartTexts[tag] = ModchartText:new(x, y, text, width)
	return game.modchartTexts[tag]
end
