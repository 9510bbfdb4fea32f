-- Writes to a path that is only known while playing.
local function writePath(path: any, value: any)
	local first, rest = string.match(tostring(path), '^([^.]*)%.(.*)')
	if first then writeField(objectAt(first), rest, value) else writeField(game, path, value) end
end
