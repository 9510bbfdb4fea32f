-- Shows on screen whether this build of Parker Engine can play .lscript files.
-- Copy it to mods/scripts/build-test.lua, play any song, read the line, and delete the file.

local OWN_FILE = 'scripts/build-test.lua'

-- To count how often the game lists a .lscript, this file loads itself as one. That copy stops here.
if not makeLuaText then
	return
end

local function verdict()
	if runHaxeCode('return game.lscriptArray != null;') ~= true then
		return 'NO .LSCRIPT: this build cannot load them. Update the game.'
	end
	if type(this) ~= 'table' or rawget(this, '__pklua_ref') == nil then
		return 'NO PROXIES: this build has an older kind of .lscript. Update the game.'
	end
	local before = #this.lscriptArray
	this:startLuahxOnFolder(OWN_FILE)
	local listed = #this.lscriptArray - before
	if listed == 0 then
		return 'NOT TESTED: save this file as mods/' .. OWN_FILE
	elseif listed > 1 then
		return 'DOUBLE CALLBACKS: this build calls each .lscript twice. Update the game.'
	end
	return 'FINE: this build plays .lscript files.'
end

function onCreatePost()
	makeLuaText('buildTest', verdict(), 1200, 40, 320)
	setTextSize('buildTest', 32)
	setObjectCamera('buildTest', 'other')
	addLuaText('buildTest')
end
