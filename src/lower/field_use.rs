//! Which fields and clock tags a script uses, by the callback that does so.

use super::calls::tweened_field;
use crate::analysis::{Access, Act, Analysis, Namespace, Pattern, PsychCall, Root, Usage};
use crate::catalog::Meaning;

/// The first name of a path, and the last.
pub struct Field {
    pub object: Pattern,
    name: String,
}

/// All receptors count as one object.
pub const RECEPTORS: &str = "strumLineNotes";

pub fn object_of(access: &Access) -> Option<Pattern> {
    match (&access.root, access.steps.first().and_then(|step| step.name())) {
        (Root::Tag(tag), _) => Some(tag.clone()).filter(|tag| !tag.is_anything()),
        (_, Some("playerStrums" | "opponentStrums")) => Some(Pattern::exactly(RECEPTORS)),
        (_, first) => first.map(Pattern::exactly),
    }
}

pub fn has_timers(analysis: &Analysis) -> bool {
    analysis.psych_calls.iter().any(|call| call.arg(Meaning::NewTimer).is_some())
}

pub fn fields_of(analysis: &Analysis, call: &PsychCall) -> Vec<Field> {
    let receptors = call.arg(Meaning::Strum).map(|_| Pattern::exactly(RECEPTORS));
    let objects = analysis.accesses_of(call.expr).iter().filter_map(object_of).chain(receptors);
    let with_names = |object: Pattern| {
        names_of(call).into_iter().map(move |name| Field { object: object.clone(), name })
    };
    objects.flat_map(with_names).collect()
}

pub fn names_of(call: &PsychCall) -> Vec<String> {
    let names = match call.function.name {
        "doTweenColor" => &["color", "alpha"][..],
        _ => &["x", "y", "alpha"],
    };
    tweened_field(call.function.name)
        .map_or_else(|| names.iter().map(|&name| name.to_owned()).collect(), |name| vec![name])
}

/// The fields that some callbacks use. Calling one of `layering` counts as a use of the draw order.
fn used_in(
    analysis: &Analysis,
    callbacks: &[&str],
    counts: fn(Usage) -> bool,
    layering: &[&str],
) -> Vec<Field> {
    let is_inside =
        |expr| analysis.entries(expr).callbacks().any(|it| callbacks.contains(&it.name));
    let field = |access: &Access| {
        Some(Field { object: object_of(access)?, name: access.steps.last()?.name()?.to_owned() })
    };
    let accesses = analysis.accesses.iter().filter(|it| counts(it.usage) && is_inside(it.expr));
    let calls = || analysis.psych_calls.iter().filter(|call| is_inside(call.expr));
    let order = calls()
        .any(|call| layering.contains(&call.function.name))
        .then(|| Field { object: Pattern::exactly("members"), name: "members".to_owned() });
    let implied = calls().flat_map(|call| implied_fields(analysis, call));
    accesses
        .filter_map(field)
        .chain(order)
        .chain(calls().flat_map(moved_characters))
        .chain(implied)
        .collect()
}

/// The fields that a call uses without naming them.
fn implied_fields(analysis: &Analysis, call: &PsychCall) -> Vec<Field> {
    let (names, objects) = match call.function.name {
        "screenCenter" | "scaleObject" | "setGraphicSize" => (&["x", "y"][..], 1),
        "objectsOverlap" => (&["x", "y"][..], 2),
        "getMidpointX" | "getGraphicMidpointX" | "getScreenPositionX" => (&["x"][..], 1),
        "getMidpointY" | "getGraphicMidpointY" | "getScreenPositionY" => (&["y"][..], 1),
        "makeLuaSprite" | "makeAnimatedLuaSprite" | "makeLuaText" => {
            (&["x", "y", "alpha", "angle"][..], 1)
        }
        _ => return Vec::new(),
    };
    let objects = call.args.iter().take(objects).flat_map(|&it| analysis.patterns(it));
    let with_names = |object: Pattern| {
        names.iter().map(move |&name| Field { object: object.clone(), name: name.to_owned() })
    };
    objects.filter(|it| !it.is_anything()).flat_map(with_names).collect()
}

