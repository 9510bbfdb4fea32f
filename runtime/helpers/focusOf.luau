-- A callback's object is never == to a field's, so their ids are compared.
local function focusOf(character: any): string
	local id = rawget(character, '__lscript_ref')
	for _, name in { 'boyfriend', 'dad' } do
		if id == rawget(game[name], '__lscript_ref') then
			return name
		end
	end
	return 'gf'
end
