local function discard(object: any)
	if object and object.wasAdded then game:remove(object, true) end
	if object then object:destroy() end
end
