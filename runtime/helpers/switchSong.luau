import('states.LoadingState')
local function switchSong(name: string?, level: number?)
	name = if name and name ~= '' then name else PlayState.SONG.song
	level = if level and level ~= -1 then level else PlayState.storyDifficulty
	PlayState.SONG = Song.loadFromJson(Highscore.formatSong(name, level), name)
	PlayState.storyDifficulty = level
	game.persistentUpdate = false
	LoadingState.loadAndSwitchState(PlayState:new())
	for _, sound in { FlxG.sound.music, game.vocals } do
		sound:pause()
		sound.volume = 0
	end
end
