//! Adding and playing animations.

use std::collections::BTreeSet;

use super::Family;
use super::Form::{Special, Template};
use crate::analysis::{PsychCall, Ty, Types};
use crate::lower::code::{Lowering, Lowers, Steps};
use crate::lower::paths::exact;
use crate::lower::writer::Writer;

pub const FORMS: Family = &[
    (
        "addAnimationByPrefix luaSpriteAddAnimationByPrefix addAnim",
        Special(|w, call| add(w, call, "addByPrefix($2, $3, $4<int>, $5)")),
    ),
    ("addAnimation", Special(|w, call| add(w, call, "add($2, $3<raw>, $4<int>, $5)"))),
    (
        "addAnimationByIndices luaSpriteAddAnimationByIndices",
        Special(|w, call| add_by_indices(w, call, false)),
    ),
    ("addAnimationByIndicesLoop", Special(|w, call| add_by_indices(w, call, true))),
    ("playAnim", Special(play)),
    (
        "objectPlayAnimation",
        Special(|w, call| match call.args.len() {
            ..=3 => w.expand(call, "$1.animation:play($2, $3?)"),
            _ => w.expand(call, "$1.animation:play($2, $3, false, $4)"),
        }),
    ),
    ("luaSpritePlayAnimation", Template("$1.animation:play($2, $3?)")),
    ("addOffset", Template("$1.animOffsets[$2] = { $3<number>, $4<number> }")),
];

fn add<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>, method: &str) -> Lowers<Lowering> {
    let object = w.object(call, 0)?;
    let mut lowering =
        w.expand_on(call, &format!("$1.animation:{method}"), Some(object.clone()))?;
    let candidates = candidates_to_play(w, call);
    if let (Lowering::Steps(steps), Some(object)) = (&mut lowering, object)
        && !candidates.is_empty()
    {
        let names: Vec<_> = candidates.iter().map(|it| w.argument(it, 1).text).collect();
        let helper = w.helper("playIfIdle");
        steps.lines.push(format!("{helper}({}, {})", object.code, names.join(", ")));
    }
    Ok(lowering)
}

/// The engine plays each new animation if none is playing. A row of calls leaves that to its last.
fn candidates_to_play<'c, 'a>(w: &Writer<'a>, call: &'c PsychCall<'a>) -> Vec<&'c PsychCall<'a>> {
    let row = w.calls_in_a_row(call, |it| adds(it) || it.function.name == "addOffset");
    let added: Vec<_> = row.iter().copied().filter(|it| adds(it)).collect();
    // An animation that is added twice must start before it is replaced.
    let names: BTreeSet<_> = added.iter().filter_map(|it| w.word(it, 1)).collect();
    match (&added[..], row.last()) {
        _ if added.is_empty() || names.len() < added.len() => vec![call],
        ([.., last], _) if last.expr != call.expr => Vec::new(),
        ([_], Some(end)) if is_played_after(w, end, w.word(call, 1)) => Vec::new(),
        _ => added,
    }
}

fn adds(call: &PsychCall) -> bool {
    call.function.name.starts_with("addAnim") || call.function.name.starts_with("luaSpriteAddAnim")
}

/// Whether the next statement starts that animation from its first frame anyway.
fn is_played_after<'a>(w: &Writer<'a>, call: &PsychCall<'a>, name: Option<String>) -> bool {
    w.next_on_same_object(call).is_some_and(|next| {
        matches!(next.function.name, "playAnim" | "objectPlayAnimation" | "luaSpritePlayAnimation")
            && next.args.len() <= 3
            && w.word(next, 1) == name
    })
}

fn add_by_indices<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>, looped: bool) -> Lowers<Lowering> {
    let is_table = call.args.get(3).is_some_and(|&arg| w.analysis.types(arg).is(Types::TABLE));
    let listed = w.word(call, 3).map(|text| {
        text.split(',')
            .map(|index| index.trim().parse::<i32>().unwrap_or(0).to_string())
            .collect::<Vec<_>>()
    });
    let indices = match listed {
        Some(indices) => format!("{{ {} }}", indices.join(", ")),
        None if is_table => "frameList(Std.string($4))".to_owned(),
        None => "frameList($4)".to_owned(),
    };
    add(w, call, &format!("addByIndices($2, $3, {indices}, '', $5<int>, {looped})"))
}

fn play<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>) -> Lowers<Lowering> {
    let Some(object) = w.object(call, 0)? else { return Ok(Lowering::Steps(Steps::default())) };
    let tag = exact(&w.pieces(call, 0));
    let has_offsets = w.company.everyone().any(|facts| {
        let calls =
            facts.analysis.psych_calls.iter().filter(|call| call.function.name == "addOffset");
        let mut names = calls
            .filter_map(|call| call.args.first())
            .flat_map(|&name| facts.analysis.patterns(name));
        names.any(|name| tag.as_ref().is_none_or(|tag| name.matches(tag)))
            || facts.analysis.uses_member("animOffsets")
    });
    // Playing a name that the sprite lacks does nothing, but a character would still change its offset.
    let template = match object.ty {
        ty if ty.is_a("obj.Character") => {
            "if $1.animation:getByName($2) then $1:playAnim($2, $3?, $4?, $5?) end"
        }
        Ty::Object(..) if !has_offsets => "$1.animation:play($2, $3?, $4?, $5?)",
        _ => return w.expand(call, "playWithOffset($1<maybe>, $2, $3?, $4?, $5?)"),
    };
    w.expand_on(call, template, Some(Some(object)))
}
