local function destroyTagged(tag: string)
	local object = objectAt(tag)
	if object then
		game:remove(object, true)
		for _, registry in { game.modchartSprites, game.modchartTexts, global } do
			removeKey(registry, tag)
		end
		object:destroy()
	end
end
