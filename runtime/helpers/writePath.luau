-- Writes to a path that is only known while playing.
local function writePath(path: any, value: any)
	local first, rest = string.match(tostring(path), '^([^.]*)%.(.*)')
	writeField(if first then objectAt(first) else game, rest or path, value)
end
