-- 0 to 3 are the opponent's receptors, 4 to 7 the player's.
local function strumAt(index: any): any
	return game.strumLineNotes.members[math.max(Std.int(index), 0) % math.max(game.strumLineNotes.length, 1) + 1]
end
