local function destroyTagged(registry: any, tag: string)
	discard(registry[tag])
	Reflect.field(registry, 'remove')(tag) -- assigning nil would store 0
end
