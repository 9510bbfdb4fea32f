-- What `require` gives for the names of standard libraries: far less than the real ones.

local function constant<T>(value: T): () -> T
	return function()
		return value
	end
end

return {
	math = {
		abs = math.abs,
		ceil = math.ceil,
		floor = math.floor,
		sqrt = math.sqrt,
		pi = math.pi,
		huge = 999999999,
		max = function(a: number, b: number): number
			return math.max(a, b)
		end,
		min = function(a: number, b: number): number
			return math.min(a, b)
		end,
	},
	string = {
		len = string.len,
		lower = string.lower,
		rep = string.rep,
		sub = string.sub,
		upper = string.upper,
		find = function(text: string, pattern: string, from: number?, plain: boolean?): number?
			return (string.find(text, pattern, from, plain))
		end,
		format = function(pattern: string): string
			return pattern
		end,
	},
	table = { concat = table.concat, insert = table.insert, remove = table.remove, sort = table.sort },
	os = { clock = constant(0), date = constant(""), time = constant(0) },
	io = { read = constant(""), write = print },
}
