local function playIfIdle(sprite: any, name: string)
	if not sprite.animation.curAnim then
		sprite.animation:play(name, true)
	end
end
