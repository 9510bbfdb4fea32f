local function runCallback()
	local call = takeCall()
	local result = call and callbacks[call.id](call.args[1], call.args[2], call.args[3])
	if result ~= nil then call.result = result end
end
