-- callOnLuas reaches no .lscript, so migrated scripts listen for these calls in onEventSet.
local function callOthers(name: string, ...: any)
	game:callOnLuas(name, engineList({ ... }))
	game:callOnLScripts('onEventSet', { name, ... })
end
