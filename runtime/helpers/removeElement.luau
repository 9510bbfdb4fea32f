local function removeElement(collection: any, index: number, keep: boolean?)
	local element = elementsOf(collection)[index + 1]
	if not collection.members then
		collection:remove(element)
		return
	end
	if not keep then
		element:kill()
	end
	collection:remove(element, true)
	if not keep then
		element:destroy()
	end
end
