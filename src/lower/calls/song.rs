//! The song itself: score, health, characters, cameras, input, events and modifiers.

use super::Family;
use super::Form::{Impossible, Special, Template};
use crate::analysis::{PsychCall, Ty};
use crate::catalog::Moment;
use crate::lower::ReasonKind;
use crate::lower::code::{Lowering, Lowers, Steps};
use crate::lower::definitions::is_stub;
use crate::lower::places::Place;
use crate::lower::writer::Writer;

pub const FORMS: Family = &[
    ("addScore", Template("game.songScore += $1<int>\ngame:RecalculateRating()")),
    ("addMisses", Template("game.songMisses += $1<int>\ngame:RecalculateRating()")),
    ("addHits", Template("game.songHits += $1<int>\ngame:RecalculateRating()")),
    ("setScore", Template("game.songScore = $1\ngame:RecalculateRating()")),
    ("setMisses", Template("game.songMisses = $1\ngame:RecalculateRating()")),
    ("setHits", Template("game.songHits = $1\ngame:RecalculateRating()")),
    ("getScore", Template("= game.songScore")),
    ("getMisses", Template("= game.songMisses")),
    ("getHits", Template("= game.songHits")),
    ("setHealth", Template("game.health = $1")),
    ("addHealth", Template("game.health += $1<number>")),
    ("getHealth", Template("= game.health")),
    ("setRatingPercent", Template("game.ratingPercent = $1")),
    ("setRatingName", Template("game.ratingName = $1")),
    ("setRatingFC", Template("game.ratingFC = $1")),
    ("setHealthBarColors", Special(health_bar_colors)),
    (
        "setTimeBarColors",
        Template("game.timeBar:createFilledBar($2, $1)\ngame.timeBar:updateBar()"),
    ),
    ("getSongPosition", Template("= Conductor.songPosition")),
    ("triggerEvent", Special(trigger_event)),
    ("startCountdown", Special(start_countdown)),
    ("endSong", Template("game:KillNotes()\ngame:endSong()")),
    ("restartSong", Template("game.persistentUpdate = false\nPauseSubState.restartSong($1?)")),
    ("exitSong", Template("leaveSong($1?)")),
    ("loadSong", Template("switchSong($1?, $2?)")),
    ("startDialogue", Template("playDialogue($1<text>, $2?)")),
    ("startVideo", Template("playCutscene($1, $2?)")),
    ("openCustomSubstate", Template("openSubstate($1, $2?)")),
    (
        "closeCustomSubstate",
        Template(
            "if CustomSubstate.instance then\n\tgame:closeSubState()\n\tCustomSubstate.instance = nil\nend",
        ),
    ),
    ("addCharacterToList", Template("game:addCharacterToList($1, $2<characterNumber>)")),
    ("getCharacterX", Template("= $1<groupNamed>.x")),
    ("getCharacterY", Template("= $1<groupNamed>.y")),
    ("setCharacterX", Template("$1<groupNamed>.x = $2")),
    ("setCharacterY", Template("$1<groupNamed>.y = $2")),
    ("characterDance", Special(|w, call| on_character(w, call, "$1<it>:dance()"))),
    (
        "characterPlayAnim",
        Special(|w, call| {
            on_character(w, call, "if $1<it>.animOffsets[$2] then $1<it>:playAnim($2, $3?) end")
        }),
    ),
    ("cameraSetTarget", Template("game:moveCamera($1<isDad>)")),
    ("cameraShake", Template("$1:shake($2<number>, $3<number>)")),
    (
        "cameraFlash",
        Special(|w, call| {
            w.expand(
                call,
                if call.args.len() > 3 {
                    "$1:flash($2, $3<number>, nil, $4)"
                } else {
                    "$1:flash($2, $3<number>)"
                },
            )
        }),
    ),
    (
        "cameraFade",
        Special(|w, call| {
            w.expand(
                call,
                if call.args.len() > 3 {
                    "$1:fade($2, $3<number>, false, nil, $4)"
                } else {
                    "$1:fade($2, $3<number>)"
                },
            )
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
    ("keyboardJustPressed", Special(|w, call| key(w, call, "justPressed"))),
    ("keyboardPressed", Special(|w, call| key(w, call, "pressed"))),
    ("keyboardReleased", Special(|w, call| key(w, call, "justReleased"))),
    (
        "gamepadJustPressed",
        Special(|w, call| on_gamepad(w, call, "= $1<it>.justPressed[$2] == true | false")),
    ),
    (
        "gamepadPressed",
        Special(|w, call| on_gamepad(w, call, "= $1<it>.pressed[$2] == true | false")),
    ),
    (
        "gamepadReleased",
        Special(|w, call| on_gamepad(w, call, "= $1<it>.justReleased[$2] == true | false")),
    ),
    (
        "anyGamepadJustPressed anyGamepadPressed anyGamepadReleased gamepadAnalogX gamepadAnalogY",
        Impossible("uses button numbers that are compiled into the engine"),
    ),
    ("setValue", Template("game.modManager:setValue($1, $2, $3?)")),
    ("setPercent", Template("game.modManager:setPercent($1, $2, $3?)")),
    ("getValue", Template("= game.modManager:getValue($1, $2)")),
    ("getPercent", Template("= game.modManager:getPercent($1, $2)")),
    (
        "addBlankMod",
        Template(
            "game.modManager:quickRegister(SubModifier:new($1, game.modManager))\ngame.modManager:setValue($1, $2)",
        ),
    ),
    ("queueSet", Template("game.modManager:queueSet($1, $2, $3, $4?)")),
    ("queueSetP", Template("game.modManager:queueSetP($1, $2, $3, $4?)")),
    ("queueEase", Template("game.modManager:queueEase($1, $2, $3, $4, $5?, $6?, $7?)")),
    ("queueEaseP", Template("game.modManager:queueEaseP($1, $2, $3, $4, $5?, $6?, $7?)")),
];

fn health_bar_colors<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>) -> Lowers<Lowering> {
    match call.args.len() {
        ..=2 => {
            w.expand(call, "game.healthBar:createFilledBar($1, $2)\ngame.healthBar:updateBar()")
        }
        _ => crate::lower::code::refuse(
            ReasonKind::Function("setHealthBarColors"),
            "with three arguments it colours a bar of the ES layer",
        ),
    }
}

/// A `.lscript` hears the events that it triggers while it loads, and a `.lua` does not.
fn trigger_event<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>) -> Lowers<Lowering> {
    match w.is_lua() && w.analysis.runs_only_at_load(call.expr) && !is_stub(w.analysis, "onEvent") {
        true => w.expand(
            call,
            "pauseScript()\ngame:triggerEventNote($1, $2<shown>?, $3<shown>?)\nresumeScript()",
        ),
        false => w.expand(call, "game:triggerEventNote($1, $2<shown>?, $3<shown>?)"),
    }
}

fn start_countdown<'a>(w: &mut Writer<'a>, _: &PsychCall<'a>) -> Lowers<Lowering> {
    let function = w.callbacks.countdown.as_deref().unwrap_or("game:startCountdown");
    Ok(Lowering::Steps(Steps::line(format!("{function}()"))))
}

