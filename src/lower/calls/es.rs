//! The functions of Engine Custom ES that no Psych function shares a form with.

use super::lua_only;
use super::properties::store;
use crate::lower::build::Family;
use crate::lower::build::Form::{LuaOnly, Special, Template};

pub const FORMS: Family = &[
    ("setVelocity", Template("$1.velocity:set($2, $3)")),
    ("getAnimName", Template("= $1.animation.name or '' | ''")),
    ("lerp", Template("= FlxMath.lerp($1, $2, $3)")),
    ("BGSprite", Special(|b, call| store(b, call, "$it = BGSprite:new($2, $3, $4, $5, $6)"))),
    ("FlxBackdrop", Special(|b, call| store(b, call, "$it = FlxBackdrop:new(Paths.image($2), $5<axesNamed>) $it:setPosition($3, $4)"))),
    ("setText", Special(|b, call| match b.calls_any("setTextSpeed") || b.calls_any("setTextGradient") {
        true => lua_only(call, "is for a text that the ES layer types or shades"),
        false => b.expand(call, "$1.text = $2<raw>"),
    })),
    ("setNoteY", Template("if $1 then $1.y = $2 end")),
    ("setNoteAngle", Template("if $1 then $1.angle = $2 end")),
    ("isFullscreen", Special(|b, call| match call.args.len() {
        0 => b.expand(call, "= Lib.application.window.fullscreen"),
        _ => b.expand(call, "Lib.application.window.fullscreen = $1"),
    })),
    ("doBorderless", Template("Lib.application.window.borderless = true")),
    ("removeBorderless", Template("Lib.application.window.borderless = false")),
    ("setWindowScale", Special(|b, call| match call.args.len() {
        ..=1 => b.expand(call, "Lib.application.window:resize($1, $1<number> * 9 / 16)"),
        _ => b.expand(call, "Lib.application.window:resize($1, $2)"),
    })),
    ("SystemClose", Template("Sys.exit(0)")),
    ("camFollowPos camFollow", Template("FlxG.camera.scroll:set($1<number> - FlxG.width / 2, $2<number> - FlxG.height / 2)")),
    ("doTransWindow removeTransWindow HideTaskBar RestoreTaskBar", LuaOnly("calls native code that only Windows builds have")),
    (
        "add addArray remove setArray setVarArray switchSourceMenu switchLuaMenu ColorBox makeColorBox setStrumY setStrumPos setStrumAlpha",
        LuaOnly("reads its arguments by the rules of the ES layer"),
    ),
    ("stepEvent", LuaOnly("needs `onEventSet`, which the engine sends only to .lua scripts")),
    (
        "makeChar setLongSing MoveCamOnAnim makeHealthBar makeVideoSprite videoPlay makeTrailSpirit trailDirection trailSpeed
         trailDelay trailAlpha trailLife trailActive clearTrail makeShader setCameraShader setTextSpeed setTextGradient
         getFreeplaySongCount getFreeplaySongName getFreeplaySongDisplay getFreeplaySongWeek getFreeplayDiffCount
         getFreeplayDiffName startFreeplaySongIndex",
        LuaOnly("keeps state in the ES layer, which belongs to a .lua script"),
    ),
];
