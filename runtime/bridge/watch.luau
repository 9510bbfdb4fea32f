--!strict
-- Evaluates one expression of `run --print`. A bare name is a field of the state, so `dad.x` is always live.

local globals: { [string]: any } = _G :: any

local function lookUp(_: any, name: string): any
	local field = globals.this[name]
	return if field == nil then globals[name] else field
end

local function watched(): any
	return nil --[[expression]]
end
setfenv(watched, setmetatable({}, { __index = lookUp }) :: any)

globals.onUpdate = function(): any
	local succeeded, value = pcall(watched)
	return if succeeded then value else `error: {tostring(value):match(":%d+: (.*)") or value}`
end
