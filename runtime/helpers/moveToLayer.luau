local function moveToLayer(object: any, position: number)
	if object then
		game:remove(object, true)
		game:insert(position, object)
	end
end
