local function cameraNamed(name: any): any
	local kind = string.gsub(string.lower(tostring(name)), '^cam', '')
	return if kind == 'hud' then game.camHUD elseif kind == 'other' then game.camOther elseif kind == 'video' then game.camVideo else game.camGame
end