/// A group moves its members.
fn moved_characters(call: &PsychCall) -> impl Iterator<Item = Field> {
    let axis = call.function.name.strip_prefix("setCharacter").filter(|axis| axis.len() == 1);
    axis.into_iter().flat_map(|axis| {
        ["boyfriend", "dad", "gf"]
            .map(|name| Field { object: Pattern::exactly(name), name: axis.to_lowercase() })
    })
}

/// The fields that it reads or writes in `onUpdate`.
pub fn polled(analysis: &Analysis) -> Vec<Field> {
    used_in(analysis, &["onUpdate"], reads_or_writes, &["setObjectOrder", "getObjectOrder"])
}

fn reads_or_writes(usage: Usage) -> bool {
    matches!(usage, Usage::Read | Usage::Write(_))
}

/// The fields that it writes when its own timers and tweens end.
pub fn completed(analysis: &Analysis) -> Vec<Field> {
    let starts = |call: &PsychCall| call.arg(Meaning::NewTween).or(call.arg(Meaning::NewTimer));
    if !analysis.psych_calls.iter().any(|call| starts(call).is_some()) {
        return Vec::new();
    }
    used_in(
        analysis,
        &["onTimerCompleted", "onTweenCompleted"],
        |usage| matches!(usage, Usage::Write(_)),
        &["setObjectOrder", "addLuaSprite", "addLuaText", "removeLuaSprite", "removeLuaText"],
    )
}

/// The fields that it reads or writes when its own timers end.
pub fn timed(analysis: &Analysis) -> Vec<Field> {
    if !has_timers(analysis) {
        return Vec::new();
    }
    let mut events = analysis.summary.all(Namespace::Event, Act::Use);
    let triggers_events = events.any(|event| {
        analysis.entries(event.expr).callbacks().any(|it| it.name == "onTimerCompleted")
    });
    let handlers = &["onTimerCompleted", "onEvent"][..=usize::from(triggers_events)];
    used_in(analysis, handlers, reads_or_writes, &[])
}

/// The tags of the tweens and timers that it starts or stops, in one callback or in any.
pub fn clock_tags(analysis: &Analysis, callback: Option<&str>) -> Vec<Field> {
    let is_inside = |call: &&PsychCall| {
        callback
            .is_none_or(|name| analysis.entries(call.expr).callbacks().any(|it| it.name == name))
    };
    let calls = analysis.psych_calls.iter().filter(is_inside);
    calls.flat_map(|call| tags_of(analysis, call)).collect()
}

/// The tags of the tweens that its timers start or stop, which in `.lua` is before they move.
pub fn timed_tags(analysis: &Analysis) -> Vec<Field> {
    let mut tags = clock_tags(analysis, Some("onTimerCompleted"));
    tags.retain(|tag| tag.name == "tween");
    tags
}

/// A tag counts as an object, and the kind of its clock as the field.
pub fn tags_of(analysis: &Analysis, call: &PsychCall) -> Vec<Field> {
    use Meaning::{NewTimer, NewTween, Timer, Tween};
    let kinds = [(NewTween, "tween"), (Tween, "tween"), (NewTimer, "timer"), (Timer, "timer")];
    let Some((tag, kind)) = kinds.into_iter().find_map(|(it, kind)| Some((call.arg(it)?, kind)))
    else {
        return Vec::new();
    };
    let known = analysis.patterns(tag).into_iter().filter(|tag| !tag.is_anything());
    known.map(|object| Field { object, name: kind.to_owned() }).collect()
}

pub fn overlap(tweened: &[Field], polled: &[Field]) -> bool {
    tweened.iter().any(|a| polled.iter().any(|b| a.name == b.name && a.object.may_equal(&b.object)))
}
