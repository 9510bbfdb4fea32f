-- 0 to 3 are the opponent's receptors, 4 to 7 the player's.
local function strumAt(index: any): any
	local strums = game.strumLineNotes
	return strums.members[math.max(tonumber(index) or 0, 0) // 1 % math.max(strums.length, 1) + 1]
end
