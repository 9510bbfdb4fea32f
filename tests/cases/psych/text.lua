function onCreatePost()
	makeLuaText('line', 'hello', 200, 1, 2)
	debugPrint(getProperty('line.alignment'), ' ', getProperty('line.borderSize')) --> center 2
	setTextBorder('line', '00FF00', 5)
	debugPrint(getProperty('line.borderSize'), ' ', getProperty('line.borderColor')) --> 5 -16711936
	setTextAlignment('line', 'centre') --! there is no alignment
	debugPrint(getProperty('line.alignment')) --> left
	debugPrint(setTextString('botplayTxt', 'AUTO'), ' ', getProperty('botplayTxt.text')) --> true AUTO
	debugPrint(getTextSize('nope')) --> -1 --! `nope` does not exist
	setTextSpeed('line', 0.1)
	setText('line', 'abc')
end

function onTyping(tag)
	debugPrint(getTextString(tag)) --> a | ab | abc
end
