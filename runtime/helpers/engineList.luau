-- An empty table would reach the engine as an object.
local function engineList(values: { any }?): any
	return if type(values) == 'table' and #values > 0 then values else Json.parse('[]')
end
