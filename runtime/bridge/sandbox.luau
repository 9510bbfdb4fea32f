--!strict
-- Makes Luau's standard library repeatable, and keeps `pcall` from catching what ends a whole callback.

return function(
	globals: { [string]: any },
	clock: () -> number,
	epoch: number,
	seed: number,
	isLuckHigh: boolean?,
	fairEvery: number
)
	-- Any function call runs the VM's interrupt. While a callback is being stopped, the interrupt raises the error again.
	local passOn: (...any) -> ...any
	passOn = function(...: any): ...any
		return ...
	end
	local function guarded(protectedCall: (...any) -> ...any): (...any) -> ...any
		return function(...: any): ...any
			return passOn(protectedCall(...))
		end
	end
	globals.pcall, globals.xpcall = guarded(globals.pcall), guarded(globals.xpcall)
	globals.coroutine.resume = guarded(globals.coroutine.resume)

	local system, floor = globals.os, math.floor
	local time, date = system.time, system.date
	local function now(): number
		return epoch + floor(clock())
	end
	system.clock = clock
	system.time = function(moment: any): number
		return if moment == nil then now() else time(moment)
	end
	system.date = function(format: string?, moment: number?): any
		local pattern = format or "%c"
		return date(if pattern:sub(1, 1) == "!" then pattern else `!{pattern}`, moment or now())
	end

	math.randomseed(seed)
	if isLuckHigh ~= nil then
		local random, draws = globals.math.random, 0
		globals.math.random = function(...: any): number
			local fair = random(...)
			local low, high = ...
			draws += 1
			if draws % fairEvery == 0 then
				return fair
			elseif low == nil then
				return if isLuckHigh then 1 - 1e-9 else 1e-9
			end
			local extreme = if isLuckHigh then high or low elseif high then low else 1
			return (math.modf(extreme))
		end
	end
end
