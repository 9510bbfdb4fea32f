function onCreatePost()
	addLuaScript('extra/echo')
	addLuaScript('extra/echo.lua')
	debugPrint(#getRunningScripts(), ' ', isRunning('extra/echo')) --> 2 true
	setGlobalFromScript('extra/echo', 'prefix', 'heard ')
	callScript('extra/echo', 'echo', { 'one' })
	setScriptPaused('echo', true)
	callOnLuas('echo', { 'two' })
	setScriptPaused('echo', false)
	debugPrint(getGlobalFromScript('extra/echo', 'prefix')) --> 0 --! always gives 0
	removeLuaScript('extra/echo')
	callOnLuas('echo', { 'three' })
	addLuaScript('extra/absent') --! there is no .lua script

	debugPrint((pcall(require, 'counter'))) --> false
	addRequirePath('mods/demo/extra')
	debugPrint(require('counter'), require('counter')) --> 11
	clearRequireCache('counter')
	debugPrint(require('counter')) --> 2
	debugPrint(require('math').huge) --> 999999999 --! reduced stand-in
	close()
end

function reply(text)
	debugPrint(text) --> heard one
end

function onUpdate()
	debugPrint('closed scripts get no callbacks')
end
