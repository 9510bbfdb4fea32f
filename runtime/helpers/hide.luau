local function hide(object: any)
	if not object or not object.wasAdded then return end
	game:remove(object, true)
	object.wasAdded = false
end
