-- Adds behind the characters.
local function showBehind(sprite: any)
	if sprite and not sprite.wasAdded then
		local position = game.members:indexOf(game.gfGroup)
		local player, opponent = game.members:indexOf(game.boyfriendGroup), game.members:indexOf(game.dadGroup)
		game:insert(if player < position then player else math.min(opponent, position), sprite)
		sprite.wasAdded = true
	end
end
