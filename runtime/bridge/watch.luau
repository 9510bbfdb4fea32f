--!strict
-- Evaluates one expression of `run --print`. A bare name is a field of the state, a global or a tag, so `dad.x` is always live.

local globals: { [string]: any } = _G :: any

local function lookUp(_: any, name: string): any
	local field = globals.this[name]
	if field ~= nil then
		return field
	end
	return if globals[name] == nil then globals.getProperty(name) else globals[name]
end

local function watched(): any
	return nil --[[expression]]
end
setfenv(watched, setmetatable({}, { __index = lookUp }) :: any)

globals.onUpdate = function(): any
	local succeeded, value = pcall(watched)
	return if succeeded then value else `error: {tostring(value):match(":%d+: (.*)") or value}`
end
