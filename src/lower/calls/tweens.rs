//! Tweens and timers. The engine runs them, through the Haxe in `runtime/helpers`.

use super::lua_only;
use crate::analysis::{Constant, Namespace, PsychCall, Types};
use crate::catalog::Meaning;
use crate::lower::build::Form::{LuaOnly, Special, Template};
use crate::lower::build::{Builder, Family, Lowering};
use crate::lower::ir::Expr;
use crate::lower::reason::LowerResult;
use crate::lower::template;
use crate::source::ast::{ExprKind, TableKey};

const START_TWEEN: &str = "startTween";

pub const FORMS: Family = &[
    (
        "doTweenX doTweenY doTweenAngle doTweenAlpha doTweenZoom",
        Special(|b, call| {
            let is_default = |name: &str| matches!(name, "DefaultCamZoom" | "DefaultCamHUDZoom");
            match b.patterns(call, 1).iter().any(|it| it.exact().is_some_and(is_default)) {
                true => lua_only(call, "of a default zoom is a tween of a number"),
                false => of_field(b, call, "tween($1, $2<maybe>, $a, $4<value>, $5?)"),
            }
        }),
    ),
    (
        "noteTweenX noteTweenY noteTweenAngle noteTweenAlpha noteTweenDirection",
        Special(|b, call| of_field(b, call, "tween($1, $2, $a, $4<value>, $5?)")),
    ),
    (
        "doTweenColor",
        Special(|b, call| on_tag(b, call, "tweenColor($1, $2<maybe>, $3, $4<value>, $5?)", &[])),
    ),
    ("cancelTween", Special(|b, call| on_tag(b, call, "stopTween($1)", &[]))),
    ("runTimer", Template("startTimer($1, $2?, $3?)")),
    ("cancelTimer", Template("stopTimer($1)")),
    (START_TWEEN, Special(start_tween)),
    ("doTweenNum", LuaOnly("fails in a .lua too")),
    (
        "doTweenScale strumTweenX strumTweenAlpha doTweenFloatArray",
        LuaOnly("moves several fields from inside the engine's tween"),
    ),
];

fn of_field<'a>(
    b: &mut Builder<'a>,
    call: &PsychCall<'a>,
    template: &'static str,
) -> LowerResult<Lowering> {
    let field = call.function.name.rsplit("Tween").next().unwrap_or_default().to_lowercase();
    let values = Expr::Table(vec![(Some(field), b.filled(call, "$3<value>", &[])?)]);
    on_tag(b, call, template, &[values])
}

/// Each of these functions first stops both kinds of tween: that of `startTween`, and the others.
fn on_tag<'a>(
    b: &mut Builder<'a>,
    call: &PsychCall<'a>,
    template: &'static str,
    given: &[Expr],
) -> LowerResult<Lowering> {
    let (tags, is_free) = (b.patterns(call, 0), call.function.name == START_TWEEN);
    let meets_other_kind = b.script.everyone().any(|it| {
        tags.iter().flat_map(|tag| it.summary.matching(tag)).any(|made| {
            let starter = it
                .psych_argument(made.expr)
                .filter(|(call, _)| call.arg(Meaning::NewTween).is_some());
            made.namespace == Namespace::Tween
                && starter.is_some_and(|(call, _)| (call.function.name == START_TWEEN) != is_free)
        })
    });
    let stop = match (meets_other_kind, is_free) {
        (false, _) => "",
        (true, true) => "stopTween($1)",
        (true, false) => "stopFreeTween($1)",
    };
    let stmts = [template::statements(stop), template::statements(template)].concat();
    b.fill(call, stmts, &Expr::NIL, given).map(Lowering::of)
}

fn start_tween<'a>(b: &mut Builder<'a>, call: &PsychCall<'a>) -> LowerResult<Lowering> {
    let Some(ExprKind::Table(options)) = call.args.get(4).map(|&it| &b.ast[it].kind) else {
        return lua_only(call, "has a form only if its options are written out in the call");
    };
    let mut has_handlers = false;
    for option in options {
        let TableKey::Name(name) = option.key else {
            return lua_only(call, "has a form only with plain names for its options");
        };
        if b.ast.text(name).starts_with("on") {
            let Some(Constant::String(handler)) = b.literal(option.value) else {
                return lua_only(call, "calls a function whose name is only known while playing");
            };
            b.relay(&handler);
            has_handlers = true;
        }
    }
    if b.analysis.types(call.args[2]) != Types::TABLE && b.analysis.table_of(call.args[2]).is_none()
    {
        return lua_only(call, "may be given no values");
    }
    let template = match has_handlers {
        true => "tweenWithHandlers($1, $2<maybe>, $3<raw>, $4<value>, $5<raw>, $2<text>)",
        false => "tweenFreely($1, $2<maybe>, $3<raw>, $4<value>, $5<raw>)",
    };
    on_tag(b, call, template, &[])
}
