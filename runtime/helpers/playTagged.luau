-- The engine cannot call a script's functions, so the end of a sound is noticed in onUpdate.
local playingSounds = {}

local function playTagged(tag: string, asset: any, volume: number?)
	tag = string.gsub(tostring(tag), '%.', '')
	if game.modchartSounds[tag] then
		game.modchartSounds[tag]:stop()
	end
	local sound = FlxG.sound.play(asset, volume)
	if sound and tag ~= '' then
		game.modchartSounds[tag] = sound
		table.insert(playingSounds, { tag = tag, sound = sound })
	end
end

local function advanceSounds()
	local watched = playingSounds
	playingSounds = {}
	for _, s in watched do
		if game.modchartSounds[s.tag] ~= s.sound then
			continue
		elseif s.sound.exists then
			table.insert(playingSounds, s)
		else
			removeKey(game.modchartSounds, s.tag)
			COMPLETED(s.tag)
		end
	end
end
