--!strict
-- The script's side of a proxy bridge. `prefix` is `__lscript_` or `__pklua_`.
--
-- As in the engine, the bridge finds its own parts, and `type`, `rawget`, `rawset`, `setmetatable`
-- and `table.remove`, among the script's globals on every use: a script that overwrites one breaks it.

type Proxy = { [any]: any }
type Description = { any }
type Engine = {
	index: (number, any) -> (number, any),
	invoke: (number, any, ...any) -> (number, any),
	call: (string, ...any) -> (number, any),
	setprop: (number, any, any) -> boolean,
	len: (number) -> number,
	tostring: (number) -> string,
}

local NOTHING, FUNCTION, REFERENCE = 0, 2, 3

return function(prefix: string, engine: Engine, globals: { [string]: any })
	local REF, PROXY, WRAP, WRAPPED = `{prefix}ref`, `{prefix}proxy`, `{prefix}wrap`, `{prefix}wrapped`
	local INDEX, INVOKE, SETPROP, DECODE = `{prefix}index`, `{prefix}invoke`, `{prefix}setprop`, `{prefix}decode`
	local LEN, TOSTRING, CALL = `{prefix}len`, `{prefix}tostring`, `{prefix}call`
	local keepsRefusedWrites = prefix == "__pklua_"
	local spread, lastIndex = table.unpack, table.maxn

	local function describe(ref: number, key: any): Description
		local kind, value = engine.index(ref, key)
		return { kind, value }
	end
	globals[INDEX] = describe
	globals[INVOKE] = function(ref: number, key: any, arguments: { any }): Description
		local kind, value = engine.invoke(ref, key, spread(arguments, 1, lastIndex(arguments)))
		return { kind, value }
	end
	globals[SETPROP], globals[LEN], globals[TOSTRING] = engine.setprop, engine.len, engine.tostring

	globals[WRAPPED] = setmetatable({}, { __mode = "v" })
	globals[WRAP] = function(ref: number): Proxy
		local proxy = globals[WRAPPED][ref]
		if not proxy then
			proxy = setmetatable({ [REF] = ref }, globals[PROXY])
			globals[WRAPPED][ref] = proxy
		end
		return proxy
	end

	local function decode(description: Description?): any
		if not description or description[1] == NOTHING then
			return nil
		end
		return if description[1] == REFERENCE then globals[WRAP](description[2]) else description[2]
	end
	globals[DECODE] = decode

	-- A colon call passes the object first, so it is removed. With nil gaps in the list, that shifts the other arguments, as in the engine.
	local function method(ref: number, key: any): (...any) -> any
		return function(...: any): any
			local arguments = { ... }
			if type(arguments[1]) == "table" and rawget(arguments[1], REF) == ref then
				table.remove(arguments, 1)
			end
			return globals[DECODE](globals[INVOKE](ref, key, arguments))
		end
	end

	globals[PROXY] = {
		__index = function(proxy: Proxy, key: any): any
			local ref: any = rawget(proxy, REF)
			if globals[INDEX] == describe then
				local kind, value = engine.index(ref, key)
				return if kind == REFERENCE then globals[WRAP](value) elseif kind == FUNCTION then method(ref, key) else value
			end
			local description = globals[INDEX](ref, key)
			return if description and description[1] == FUNCTION then method(ref, key) else decode(description)
		end,
		__newindex = function(proxy: Proxy, key: any, value: any)
			if globals[SETPROP](rawget(proxy, REF), key, value) ~= true and keepsRefusedWrites then
				rawset(proxy, key, value)
			end
		end,
		__len = function(proxy: Proxy): number
			return globals[LEN](rawget(proxy, REF))
		end,
		__tostring = function(proxy: Proxy): string
			return globals[TOSTRING](rawget(proxy, REF))
		end,
	}

	if not keepsRefusedWrites then
		globals[CALL] = function(name: string, arguments: { any }): Description
			local kind, value = engine.call(name, spread(arguments, 1, lastIndex(arguments)))
			return { kind, value }
		end
		globals[`{prefix}bind`] = function(name: string): (...any) -> any
			return function(...: any): any
				return globals[DECODE](globals[CALL](name, { ... }))
			end
		end
	end
end
