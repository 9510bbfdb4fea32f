local function playCutscene(name: string, midSong: boolean?)
	if FileSystem.exists(Paths.video(name)) then
		game:startVideo(name, midSong)
		if midSong then
			game.inCutscene = false
			game.canPause = true
		end
	end
end
