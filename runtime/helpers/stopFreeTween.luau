-- startTween keeps its tweens among the variables, where no pause stops them.
local function freeTweenKey(tag: string): string
	return 'tween_' .. string.gsub(trimmed(tag), '[ .]', { [' '] = '_', ['.'] = '' })
end

local function stopFreeTween(tag: string)
	local clock = game.variables[freeTweenKey(tag)]
	if clock then
		clock:cancel()
		removeKey(game.variables, freeTweenKey(tag))
	end
end
