-- Shows the song's name for two seconds.
function onCreatePost()
	makeLuaText('title', songName, screenWidth, 0, 200)
	this.modchartTexts.title.size = 64
	addLuaText('title')
end

function onSongStart()
	runTimer('hide title', 2)
end

function onTimerCompleted(tag)
	if tag == 'hide title' then
		doTweenAlpha('fade title', 'title', 0, 0.5, 'sineIn')
	end
end
