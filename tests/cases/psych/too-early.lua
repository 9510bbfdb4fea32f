function onCreate()
	setNoteY(0, 10) --! no receptors before the countdown
	setValue('drunk', 1) --! Null Object Reference
end

function onStartCountdown()
	noteTweenAlpha('dim', 0, 0.5, 1) --! Mod by 0 Error
	debugPrint('never')
end
