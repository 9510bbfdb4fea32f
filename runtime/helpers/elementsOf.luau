local function elementsOf(collection: any): any
	return collection and (collection.members or collection) or {}
end
