import('psych.script.FunkinLua')
import('psych.script.HScripts')
-- The interpreter that all .lua scripts share. This use was never tried in the game itself.
local function haxe(): any
	FunkinLua.hscript = FunkinLua.hscript or HScripts:new()
	return FunkinLua.hscript
end
