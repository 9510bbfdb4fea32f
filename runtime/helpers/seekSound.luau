local function seekSound(sound: any, milliseconds: number)
	local wasPlaying = sound.playing
	sound:pause()
	sound.time = milliseconds
	if wasPlaying then
		sound:play()
	end
end
