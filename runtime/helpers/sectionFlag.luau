local function sectionFlag(index: number, flag: string, previous: boolean): boolean
	local section = PlayState.SONG.notes[index + 1]
	return if section then section[flag] == true else previous
end
