use crate::analysis::{VarKind, Variable};
use crate::catalog::{self, LScriptGlobalKind};
use crate::check::context::{Context, Findings};
use crate::source::ast::{BinaryOp, ExprId, ExprKind};
use crate::source::{Edit, Safety};

rule! {
    /// A copy of a value such as `curBeat` that is used as if it kept up with the song.
    ///
    /// In a `.lscript`, `curStep`, `curBeat` and `curSection` are set once and stay 0, and `bpm`
    /// does not follow tempo changes. Read `game.curStep`, `game.curBeat`, `game.curSection` and
    /// `Conductor.bpm`, or use the callback's argument.
    ///
    /// In both dialects, `local beat = curBeat` at the top of a script never changes, and
    /// assigning to a global such as `curStep` or `health` changes nothing in the engine.
    "stale-snapshot": Warning
}

const COUNTERS: [&str; 6] =
    ["curStep", "curBeat", "curSection", "curDecStep", "curDecBeat", "songPosition"];

fn check(cx: &Context, out: &mut Findings) {
    for variable in cx.scopes.variables() {
        if variable.kind == VarKind::Global {
            check_snapshot(cx, out, variable);
            check_assignments(cx, out, variable);
        }
        check_copy(cx, out, variable);
    }
}

fn runs_during_song(cx: &Context, expr: ExprId) -> bool {
    cx.entries(expr)
        .callbacks()
        .any(|callback| !matches!(callback.name, "onCreate" | "onCreatePost" | "onLoad"))
}

fn check_snapshot(cx: &Context, out: &mut Findings, global: &Variable) {
    let name = global.name;
    if !global
        .reads
        .first()
        .and_then(|&read| cx.injected(read))
        .is_some_and(|given| given.kind == LScriptGlobalKind::Snapshot)
    {
        return;
    }
    let reads: Vec<_> = global.reads.iter().filter(|&&read| runs_during_song(cx, read)).collect();
    if reads.is_empty() || (name == "bpm" && keeps_one_tempo(cx)) {
        return;
    }
    let (live, effect) = match name {
        "bpm" => ("Conductor.bpm".into(), "does not follow tempo changes"),
        _ => (format!("game.{name}"), "stays 0"),
    };
    for &read in reads {
        out.add(
            cx.span(read),
            format!("in a `.lscript`, `{name}` is copied once at load and {effect}"),
        )
        .help(format!("write `{live}`"))
        .fix(
            Safety::Safe,
            format!("`{name}` becomes `{live}`, so it follows the song"),
            vec![Edit::replace(cx.span(read), &live)],
        );
    }
}

fn keeps_one_tempo(cx: &Context) -> bool {
    let charts = cx.script.index.charts_for(&cx.role);
    let is_steady = |chart: &std::sync::Arc<crate::project::Chart>| {
        chart.sections.iter().all(|section| section.bpm.is_none_or(|bpm| bpm == chart.bpm))
    };
    !charts.is_empty() && charts.iter().all(is_steady)
}

fn is_counter(cx: &Context, expr: ExprId) -> bool {
    let last_step = cx.accesses_of(expr).first().and_then(|access| access.steps.last()?.name());
    let name = cx.scopes.outside_name(expr).filter(|name| cx.is_given(name)).or(last_step);
    name.is_some_and(|name| COUNTERS.contains(&name))
        || cx.psych_call(expr).is_some_and(|call| call.function.name == "getSongPosition")
}

