local shown = false

function onCreatePost()
	makeLuaVideoSprite('clip', 'intro', 30, 40)
	playVideo('clip')
	debugPrint(startVideo('absent')) --> false --! does not exist
end

function onStartCountdown()
	if not shown then
		shown = true
		startVideo('intro')
		return Function_Stop
	end
	debugPrint('countdown at ', math.floor(os.clock() * 2) / 2) --> countdown at 1.5
end

function onVideoFormat(tag)
	debugPrint(tag, ' at ', getProperty('clip.x')) --> clip at 30
end

function onVideoFinished(tag)
	debugPrint(tag, ' exists: ', getProperty('clip.exists')) --> clip exists: false
end
