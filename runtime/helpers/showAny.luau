local function showAny(object: any, inFront: boolean?)
	if not object or object.wasAdded then
		return
	elseif inFront then
		game:add(object)
	else
		local all = game.members
		game:insert(math.min(all:indexOf(game.gfGroup), all:indexOf(game.boyfriendGroup), all:indexOf(game.dadGroup)), object)
	end
	if object.wasAdded == false then
		object.wasAdded = true
	end
end
