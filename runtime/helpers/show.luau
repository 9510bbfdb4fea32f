local function show(object: any)
	if object and not object.wasAdded then game:add(object).wasAdded = true end
end
