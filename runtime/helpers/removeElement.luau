local function removeElement(collection: any, index: number, keep: boolean?)
	if not collection.members then
		collection:remove(collection[index + 1])
		return
	end
	local element = collection.members[index + 1]
	if not keep then
		element:kill()
	end
	collection:remove(element, true)
	if not keep then
		element:destroy()
	end
end
