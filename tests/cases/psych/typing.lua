function onCreatePost()
	createInstance('line', 'flixel.addons.text.FlxTypeText', { 0, 0, 500, 'ahoy there', 20 })
	addInstance('line', true)
	callMethod('line.start', { 0.1 })
	runTimer('look', 0.45, 2)
end

function onTimerCompleted()
	debugPrint(getProperty('line.text'), ' ', getProperty('line._typing')) --> ahoy true | ahoy there false
	callMethod('line.skip', { '' })
end
