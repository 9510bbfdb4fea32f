local function showBehindGF(sprite: any)
	if sprite and not sprite.wasAdded then game:insert(game.members:indexOf(game.gfGroup), sprite).wasAdded = true end
end
