//! The functions of Engine Custom ES that no Psych function shares a form with.

use super::Family;
use super::Form::{Impossible, Special, Template};
use super::properties::store;
use super::sprites::make;
use crate::analysis::PsychCall;
use crate::lower::ReasonKind;
use crate::lower::code::{Lowering, Lowers, refuse};
use crate::lower::writer::Writer;

pub const FORMS: Family = &[
    ("add", Template("showAny($1<maybe>, $2?)")),
    ("addArray", Template("for _, tag in $1<raw> do showAny(objectAt(tag), $2?) end")),
    ("remove", Template("destroyTagged($1<text>)")),
    ("setVelocity", Template("$1.velocity:set($2, $3)")),
    ("getAnimName", Template("= $1.animation.name or '' | ''")),
    ("lerp", Template("= $1<number> + $3<number> * ($2<number> - $1<number>)")),
    ("makeColorBox", Special(|w, call| color_box(w, call, [2, 3, 4, 5, 6]))),
    ("ColorBox", Special(|w, call| color_box(w, call, [3, 4, 5, 6, 2]))),
    ("BGSprite", Special(|w, call| store(w, call, "$1<it> = BGSprite:new($2, $3, $4, $5, $6)"))),
    ("makeChar", Special(|w, call| store(w, call, "$1<it> = Character:new($3, $4, $2, $5)"))),
    (
        "FlxBackdrop",
        Special(|w, call| {
            store(
                w,
                call,
                "$1<it> = FlxBackdrop:new(Paths.image($2), $5<axesNamed>)\n$1<it>:setPosition($3, $4)",
            )
        }),
    ),
    ("setText", Special(set_text)),
    ("setTextGradient", Template("$1.color = boxColor($2)")),
    ("setNoteY", Template("if $1 then $1.y = $2 end")),
    ("setNoteAngle", Template("if $1 then $1.angle = $2 end")),
    ("setStrumY", Template("setOnStrums($1<strumsNamed>, 'y', $2)")),
    (
        "setStrumPos",
        Template("setOnStrums($1<strumsNamed>, 'x', $2)\nsetOnStrums($1<strumsNamed>, 'y', $3)"),
    ),
    ("setStrumAlpha", Template("setOnStrums($1<strumsNamed>, 'alpha', $2)")),
    (
        "isFullscreen",
        Special(|w, call| {
            w.expand(
                call,
                if call.args.is_empty() {
                    "= Reflect.getProperty(Lib, 'application').window.fullscreen"
                } else {
                    "Reflect.getProperty(Lib, 'application').window.fullscreen = $1"
                },
            )
        }),
    ),
    ("doBorderless", Template("Reflect.getProperty(Lib, 'application').window.borderless = true")),
    (
        "removeBorderless",
        Template("Reflect.getProperty(Lib, 'application').window.borderless = false"),
    ),
    (
        "setWindowScale",
        Special(|w, call| {
            w.expand(
                call,
                if call.args.len() > 1 {
                    "Reflect.getProperty(Lib, 'application').window:resize($1, $2)"
                } else {
                    "Reflect.getProperty(Lib, 'application').window:resize($1, $1<number> * 9 / 16)"
                },
            )
        }),
    ),
    ("SystemClose", Template("Sys.exit(0)")),
    (
        "switchLuaMenu",
        Template("MusicBeatState.switchState(LuaSState:new((string.gsub($1<text>, '%.lua', ''))))"),
    ),
    (
        "camFollowPos camFollow",
        Template(
            "FlxG.camera.scroll:set($1<number> - FlxG.width / 2, $2<number> - FlxG.height / 2)",
        ),
    ),
    (
        "doTransWindow removeTransWindow HideTaskBar RestoreTaskBar",
        Impossible("calls native code that only Windows builds have"),
    ),
    (
        "setArray setVarArray switchSourceMenu",
        Impossible("looks its names up while playing, by rules of the ES layer"),
    ),
    ("stepEvent", Impossible("needs `onEventSet`, which the engine sends only to .lua scripts")),
    (
        "setLongSing MoveCamOnAnim makeHealthBar makeVideoSprite videoPlay makeTrailSpirit trailDirection trailSpeed trailDelay \
         trailAlpha trailLife makeShader setCameraShader setTextSpeed getFreeplaySongCount getFreeplaySongName \
         getFreeplaySongDisplay getFreeplayDiffCount getFreeplayDiffName startFreeplaySongIndex",
        Impossible("keeps state in the ES layer, which belongs to a .lua script"),
    ),
];

/// The numbers are the places of x, y, width, height and colour.
fn color_box<'a>(
    w: &mut Writer<'a>,
    call: &PsychCall<'a>,
    [x, y, width, height, color]: [usize; 5],
) -> Lowers<Lowering> {
    let side = |place: usize, screen: &str| match w
        .word(call, place - 1)
        .and_then(|size| size.parse::<f64>().ok())
    {
        Some(size) if size > 1.0 => format!("${place}"),
        Some(_) => screen.to_owned(),
        None => format!("if ${place}<number> > 1 then ${place} else {screen}"),
    };
    let setup = format!(
        "$1<it>:makeGraphic({}, {}, boxColor(${color}))",
        side(width, "FlxG.width"),
        side(height, "FlxG.height")
    );
    make(w, call, &format!("${x}, ${y}"), &setup)
}

fn set_text<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>) -> Lowers<Lowering> {
    match w.analysis.psych_calls.iter().any(|call| call.function.name == "setTextSpeed") {
        true => refuse(
            ReasonKind::Function("setTextSpeed"),
            "a text that types itself is run by the ES layer",
        ),
        false => w.expand(call, "$1.text = $2<raw>"),
    }
}
