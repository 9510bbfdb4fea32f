function onCreatePost()
	playSound('cancelMenu', 0.5, 'tick')
	playSound('scrollMenu', 1, 'cut')
	playSound('cancelMenu', 1, 'x')
	stopSound('cut')
	stopSound('x') --! a tag of one letter
	debugPrint(getSoundVolume('tick'), ' ', luaSoundExists('cut')) --> 0.5 false
	setSoundTime('tick', 100)
	soundFadeOut('tick', 0.1, 0.25)
	runTimer('faded', 0.2)
end

function onTimerCompleted()
	debugPrint(getSoundVolume('tick')) --> 0.25
end

function onSoundFinished(tag)
	debugPrint(tag, ' ', luaSoundExists(tag)) --> tick false | x false
end
