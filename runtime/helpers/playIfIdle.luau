-- Starts the first of these animations that exists, unless one is playing.
local function playIfIdle(sprite: any, ...: string)
	for _, name in { ... } do
		if not sprite.animation.curAnim then sprite.animation:play(name, true) end
	end
end
