local function hide(object: any)
	if object and object.wasAdded then
		game:remove(object, true)
		object.wasAdded = false
	end
end
