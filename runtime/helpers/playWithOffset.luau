local function playWithOffset(sprite: any, name: string, forced: boolean?, reversed: boolean?, frame: number?)
	if not sprite or not sprite.animation:getByName(name) then
		return
	elseif Std.isOfType(sprite, Character) then
		sprite.playAnim(name, forced, reversed, frame)
	else
		sprite.animation.play(name, forced, reversed, frame)
		local offset = sprite.wasAdded ~= nil and sprite.animOffsets[name]
		if offset then
			sprite.offset:set(offset[1], offset[2])
		end
	end
end
