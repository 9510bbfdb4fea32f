//! Tweens and timers.

use super::Family;
use super::Form::{Impossible, Special, Template};
use super::free_tweens::{START_TWEEN, start_tween};
use crate::analysis::PsychCall;
use crate::lower::code::{Lowering, Lowers};
use crate::lower::writer::Writer;

pub const FORMS: Family = &[
    (
        "doTweenX doTweenY doTweenAngle doTweenAlpha doTweenZoom",
        Special(|w, call| tween(w, call, "$2<maybe>")),
    ),
    (
        "noteTweenX noteTweenY noteTweenAngle noteTweenAlpha noteTweenDirection",
        Special(|w, call| tween(w, call, "$2")),
    ),
    ("doTweenColor", Special(tween_colour)),
    ("doTweenScale", Template("tweenScale($1, $2<maybe>, $3<number>, $4<number>, $5, $6?)")),
    ("strumTweenX", Template("tweenStrums($1, $2<strumsNamed>, 'x', $3, $4, $5?)")),
    ("strumTweenAlpha", Template("tweenStrums($1, $2<strumsNamed>, 'alpha', $3, $4, $5?)")),
    ("cancelTween", Template("stopTween($1)")),
    ("runTimer", Template("startTimer($1, $2?, $3?)")),
    ("cancelTimer", Template("stopTimer($1)")),
    (START_TWEEN, Special(start_tween)),
    ("doTweenNum", Impossible("fails in .lua too")),
    ("doTweenFloatArray", Impossible("writes variables from inside the engine's tween")),
];

/// The one field that a function such as `doTweenX` changes.
pub fn tweened_field(function: &str) -> Option<String> {
    let field = function.strip_prefix("doTween").or(function.strip_prefix("noteTween"))?;
    matches!(field, "X" | "Y" | "Angle" | "Alpha" | "Zoom" | "Direction")
        .then(|| field.to_lowercase())
}

/// Whether the engine has a tween of its own for this function, given a linear ease.
pub fn has_linear_form(function: &str) -> bool {
    function == "doTweenColor" || tweened_field(function).is_some()
}

fn tween_colour<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>) -> Lowers<Lowering> {
    let template = match (w.engine_can_tween(call), w.awaits_tweens()) {
        (true, true) => "tweenColorWatched($1, $2<maybe>, $3, $4)",
        (true, false) => "tweenColorLinear($1, $2<maybe>, $3, $4)",
        (false, _) => "tweenColor($1, $2<maybe>, $3, $4, $5?)",
    };
    w.expand(call, template)
}

fn tween<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>, object: &str) -> Lowers<Lowering> {
    let field = tweened_field(call.function.name).unwrap_or_default();
    let in_engine = if w.awaits_tweens() { "tweenWatched" } else { "tweenLinear" };
    let template = match w.engine_can_tween(call) {
        true => format!("{in_engine}($1, {object}, {{ {field} = $3<goal> }}, $4)"),
        false => format!("tween($1, {object}, '{field}', $3<raw>, $4, $5?)"),
    };
    w.expand(call, &template)
}
