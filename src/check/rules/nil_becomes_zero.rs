use crate::analysis::{Assigned, Form, PsychCall, Ty, Types, Usage, VarKind};
use crate::catalog::Meaning;
use crate::check::context::{Context, Findings};
use crate::source::ast::{BinaryOp, ExprId, ExprKind};
use crate::source::{Edit, Safety};

rule! {
    /// A `nil` that reaches the engine as 0 and changes the result, or a Psych function's result
    /// that is tested against `nil`.
    ///
    /// Assigning `nil` to a text, a map entry or an array element stores 0. A Psych function takes
    /// a `nil` argument as 0 and does not use its default. When it has no result it gives 0 and not
    /// `nil`, and Lua counts 0 as true. `getDataFromSave` gives 0 for a missing field, and not its
    /// default.
    ///
    /// ```lua
    /// if getVar('visits') == nil then   -- never true
    /// if getVar('visits') == 0 then     -- not set yet
    /// ```
    "nil-becomes-zero": Error | Warning
}

fn check(cx: &Context, out: &mut Findings) {
    for access in cx.accesses.iter().filter(|access| cx.is_lua() || access.form != Form::Path) {
        let (Usage::Write(value), Some(last)) = (access.usage, access.steps.last()) else {
            continue;
        };
        let Some(value) = value.expr().filter(|&value| cx.types(value) == Types::NIL) else {
            continue;
        };
        let (effect, help) = match (last.owner, last.ty) {
            (Ty::Map(_), _) => (
                "the key stays, and 0 is true in Lua",
                "store `false`; to delete the key, call `Reflect.field(map, 'remove')(key)`",
            ),
            (Ty::Array(_), _) => ("the element stays", "remove it with `splice` or `remove`"),
            (_, Ty::String) => ("the text becomes \"0\"", "write `''`"),
            _ if last.name() == Some("blend") => {
                ("the blend mode becomes \"add\"", "the normal mode is 10")
            }
            _ => continue,
        };
        out.warn(cx.span(value), format!("`nil` is stored as 0, so {effect}")).help(help);
    }
    if cx.is_lua() {
        cx.psych_calls.iter().for_each(|call| check_arguments(cx, out, call));
        cx.ast.exprs().for_each(|expr| check_test(cx, out, expr));
    }
}

fn check_arguments(cx: &Context, out: &mut Findings, call: &PsychCall) {
    let function = call.function;
    match (function.name, call.args) {
        ("getDataFromSave", &[_, _, default])
            if cx.types(default) != Types::NIL && cx.constant_number(default) != Some(0.0) =>
        {
            out.warn(
                cx.span(default),
                "on Parker a field that is not in the save yet gives 0, and not this default",
            )
            .help("compare the result with 0, and use the default then");
        }
        ("runTimer", &[_, time, ref rest @ ..]) if has_no_value_yet(cx, time) => {
            let freezes = rest.first().is_some_and(|&it| cx.constant_number(it) == Some(0.0));
            let effect =
                if freezes { "repeats without end and freezes the game" } else { "ends at once" };
            let name = cx.show(time);
            out.error_if(
                freezes,
                cx.span(time),
                format!("`{name}` is still nil here, so this timer takes 0 seconds and {effect}"),
            )
            .help(format!("give `{name}` its first value where it is declared"));
        }
        _ => {}
    }
    for (index, (param, &arg)) in call.params().iter().zip(call.args).enumerate() {
        if !matches!(cx.ast[arg].kind, ExprKind::Nil) {
            continue;
        }
        let meaning = call.meanings.get(index).copied().unwrap_or(Meaning::Plain);
        let meant = match param.default {
            Some(default)
                if default == "true"
                    || default.parse::<f64>().is_ok_and(|number| number != 0.0) =>
            {
                default
            }
            _ if meaning == Meaning::SoundTag
                && (function.name.contains("Fade") || function.name.contains("Volume")) =>
            {
                "''"
            }
            _ if function.name == "triggerEvent"
                && cx.known_string(call.args[0]) == Some("Camera Follow Pos") =>
            {
                "''"
            }
            _ if param.name == "text"
                && (function.name != "makeLuaText"
                    || cx.scopes.global("setTextString").is_none()) =>
            {
                "''"
            }
            _ if function.name == "setVar" && index == 1 => "false",
            _ => continue,
        };
        let safety = if meant == "false" { Safety::Unsafe } else { Safety::Safe };
        out.warn(
            cx.span(arg),
            format!(
                "`{}` takes `nil` as 0, and not as an argument that is left out",
                function.name
            ),
        )
        .help(format!("write `{meant}`"))
        .fix(
            safety,
            format!("`nil` becomes `{meant}`, which is what it means in Psych"),
            vec![Edit::replace(cx.span(arg), meant)],
        );
    }
}

