local function showBehindCharacters(sprite: any)
	if not sprite or sprite.wasAdded then return end
	local all = game.members
	local girlfriend, player, opponent = all:indexOf(game.gfGroup), all:indexOf(game.boyfriendGroup), all:indexOf(game.dadGroup)
	game:insert(if player < girlfriend then player else math.min(opponent, girlfriend), sprite)
	sprite.wasAdded = true
end
