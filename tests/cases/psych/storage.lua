function onCreate()
	debugPrint(getDataFromSave('slot', 'coins', 7)) --> 7 --! initSaveData has not opened
	initSaveData('slot')
	debugPrint(getDataFromSave('slot', 'coins', 7)) --> 0
	setDataFromSave('slot', 'coins', 3)
	flushSaveData('slot')
	debugPrint(getDataFromSave('slot', 'coins')) --> 3

	debugPrint(checkFileExists('shaders/wave.frag'), ' ', checkFileExists('note.txt')) --> true false
	debugPrint(saveFile('note.txt', 'kept'), ' ', getTextFromFile('note.txt')) --> true kept
	debugPrint(deleteFile('note.txt'), ' ', deleteFile('note.txt')) --> true false
	debugPrint(directoryFileList('mods/demo/extra')) --> [counter.lua,echo.lua]
end
