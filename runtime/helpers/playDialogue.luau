import('psych.cutscenes.DialogueBoxPsych')
local function playDialogue(name: string, music: string?)
	local key = Paths.formatToSongPath(PlayState.SONG.song) .. '/' .. name
	local path = if FileSystem.exists(Paths.modsJson(key)) then Paths.modsJson(key) else Paths.json(key)
	if FileSystem.exists(path) then
		local parsed = DialogueBoxPsych.parseDialogue(path)
		if #parsed.dialogue > 0 then
			game:startDialogue(parsed, music)
		end
	elseif game.endingSong then
		game:endSong()
	else
		game:startCountdown()
	end
end
