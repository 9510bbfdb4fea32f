//! The song itself: score, health, characters, cameras, input, events and modifiers.

use super::lua_only;
use crate::analysis::{PsychCall, Step, Ty};
use crate::catalog::{self, Moment};
use crate::lower::build::Form::{LuaOnly, Special, Template};
use crate::lower::build::{Builder, Family, Lowering, Place};
use crate::lower::ir::Expr;
use crate::lower::plan::is_stub;
use crate::lower::reason::LowerResult;
use crate::lower::template;
use crate::source::Span;

pub const FORMS: Family = &[
    ("addScore", Template("game.songScore += $1<int> game:RecalculateRating()")),
    ("addMisses", Template("game.songMisses += $1<int> game:RecalculateRating()")),
    ("addHits", Template("game.songHits += $1<int> game:RecalculateRating()")),
    ("setScore", Template("game.songScore = $1 game:RecalculateRating()")),
    ("setMisses", Template("game.songMisses = $1 game:RecalculateRating()")),
    ("setHits", Template("game.songHits = $1 game:RecalculateRating()")),
    ("getScore", Template("= game.songScore")),
    ("getMisses", Template("= game.songMisses")),
    ("getHits", Template("= game.songHits")),
    ("setHealth", Template("game.health = $1")),
    ("addHealth", Template("game.health += $1<number>")),
    ("getHealth", Template("= game.health")),
    ("setRatingPercent", Template("game.ratingPercent = $1")),
    ("setRatingName", Template("game.ratingName = $1")),
    ("setRatingFC", Template("game.ratingFC = $1")),
    (
        "setHealthBarColors",
        Special(|b, call| match call.form {
            None => {
                b.expand(call, "game.healthBar:createFilledBar($1, $2) game.healthBar:updateBar()")
            }
            Some(_) => lua_only(call, "with three arguments colours a bar of the ES layer"),
        }),
    ),
    ("setTimeBarColors", Template("game.timeBar:createFilledBar($2, $1) game.timeBar:updateBar()")),
    ("getSongPosition", Template("= Conductor.songPosition")),
    ("triggerEvent", Special(trigger_event)),
    ("startCountdown", Template("game:startCountdown()")),
    ("endSong", Template("game:KillNotes() game:endSong()")),
    ("restartSong", Template("game.persistentUpdate = false PauseSubState.restartSong($1?)")),
    ("exitSong", Template("leaveSong($1?)")),
    ("loadSong", Template("switchSong($1?, $2?)")),
    ("startDialogue", Template("playDialogue($1<text>, $2?)")),
    ("startVideo", Template("playCutscene($1, $2?)")),
    (
        "openCustomSubstate closeCustomSubstate",
        LuaOnly("is for a substate whose callbacks reach only a .lua"),
    ),
    ("addCharacterToList", Template("game:addCharacterToList($1, $2<characterNumber>)")),
    ("getCharacterX", Template("= $1<groupNamed>.x")),
    ("getCharacterY", Template("= $1<groupNamed>.y")),
    ("setCharacterX", Template("$1<groupNamed>.x = $2")),
    ("setCharacterY", Template("$1<groupNamed>.y = $2")),
    ("characterDance", Special(|b, call| on_character(b, call, "$it:dance()"))),
    (
        "characterPlayAnim",
        Special(|b, call| {
            on_character(b, call, "if $it.animOffsets[$2] then $it:playAnim($2, $3?) end")
        }),
    ),
    ("cameraSetTarget", Template("game:moveCamera($1<isDad>)")),
    ("cameraShake", Template("$1:shake($2<value>, $3<value>)")),
    (
        "cameraFlash",
        Special(|b, call| match call.args.len() {
            ..=3 => b.expand(call, "$1:flash($2, $3<value>)"),
            _ => b.expand(call, "$1:flash($2, $3<value>, nil, $4)"),
        }),
    ),
    (
        "cameraFade",
        Special(|b, call| match call.args.len() {
            ..=3 => b.expand(call, "$1:fade($2, $3<value>)"),
            _ => b.expand(call, "$1:fade($2, $3<value>, false, nil, $4)"),
        }),
    ),
    ("getMouseX", Template("= FlxG.mouse:getScreenPosition($1).x")),
    ("getMouseY", Template("= FlxG.mouse:getScreenPosition($1).y")),
    ("mouseClicked", Template("= $1<buttonClicked>")),
    ("mousePressed", Template("= $1<buttonHeld>")),
    ("mouseReleased", Template("= $1<buttonReleased>")),
    ("keyJustPressed", Template("= $1<controlPressed>")),
    ("keyPressed", Template("= $1<controlHeld>")),
    ("keyReleased", Template("= $1<controlReleased>")),
    ("keyboardJustPressed", Special(|b, call| key(b, call, "justPressed"))),
    ("keyboardPressed", Special(|b, call| key(b, call, "pressed"))),
    ("keyboardReleased", Special(|b, call| key(b, call, "justReleased"))),
    (
        "gamepadJustPressed",
        Special(|b, call| on_gamepad(b, call, "= $it.justPressed[$2] == true | false")),
    ),
    ("gamepadPressed", Special(|b, call| on_gamepad(b, call, "= $it.pressed[$2] == true | false"))),
    (
        "gamepadReleased",
        Special(|b, call| on_gamepad(b, call, "= $it.justReleased[$2] == true | false")),
    ),
    (
        "anyGamepadJustPressed anyGamepadPressed anyGamepadReleased gamepadAnalogX gamepadAnalogY",
        LuaOnly("uses button numbers that are compiled into the engine"),
    ),
    ("setValue", Template("game.modManager:setValue($1, $2, $3?)")),
    ("setPercent", Template("game.modManager:setPercent($1, $2, $3?)")),
    ("getValue", Template("= game.modManager:getValue($1, $2)")),
    ("getPercent", Template("= game.modManager:getPercent($1, $2)")),
    (
        "addBlankMod",
        Template(
            "game.modManager:quickRegister(SubModifier:new($1, game.modManager)) game.modManager:setValue($1, $2)",
        ),
    ),
    ("queueSet", Template("game.modManager:queueSet($1, $2, $3, $4?)")),
    ("queueSetP", Template("game.modManager:queueSetP($1, $2, $3, $4?)")),
    ("queueEase", Template("game.modManager:queueEase($1, $2, $3, $4, $5?, $6?, $7?)")),
    ("queueEaseP", Template("game.modManager:queueEaseP($1, $2, $3, $4, $5?, $6?, $7?)")),
];

