local function runCallback()
	local call = takeCall()
	if call then call.result = callbacks[call.id](call.args[1], call.args[2], call.args[3]) end
end