/// `local beat = curBeat` at load, never assigned again.
fn check_copy(cx: &Context, out: &mut Findings, copy: &Variable) {
    let [only] = copy.writes[..] else { return };
    let Some(value) =
        only.value.expr().filter(|&value| is_counter(cx, value) && cx.runs_only_at_load(value))
    else {
        return;
    };
    // Beside a live counter it is a starting point, as in `curStep - firstStep`.
    let is_beside_counter = |around: ExprId| matches!(cx.ast[around].kind, ExprKind::Binary { op, left, right } if !matches!(op, BinaryOp::And | BinaryOp::Or) && (is_counter(cx, left) || is_counter(cx, right)));
    let is_baseline = |read: ExprId| match cx.ast[read].parent.map(|parent| &cx.ast[parent].kind) {
        Some(&ExprKind::Binary { op: BinaryOp::Subtract | BinaryOp::Add, .. }) => {
            cx.ast.ancestors(read).take(2).any(is_beside_counter)
        }
        _ => cx.ast[read].parent.is_some_and(is_beside_counter),
    };
    if let Some(&read) = copy
        .reads
        .iter()
        .find(|&&read| runs_during_song(cx, read) && !is_baseline(read))
        .filter(|_| !cx.is_given(copy.name) || copy.kind != VarKind::Global)
    {
        out.add(
            cx.span(read),
            format!("`{}` was copied once at load, so it never changes", copy.name),
        )
        .related(cx.span(value), "copied here")
        .help("read the value inside the callback");
    }
}

/// `curStep = 64` or `health = 2`, which only set the script's own variable.
fn check_assignments(cx: &Context, out: &mut Findings, global: &Variable) {
    let name = global.name;
    if global.writes.is_empty()
        || !(global.reads.is_empty()
            || (cx.is_lua() && COUNTERS.contains(&name) && cx.is_given(name)))
    {
        return;
    }
    let copied = catalog::lua_global(name)
        .and_then(|given| given.lscript?.strip_prefix("game."))
        .filter(|_| cx.is_given(name));
    let own = cx.game_type().member(name).filter(|(member, ty)| {
        member.owner.ends_with("PlayState")
            && !member.private
            && member.is_field()
            && !ty.is_proxy()
    });
    let Some(field) = copied.or(own.map(|_| name)).filter(|field| !field.contains(' ')) else {
        return;
    };
    let is_literal =
        |value: ExprId| matches!(cx.ast[value].kind, ExprKind::Number(_) | ExprKind::Bool(_));
    let mut writes = global.writes.iter().filter(|write| {
        write.value.expr().is_some_and(is_literal) && !cx.entries(write.target).has_top_level()
    });
    if let Some(write) = writes.next() {
        let help = match cx.is_lua() {
            _ if COUNTERS.contains(&name) => {
                "the counters follow the music; to jump, call the state's `setSongTime`".into()
            }
            true => format!("write `setProperty('{field}', ...)`"),
            false => format!("write `game.{field} = ...`"),
        };
        out.add(
            cx.span(write.target),
            format!("this sets only the script's own `{name}`; the engine does not see it"),
        )
        .help(help);
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{expect, expect_fix, expect_in};
    use crate::source::Safety::Safe;

    #[test]
    fn a_helper_of_a_callback_reads_the_snapshot_too() {
        let script = "local function f() print(curBeat) end function onUpdate() f() end";
        expect_fix("scripts/a.lscript", Safe, script, &script.replace("curBeat", "game.curBeat"));
    }

    #[test]
    fn bpm_is_stale_only_if_the_tempo_may_change() {
        let script = "function onBeatHit() print(bpm) end";
        let chart = |section| {
            format!(
                r#"{{"song":{{"song":"a","bpm":100,"speed":1,"notes":[{{"sectionNotes":[]{section}}}]}}}}"#
            )
        };
        expect_in(&[("data/a/a.lscript", script), ("data/a/a.json", &chart(""))]);
        let marked = format!("{script} -- expect: stale-snapshot");
        expect_in(&[
            ("data/a/a.lscript", &marked),
            ("data/a/a.json", &chart(r#","changeBPM":true,"bpm":150"#)),
        ]);
    }

    #[test]
    fn copies_and_assignments_do_not_reach_the_engine() {
        expect(
            "scripts/a.lua",
            "
            local beat, first = curBeat, curStep
            function onBeatHit()
                debugPrint(beat % 2) -- expect: stale-snapshot copied once
                debugPrint(curStep - first)
                health = 2 -- expect: stale-snapshot setProperty('health'
            end
        ",
        );
    }
}