fn on_character<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>, template: &str) -> Lowers<Lowering> {
    let character =
        Place::maybe(w.fill(call, "$1<characterNamed>", None)?.text, Ty::Unknown, "character");
    let is_there = matches!(character.code.as_str(), "game.dad" | "game.boyfriend")
        && w.moment(call) > Moment::Characters;
    w.expand_on(call, template, Some(Some(if is_there { character.assured() } else { character })))
}

/// A name that is no key gives 0, which is true.
fn key<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>, list: &str) -> Lowers<Lowering> {
    let (name, moment) = (w.pieces(call, 0), w.moment(call));
    let keys =
        Place::sure("FlxG", crate::catalog::class("flixel.FlxG").map_or(Ty::Unknown, Ty::Class));
    let keys = keys.field("keys", "", moment).field(list, "", moment).assured();
    let place = w.member(call, Place { unsure: Vec::new(), ..keys }, &name)?;
    Ok(Lowering::Value(super::properties::value(w, call, &place)))
}

fn on_gamepad<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>, template: &str) -> Lowers<Lowering> {
    let gamepad =
        Place::maybe(w.fill(call, "FlxG.gamepads:getByID($1)", None)?.text, Ty::Unknown, "gamepad");
    w.expand_on(call, template, Some(Some(gamepad)))
}
