function onCreatePost()
	makeLuaSprite('a.b', '', 5, 6)
	debugPrint(getProperty('ab.y'), ' ', luaSpriteExists('a.b')) --> 6 false
	debugPrint(getProperty('ab')) --> 0 --! `ab` does not exist
	setProperty('ghost.x', 1) --! the write to `ghost.x` is dropped
	setProperty('ab.scale.x', '3x')
	debugPrint(getProperty('ab.scale.x')) --> 3

	setVar('alpha', 1)
	setProperty('dad.alpha', 0.5) --! the variable `alpha` takes this write
	debugPrint(getVar('alpha'), ' ', this.dad.alpha) --> 0.5 1

	setVar('grid', { { 1, 2 }, { 3, 4 } })
	setProperty('grid[1][3]', 9)
	debugPrint(getProperty('grid[1]')) --> [3,4,null,9]

	setPropertyFromGroup('playerStrums', 1, 'scale.y', 2)
	debugPrint(getProperty('strumLineNotes.members[5].scale.y')) --> 2
	debugPrint(getPropertyFromGroup('playerStrums', 9, 'x')) --> 0
	debugPrint(getPropertyFromGroup('dadGroup', 0, 'x')) --> 0 --! neither a FlxTypedGroup nor an array
	debugPrint(getPropertyFromGroup('dadGroup.members', 0, 'curCharacter')) --> dad
	local before = getProperty('unspawnNotes.length')
	removeFromGroup('unspawnNotes', 0)
	debugPrint(before - getProperty('unspawnNotes.length')) --> 1

	debugPrint(getPropertyFromClass('ClientPrefs', 'framerate')) --> 0 --! backend.ClientPrefs
	setPropertyFromClass('backend.ClientPrefs', 'noteOffset', 12.7)
	debugPrint(getPropertyFromClass('backend.ClientPrefs', 'noteOffset'), ' ', noteOffset) --> 12 0
	debugPrint(getPropertyFromClass('states.game.PlayState', 'SONG.bpm')) --> 100

	pcall(setProperty, 'dad.nope', 1) --! Invalid field:nope
	debugPrint('never')
end
