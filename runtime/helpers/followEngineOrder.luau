-- The engine reorders its clocks as others end, which decides what happens first within a frame.
local function followEngineOrder(running: { any }, clocks: any)
	for _, t in running do
		t.place = clocks:indexOf(t.clock)
	end
	table.sort(running, function(a: any, b: any)
		return a.place < b.place
	end)
end
