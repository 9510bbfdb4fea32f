use crate::analysis::{Access, Act, Namespace, Pattern, PsychCall, Root, Step, Usage};
use crate::catalog::Meaning;
use crate::check::context::{Context, Findings};
use crate::source::ast::{BinaryOp, ExprId, ExprKind};

rule! {
    /// A tween that goes where the value already is.
    ///
    /// A tween's value is a destination, not a distance. Alpha starts at 1, which is fully visible.
    /// This is reported only when nothing else in the mod changes the field.
    ///
    /// ```lua
    /// doTweenX('step', 'dad', 50, 0.5, 'linear')                          -- moves once
    /// doTweenX('step', 'dad', getProperty('dad.x') + 50, 0.5, 'linear')   -- moves each time
    /// ```
    "idle-tween": Warning
}

/// The song's objects that the engine itself never moves, turns or fades.
const STILL: [&str; 12] = [
    "dad",
    "boyfriend",
    "gf",
    "dadGroup",
    "boyfriendGroup",
    "gfGroup",
    "healthBar",
    "healthBarBG",
    "scoreTxt",
    "camGame",
    "camHUD",
    "camOther",
];
const REPEATED: [&str; 5] =
    ["onBeatHit", "onStepHit", "onSectionHit", "goodNoteHit", "opponentNoteHit"];

fn check(cx: &Context, out: &mut Findings) {
    for call in cx.psych_calls.iter().filter(|_| cx.is_lua() && cx.in_a_mod()) {
        check_tween(cx, out, call);
    }
}

fn check_tween(cx: &Context, out: &mut Findings, call: &PsychCall) -> Option<()> {
    let field = match call.function.name {
        "doTweenX" => "x",
        "doTweenY" => "y",
        "doTweenAngle" => "angle",
        "doTweenAlpha" => "alpha",
        _ => return None,
    };
    let &[tag, object, arg, ..] = call.args else { return None };
    let (object, value) = (cx.ast.string(object)?, cx.constant_number(arg)?);
    let maker = sole_maker(cx, object);
    let start = match field {
        _ if maker.is_none() && !STILL.contains(&object) => return None,
        "alpha" => Some(1.0),
        "angle" => Some(0.0),
        _ => maker.and_then(|maker| {
            let at = maker.params().iter().position(|param| param.name == field)?;
            cx.constant_number(*maker.args.get(at)?)
        }),
    };
    let is_there = start == Some(value);
    let is_repeated = field != "alpha" && value != 0.0 && repeats(cx, call.expr);
    if !(is_there || is_repeated) || is_awaited(cx, tag) || may_change(cx, call, (object, field)) {
        return None;
    }
    let (path, code) = (format!("{object}.{field}"), cx.show(arg));
    let (when, help) = match field {
        _ if !is_there => (
            "from the second call on, ",
            format!(
                "the value is a destination, not a distance; write `getProperty('{path}') + {code}`"
            ),
        ),
        "alpha" => ("", "0 is invisible; to fade in, set the alpha to 0 first".to_owned()),
        _ => ("", "the value is a destination; give one that differs from the start".to_owned()),
    };
    out.add(
        cx.span(arg),
        format!("{when}`{path}` is {code} already, so this tween changes nothing"),
    )
    .help(help);
    Some(())
}

/// The one call that makes the sprite or text, if it runs only while the song loads.
fn sole_maker<'c, 'a>(cx: &'c Context<'a>, tag: &str) -> Option<&'c PsychCall<'a>> {
    let name = Pattern::exactly(tag);
    let mut makers =
        cx.summary.matching(&name).filter(|it| it.act == Act::Make && it.namespace.holds_objects());
    let (Some(made), None) = (makers.next(), makers.next()) else { return None };
    let (call, _) = cx.psych_argument(made.expr)?;
    (made.namespace <= Namespace::Text && cx.runs_only_during_creation(call.expr)).then_some(call)
}

