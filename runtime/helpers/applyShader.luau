local function applyShader(sprite: any, name: string)
	if game:initLuaShader(name) and sprite then
		sprite.shader = game:createRuntimeShader(name)
	end
end
