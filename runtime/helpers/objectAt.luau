-- What a tag or a path names, for one that is only known while playing.
local function objectAt(path: any): any
	local first, rest = string.match(tostring(path), '^([^.]*)%.?(.*)')
	local object = game:getLuaObject(first) or fieldAt(game, first)
	return if rest == '' then object else fieldAt(object, rest)
end