/// A local that is read while the song is built, and gets a value only once it plays.
fn has_no_value_yet(cx: &Context, read: ExprId) -> bool {
    let is_in_play = |target: ExprId| {
        let callback = cx.graph.callback(cx.ast.func_of(target));
        callback.is_some_and(|it| {
            it.name.ends_with("Hit") || it.name.starts_with("onUpdate") || it.name == "onSongStart"
        }) && cx.graph.callers(cx.ast.func_of(target)).is_empty()
    };
    cx.runs_only_during_creation(read)
        && cx.conditions(read).is_empty()
        && cx.scopes.variable_of(read).is_some_and(|variable| {
            variable.kind == VarKind::Local
                && variable
                    .writes
                    .iter()
                    .all(|it| it.value == Assigned::Nil || is_in_play(it.target))
        })
}

fn check_test(cx: &Context, out: &mut Findings, test: ExprId) {
    let ExprKind::Binary { op, left, right } = cx.ast[test].kind else { return };
    let is_nil = |side: ExprId| matches!(cx.ast[side].kind, ExprKind::Nil);
    let value = match op {
        BinaryOp::Equal | BinaryOp::NotEqual if is_nil(left) => right,
        BinaryOp::Equal | BinaryOp::NotEqual if is_nil(right) => left,
        BinaryOp::Or
            if !cx.is_tested(test)
                && !cx.types(right).is(Types::BOOLEAN)
                && cx.constant_number(right) != Some(0.0) =>
        {
            left
        }
        _ => return,
    };
    let Some(call) =
        cx.psych_call(cx.origin(value)).filter(|_| !cx.types(value).may_be(Types::NIL))
    else {
        return;
    };
    let name = call.function.name;
    let is_sure = cx
        .accesses_of(call.expr)
        .iter()
        .any(|access| !access.parent_may_be_nil() && access.ty().is_number());
    if name == "require"
        || !matches!(call.function.returns, "Dynamic" | "String")
        || is_sure
        || (op == BinaryOp::Or && !matches!(name, "getVar" | "getDataFromSave"))
        || is_also_tested_for_zero(cx, test, value)
    {
        return;
    }
    let effect = match op {
        BinaryOp::Or => "the value after `or` is never used",
        BinaryOp::Equal => "this is always false",
        _ => "this is always true",
    };
    out.warn(
        cx.span(test),
        format!("on Parker `{name}` gives 0 for a missing value and never nil, so {effect}"),
    )
    .help("compare with 0; for a tag, ask `luaSpriteExists` or `luaTextExists`");
}

fn is_also_tested_for_zero(cx: &Context, test: ExprId, value: ExprId) -> bool {
    let whole = cx.ast.ancestors(test).last().unwrap_or(test);
    let is_zero = |other: ExprId| cx.constant_number(other) == Some(0.0);
    cx.ast.descendants(whole).any(|part| {
        cx.ast.code(part) == cx.ast.code(value) && cx.compared_with(part).is_some_and(is_zero)
    })
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{expect, expect_fix};
    use crate::source::Safety::Safe;

    #[test]
    fn results_are_never_nil() {
        expect(
            "data/a/a.lua",
            "
            local best = getVar('best')
            debugPrint(best ~= nil) -- expect: nil-becomes-zero always true
            debugPrint(best == nil or best == 0, getVar('best') or 0)
            debugPrint(getVar('best') or 10) -- expect: nil-becomes-zero never used
        ",
        );
        expect("data/a/a.lscript", "global.best = nil -- expect: nil-becomes-zero key stays");
    }

    #[test]
    fn a_nil_argument_becomes_its_default() {
        expect_fix(
            "data/a/a.lua",
            Safe,
            "soundFadeOut(nil, 1) runTimer('a', 1, nil)",
            "soundFadeOut('', 1) runTimer('a', 1, 1)",
        );
    }
}
