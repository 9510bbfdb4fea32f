--!strict
-- Makes the handler that adds the innermost line of the script at `path` to an error.

local info, typeof, tostring = debug.info, typeof, tostring
local MAX_LEVELS = 50

return function(path: string): (any) -> any
	local source = `[string "{path}"]`
	return function(thrown: any): any
		-- An engine function's error has its place already.
		if typeof(thrown) == "error" then
			return thrown
		end
		for level = 2, MAX_LEVELS do
			local file, line = info(level, "sl")
			if file == source then
				return tostring(thrown) .. "\nstack traceback:" .. source .. ":" .. line .. ":"
			end
		end
		return thrown
	end
end
