-- Luau's loops cannot look into an engine array.
local function itemsOf(list: any): { any }
	local items = {}
	for i = 1, #list do
		items[#items + 1] = list[i]
	end
	return items
end
