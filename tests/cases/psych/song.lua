function onCreatePost()
	setRatingName('Wow')
	debugPrint(getProperty('ratingName'), ' ', getSongPosition()) --> Wow -3000
	runTimer('leave', 0.5)
end

function onTimerCompleted()
	debugPrint(exitSong(true), ' ', getProperty('transitioning')) --> true true
end

function onDestroy()
	debugPrint('left') --> left
end
