-- Fog. Value 1: how thick, from 0 to 1. Value 2: seconds to get there.
function onCreatePost()
	makeLuaSprite('fog', '', -700, -400)
	makeGraphic('fog', 2700, 1600, 'B8C4DC')
	setProperty('fog.alpha', 0)
	addLuaSprite('fog')
end

function onEvent(name, thickness, seconds)
	if name == 'Fog' then
		doTweenAlpha('fog', 'fog', tonumber(thickness), tonumber(seconds), 'sineInOut')
	end
end
