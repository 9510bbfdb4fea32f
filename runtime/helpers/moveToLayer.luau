local function moveToLayer(object: any, position: number)
	if object then game:insert(position, game:remove(object, true) or object) end
end