/// Whether it runs again and again: on every beat or note, or on every so many.
fn repeats(cx: &Context, call: ExprId) -> bool {
    let is_remainder =
        |part: ExprId| matches!(cx.ast[part].kind, ExprKind::Binary { op: BinaryOp::Modulo, .. });
    cx.graph.callback(cx.ast.func_of(call)).is_some_and(|it| REPEATED.contains(&it.name))
        && cx.conditions(call).into_iter().all(|it| cx.ast.descendants(it).any(is_remainder))
}

/// A tween that changes nothing still serves as a timer.
fn is_awaited(cx: &Context, tag: ExprId) -> bool {
    let tags = cx.patterns(tag);
    tags.iter().any(|tag| cx.in_mod(tag, |mention| mention.act == Act::Listen).is_some())
}

fn may_change(cx: &Context, tween: &PsychCall, (object, field): (&str, &str)) -> bool {
    let reaches = |access: &Access| match &access.root {
        Root::Tag(tag) => tag.matches(object),
        Root::Game => access.steps.first().and_then(Step::name).is_none_or(|first| {
            first.trim_end_matches("Group") == object.trim_end_matches("Group")
        }),
        Root::Class => false,
        Root::Value(_) => true,
    };
    let changes = |access: &Access| match (access.usage, cx.psych_call(access.expr)) {
        (Usage::Read, _) => false,
        (Usage::Write(_), _) => {
            let last = access.steps.last().and_then(Step::name);
            last.is_none_or(|last| last == field || last == "color")
        }
        (Usage::Object(_), Some(call)) => match call.function.name {
            "doTweenX" | "doTweenY" | "doTweenAngle" | "doTweenAlpha" => {
                call.function.name == tween.function.name
            }
            "screenCenter" => field.len() == 1,
            _ => call.arg(Meaning::NewTween).is_some() || call.function.origin != "psych",
        },
        _ => true,
    };
    let mut own = cx.accesses.iter().filter(|access| access.expr != tween.expr);
    let mut others = cx.script.scripts_with_word(object).filter(|&other| other != cx.script);
    own.any(|access| reaches(access) && changes(access))
        || cx.has_haxe()
        || cx.is_quoted_loosely(object)
        || cx.names(Namespace::Event, Act::Use).next().is_some()
        || others.any(|other| cx.script.can_meet(other))
        || cx.script.index.other_languages().uses_member(object)
        || cx.script.index.charts().events_name(object)
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{expect, expect_in};

    #[test]
    fn a_tween_to_the_starting_value_is_idle_unless_something_changes_it() {
        let script = "function onCreate() makeLuaSprite('a', '', 10, 20) addLuaSprite('a') end
            function onSongStart()
                doTweenX('x', 'a', 10, 1) -- expect: idle-tween `a.x` is 10 already
                doTweenY('y', 'a', 10, 1)
                setProperty('a.alpha', 0)
                doTweenAlpha('in', 'a', 1, 1)
                doTweenAngle('wait', 'dad', 0, 1)
            end
            function onTweenCompleted(tag) if tag == 'wait' then addHealth(1) end end";
        expect("scripts/a.lua", script);
        let show = "function onSongStart() doTweenAlpha('in', 'camHUD', 1, 1) end";
        expect("scripts/a.lua", &format!("{show} -- expect: idle-tween 0 is invisible"));
        expect_in(&[("scripts/a.lua", show), ("scripts/b.lua", "setProperty('camHUD.alpha', 0)")]);
    }

    #[test]
    fn a_repeated_tween_needs_a_way_back() {
        expect(
            "scripts/a.lua",
            "function onBeatHit()
                doTweenY('a', 'gf', 5, 1) -- expect: idle-tween second call
                if curBeat == 4 then doTweenX('b', 'gf', 5, 1) end
                if curBeat % 2 == 0 then doTweenX('c', 'dad', 5, 1) else doTweenX('c', 'dad', 9, 1) end
            end",
        );
    }
}