fn trigger_event<'a>(b: &mut Builder<'a>, call: &PsychCall<'a>) -> LowerResult<Lowering> {
    let entries = b.analysis.entries(call.expr);
    let may_be_loading =
        entries.has_top_level() || entries.callbacks().any(|it| it.name == "onCreate");
    match b.changes_dialect() && may_be_loading && !is_stub(b.analysis, "onEvent") {
        true => {
            lua_only(call, "while the script loads would reach its own `onEvent` in a .lscript")
        }
        false => b.expand(call, "game:triggerEventNote($1, $2<shown>?, $3<shown>?)"),
    }
}

fn on_character<'a>(
    b: &mut Builder<'a>,
    call: &PsychCall<'a>,
    template: &'static str,
) -> LowerResult<Lowering> {
    let character = match b.filled(call, "$1<characterNamed>", &[])? {
        Expr::Field(_, name) => b.game().field(&name, b.moment(call)),
        chosen => Place::lookup(chosen, Ty::Unknown, "character"),
    };
    b.expand_on(call, template, Some(character), &[])
}

/// A name that is no key gives 0, which is true.
fn key<'a>(b: &mut Builder<'a>, call: &PsychCall<'a>, list: &str) -> LowerResult<Lowering> {
    let game = Place {
        ty: catalog::class("flixel.FlxG").map_or(Ty::Unknown, Ty::Class),
        ..Place::new(template::class("FlxG"))
    };
    let keys = game
        .field("keys", Moment::Complete)
        .sure_if(true)
        .field(list, Moment::Complete)
        .sure_if(true);
    let place = b.member(call, keys, &Step::named(b.pieces(call, 0), Span::default()))?;
    b.value(call, place).map(Lowering::Value)
}

fn on_gamepad<'a>(
    b: &mut Builder<'a>,
    call: &PsychCall<'a>,
    template: &'static str,
) -> LowerResult<Lowering> {
    let gamepad =
        Place::lookup(b.filled(call, "FlxG.gamepads:getByID($1)", &[])?, Ty::Unknown, "gamepad");
    b.expand_on(call, template, Some(gamepad), &[])
}
