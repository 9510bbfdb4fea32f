import('psych.script.FunkinLua')
import('psych.script.HScripts')
-- The Haxe interpreter that all scripts share.
FunkinLua.hscript = FunkinLua.hscript or HScripts:new()
local interpreter = FunkinLua.hscript
