import('psych.script.ModchartText')
-- A text that other scripts and events can find by its tag.
local function newText(tag: string, x: number, y: number, text: string, width: number): any
	tag = string.gsub(tag, '%.', '')
	discard(game.modchartTexts[tag])
	local label = ModchartText:new(x, y, text, width)
	game.modchartTexts[tag] = label
	return label
end
