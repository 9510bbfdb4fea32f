local function characterNamed(name: any): any
	name = string.lower(tostring(name))
	return if name == 'dad' then game.dad elseif name == 'gf' or name == 'girlfriend' then game.gf else game.boyfriend
end
