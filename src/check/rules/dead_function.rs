use crate::analysis::{Form, Ty, Types, Usage};
use crate::check::context::{Context, Findings};
use crate::source::Span;
use crate::source::ast::{ExprId, ExprKind, TableKey};

rule! {
    /// A function that is handed to the engine, which never calls it.
    ///
    /// The bridge turns a Lua function into an object that Haxe cannot run, and reports nothing.
    /// So `onComplete`, timer callbacks, `forEach` and `setGlobalFunc` do nothing, and a tween
    /// with an `ease` stands still and then jumps to its end.
    ///
    /// Poll `tween.finished` or count `elapsed` in `onUpdate`, and call an ease yourself:
    /// `FlxEase.quadOut(progress)` works.
    "dead-function": Error
}

/// Classes whose methods only look at a value.
const INSPECTORS: [&str; 3] = ["Std", "Reflect", "Type"];

fn check(cx: &Context, out: &mut Findings) {
    for access in &cx.accesses {
        let Some(last) = access.steps.last() else { continue };
        match access.usage {
            Usage::Call(call)
                if access.form != Form::Path
                    && last.member.is_some_and(|member| !INSPECTORS.contains(&member.owner)) =>
            {
                let method = last.name().unwrap_or_default();
                cx.ast.args(call).iter().for_each(|&arg| check_argument(cx, out, arg, method));
            }
            Usage::Write(value) if last.name() == Some("ease") && last.ty == Ty::Callback => {
                report_ease(out, value.expr().map_or(last.span, |value| cx.span(value)));
            }
            // A `.lua` proxy keeps a field that the object lacks on the Lua side, where it works.
            Usage::Write(value) if last.member.is_some() || matches!(last.owner, Ty::Map(_)) => {
                value
                    .expr()
                    .into_iter()
                    .for_each(|value| check_value(cx, out, value, last.name().unwrap_or_default()));
            }
            _ => {}
        }
    }
    for name in ["setGlobalFunc", "createGlobalCallback"] {
        let reads = cx.scopes.global(name).into_iter().flat_map(|global| &global.reads);
        let calls = reads
            .filter(|&&read| cx.injected(read).is_some())
            .filter_map(|&read| cx.ast.call_of(read));
        calls.flat_map(|call| cx.ast.args(call)).for_each(|&arg| check_value(cx, out, arg, name));
    }
    for call in cx
        .psych_calls
        .iter()
        .filter(|call| cx.is_lua() && !matches!(call.function.name, "stepEvent" | "debugPrint"))
    {
        for &arg in call.args {
            check_value(cx, out, arg, call.function.name);
            options(cx, arg).for_each(|(_, value)| check_value(cx, out, value, call.function.name));
        }
    }
}

/// The named fields of a table that is written out.
fn options<'a>(cx: &Context<'a>, arg: ExprId) -> impl Iterator<Item = (&'a str, ExprId)> + use<'a> {
    let ast = cx.ast;
    let table = if cx.types(arg).is(Types::TABLE) { cx.table_of(arg) } else { None };
    table.into_iter().flatten().filter_map(move |field| match field.key {
        TableKey::Name(name) => Some((ast.text(name), field.value)),
        _ => None,
    })
}

fn check_argument(cx: &Context, out: &mut Findings, arg: ExprId, method: &str) {
    check_value(cx, out, arg, method);
    let is_tween =
        cx.ast[arg].parent.is_some_and(|call| cx.engine_type(call).is_a("flixel.tweens.FlxTween"));
    for (name, value) in options(cx, arg) {
        if name == "ease" && is_tween && !matches!(cx.ast[value].kind, ExprKind::Nil) {
            report_ease(out, cx.span(value));
        } else {
            check_value(cx, out, value, name);
        }
    }
}

fn report_ease(out: &mut Findings, span: Span) {
    out.add(span, "an `ease` cannot cross the bridge: the tween stands still and jumps to its end on the last frame")
        .help("leave it out for a linear tween, or work the value out in `onUpdate` with `FlxEase.quadOut(progress)`");
}

fn check_value(cx: &Context, out: &mut Findings, value: ExprId, receiver: &str) {
    if !cx.types(value).is(Types::FUNCTION) {
        return;
    }
    let help = match receiver {
        "onComplete" | "onUpdate" | "onStart" | "num" => {
            "keep the tween, and poll `tween.finished` or `tween.value` in `onUpdate`"
        }
        "start" => "add up `elapsed` in `onUpdate`, or poll the timer's `elapsedLoops`",
        "startTween" => "give the name of a global function, as a string",
        "setGlobalFunc" | "createGlobalCallback" | "setVar" => {
            "scripts can share data, but not functions; `callOnLuas` calls a `.lua` script's function by name"
        }
        _ if receiver.starts_with("forEach") => "write `for i = 1, #group.members do`",
        _ => "do this work in a callback such as `onUpdate`",
    };
    let span = match cx.ast[value].kind {
        ExprKind::Function(func) => {
            Span::new(cx.span(value).start(), cx.ast[func].param_list.end())
        }
        _ => cx.span(value),
    };
    out.add(
        span,
        "the engine never calls a function that a script hands it, so this one never runs",
    )
    .help(help);
}

#[cfg(test)]
mod tests {
    use crate::check::testing::expect;

    #[test]
    fn functions_are_followed_through_variables() {
        expect(
            "data/a/a.lscript",
            "
            local function done() end
            local options = { onComplete = done } -- expect: dead-function poll
            FlxTween.tween(game.dad, { x = 1 }, 1, options)
            game.notes:forEachAlive(done) -- expect: dead-function members
            game.dad.animation.finishCallback = done -- expect: dead-function
            setGlobalFunc('done', done) -- expect: dead-function share data
            pcall(done)
        ",
        );
    }
}
