-- Stands for the object, and lets its methods and fields take Lua functions, and eases by name.
local function withCallbacks(object: any): any
	local function method(self: any, name: string): any
		return function(...: any): any
			local boxes = Json.parse('[]')
			for i = (if ... == self then 2 else 1), select('#', ...) do
				boxes:push(Json.parse('{}'))
				handOver(boxes[#boxes], 'value', (select(i, ...)))
			end
			return invoke(object, name, boxes)
		end
	end
	local function write(_: any, key: string, value: any)
		handOver(object, key, value)
	end
	return setmetatable({}, { __index = method, __newindex = write })
end
