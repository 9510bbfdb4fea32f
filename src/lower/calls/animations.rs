//! Adding and playing animations.

use std::collections::BTreeSet;

use super::{lua_only, on_same_object};
use crate::analysis::{PsychCall, Ty, Types};
use crate::lower::build::Form::{Special, Template};
use crate::lower::build::{Builder, Family, Lowering};
use crate::lower::ir::{Expr, Stmt};
use crate::lower::reason::LowerResult;
use crate::lower::template;

/// Keeps the work for a very long row of calls in bounds.
const MAX_ROW: usize = 64;

pub const FORMS: Family = &[
    (
        "addAnimationByPrefix luaSpriteAddAnimationByPrefix addAnim",
        Special(|b, call| add(b, call, "$1.animation:addByPrefix($2, $3, $4<int>, $5)", &[])),
    ),
    (
        "addAnimation",
        Special(|b, call| add(b, call, "$1.animation:add($2, $3<raw>, $4<int>, $5)", &[])),
    ),
    (
        "addAnimationByIndices luaSpriteAddAnimationByIndices addAnimationByIndicesLoop",
        Special(add_by_indices),
    ),
    ("playAnim", Special(play)),
    (
        "objectPlayAnimation",
        Special(|b, call| match call.args.len() {
            ..=3 => b.expand(call, "$1.animation:play($2, $3?)"),
            _ => b.expand(call, "$1.animation:play($2, $3, false, $4)"),
        }),
    ),
    ("luaSpritePlayAnimation", Template("$1.animation:play($2, $3?)")),
    (
        "addOffset",
        Special(|b, call| match b.object(call, 0)? {
            Some(object) if object.ty.member("animOffsets").is_none() => {
                lua_only(call, "may be given an object that has no offsets")
            }
            object => {
                b.expand_on(call, "$it.animOffsets[$2] = { $3<number>, $4<number> }", object, &[])
            }
        }),
    ),
];

fn add<'a>(
    b: &mut Builder<'a>,
    call: &PsychCall<'a>,
    template: &'static str,
    given: &[Expr],
) -> LowerResult<Lowering> {
    if !b.target.is_lscript() {
        return lua_only(call, "also starts the animation, which takes a second statement");
    }
    let object = b.object(call, 0)?;
    let mut lowering = b.expand_on(call, template, object.clone(), given)?;
    if let (Lowering::Steps { stmts, .. }, Some(object)) = (&mut lowering, object) {
        match candidates_to_play(b, call)[..] {
            [] => {}
            [only] => {
                let play = template::statements(
                    "if not $it.animation.curAnim then $it.animation:play($2, true) end",
                );
                stmts.extend(b.fill(only, play, &object.expr, &[])?);
            }
            ref row => {
                let arguments =
                    [object.expr].into_iter().chain(row.iter().map(|it| b.argument(it, 1)));
                stmts.push(Stmt::Call(Expr::Call(
                    Expr::Helper("playIfIdle").into(),
                    arguments.collect(),
                )));
            }
        }
    }
    Ok(lowering)
}

/// The engine plays each new animation if none is playing. A row of calls leaves that to its last.
fn candidates_to_play<'c, 'a>(b: &Builder<'a>, call: &'c PsychCall<'a>) -> Vec<&'c PsychCall<'a>> {
    let adds = |it: &PsychCall| it.function.name.contains("ddAnim");
    let toward = |step: isize| {
        let next = |it: &&PsychCall| {
            on_same_object(b, it, step).filter(|it| adds(it) || it.function.name == "addOffset")
        };
        std::iter::successors(Some(call), next).take(MAX_ROW + 1).collect::<Vec<_>>()
    };
    let row: Vec<_> = toward(-1).into_iter().rev().chain(toward(1).into_iter().skip(1)).collect();
    let added: Vec<_> = row.iter().copied().filter(|it| adds(it)).collect();
    // An animation that is added twice must start before it is replaced.
    let names: BTreeSet<_> = added.iter().filter_map(|it| b.word(it, 1)).collect();
    let is_played_next = on_same_object(b, row[row.len() - 1], 1).is_some_and(|next| {
        matches!(next.function.name, "playAnim" | "objectPlayAnimation" | "luaSpritePlayAnimation")
            && next.args.len() <= 3
            && b.word(next, 1) == b.word(call, 1)
    });
    match added[..] {
        _ if row.len() > MAX_ROW || names.len() < added.len() => vec![call],
        [.., last] if last.expr != call.expr => Vec::new(),
        [_] if is_played_next => Vec::new(),
        _ => added,
    }
}

fn add_by_indices<'a>(b: &mut Builder<'a>, call: &PsychCall<'a>) -> LowerResult<Lowering> {
    let indices = match b.word(call, 3) {
        Some(text) => {
            let indices = text.split(',').map(|index| index.trim().parse::<i32>().unwrap_or(0));
            Expr::Table(indices.map(|index| (None, Expr::number(index.into()))).collect())
        }
        None if b.analysis.types(call.args[3]).may_be(Types::TABLE) => {
            return lua_only(call, "may be given a table, which it misreads");
        }
        None => b.filled(call, "numberList($4)", &[])?,
    };
    let is_looped = Expr::bool(call.function.name.ends_with("Loop"));
    add(b, call, "$1.animation:addByIndices($2, $3, $a, '', $5<int>, $b)", &[indices, is_looped])
}

fn play<'a>(b: &mut Builder<'a>, call: &PsychCall<'a>) -> LowerResult<Lowering> {
    let Some(object) = b.object(call, 0)? else { return Ok(Lowering::Nothing) };
    let tags = b.patterns(call, 0);
    let has_offsets = b.script.everyone().any(|it| {
        let calls = it.psych_calls.iter().filter(|call| call.function.name == "addOffset");
        let mut names =
            calls.filter_map(|call| call.args.first()).flat_map(|&name| it.patterns(name));
        names.any(|name| tags.iter().any(|tag| tag.may_equal(&name)))
            || it.uses_member("animOffsets")
    });
    // Playing a name that the sprite lacks does nothing, but a character would still change its offset.
    let template = match object.ty {
        ty if ty.is_a("obj.Character") => {
            "if $1.animation:getByName($2) then $1:playAnim($2, $3?, $4?, $5?) end"
        }
        Ty::Object(..) if !has_offsets => "$1.animation:play($2, $3?, $4?, $5?)",
        _ => return b.expand(call, "playWithOffset($1<maybe>, $2, $3?, $4?, $5?)"),
    };
    b.expand_on(call, template, Some(object), &[])
}
