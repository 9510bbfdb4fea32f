-- The engine cannot call an ease, so it moves a number from 0 to 1, which the fields follow from onUpdate.
local freeTweens: { any } = {}

local function easeFreely(tag: string, object: any, values: any, seconds: number?, ease: any, options: any)
	local line = Json.parse('{"progress": 0}')
	local clock = tweenFreely(tag, object and values and line, { progress = 1 }, seconds, options)
	if not clock then
		return
	end
	local fields = {}
	for path: string, to: any in values do
		local owner, names = object, string.split(path, '.')
		for i = 1, #names - 1 do
			owner = owner[names[i]]
		end
		table.insert(fields, { owner = owner, name = names[#names], to = tonumber(to) or 0 })
	end
	table.insert(freeTweens, { clock = clock, line = line, ease = ease, fields = fields, progress = 0 })
end

local function advanceFreeTweens()
	local unfinished = {}
	for _, t in freeTweens do
		local clock: any, progress: number = t.clock, t.line.progress
		if progress ~= t.progress then
			t.progress = progress
			if progress > 0 and progress < 1 then
				progress = if clock.backward then 1 - t.ease(1 - progress) else t.ease(progress)
			end
			for _, field in t.fields do
				field.from = field.from or field.owner[field.name]
				field.owner[field.name] = field.from + (field.to - field.from) * progress
			end
		end
		if not clock.finished then
			table.insert(unfinished, t)
		end
	end
	freeTweens = unfinished
end
