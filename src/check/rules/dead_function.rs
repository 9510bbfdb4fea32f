use crate::analysis::HandedFunction;
use crate::check::context::{Context, Findings};
use crate::source::Span;
use crate::source::ast::ExprKind;

rule! {
    /// A function that is handed to the engine, which never calls it.
    ///
    /// The engine cannot run a Lua function that you pass to it, and shows no error. So
    /// `onComplete`, timer callbacks, `forEach` and `setGlobalFunc` do nothing, and a tween with an
    /// `ease` stands still and then jumps to its end.
    ///
    /// Run `lscriptc migrate` on the `.lscript`. It leaves each function where it stands, and adds
    /// the few lines of Haxe through which the engine can call it:
    /// `withCallbacks(FlxTimer:new()):start(1, function() print('done') end)`.
    /// In a `.lua`, use `doTweenX` and `runTimer` with `onTweenCompleted` and `onTimerCompleted`.
    "dead-function": Error
}

fn check(cx: &Context, out: &mut Findings) {
    let takes_function = |name| matches!(name, "stepEvent" | "debugPrint");
    let calls = cx.psych_calls.iter().filter(|it| cx.is_lua() && !takes_function(it.function.name));
    let to_psych = calls.flat_map(|call| {
        call.args.iter().flat_map(|&arg| {
            cx.handed_in(arg, call.function.name, call.callee, false)
                .into_iter()
                .map(|it| HandedFunction { receiver: call.function.name, ..it })
        })
    });
    for handed in cx.handed_functions().into_iter().chain(to_psych) {
        let span = match cx.ast[handed.value].kind {
            ExprKind::Function(func) if !handed.is_ease => {
                cx.span(handed.value).start()..cx.ast[func].param_list.end()
            }
            _ => cx.span(handed.value).range(),
        };
        let message = match handed.is_ease {
            true => {
                "an `ease` cannot cross the bridge: the tween stands still and jumps to its end on the last frame"
            }
            false => {
                "the engine never calls a function that a script hands it, so this one never runs"
            }
        };
        out.add(Span::new(span.start, span.end), message).help(help(cx, handed));
    }
}

fn help(cx: &Context, handed: HandedFunction) -> &'static str {
    match handed.receiver {
        _ if !cx.is_lua() && !cx.is_state() => {
            "run `lscriptc migrate` on this file: it makes this work where it stands"
        }
        "ease" if handed.is_ease => {
            "leave it out for a linear tween, or work the value out in `onUpdate` with `FlxEase.quadOut(progress)`"
        }
        "onComplete" | "onUpdate" | "onStart" | "num" => {
            "keep the tween, and poll `tween.finished` or `tween.value` in `onUpdate`"
        }
        "start" => "add up `elapsed` in `onUpdate`, or poll the timer's `elapsedLoops`",
        "startTween" => "give the name of a global function, as a string",
        "setVar" => {
            "scripts can share data, but not functions; `callOnLuas` calls a `.lua` script's function by name"
        }
        receiver if receiver.starts_with("forEach") => "write `for i = 1, #group.members do`",
        _ => "do this work in a callback such as `onUpdate`",
    }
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
            local options = { onComplete = done } -- expect: dead-function migrate
            FlxTween.tween(game.dad, { x = 1 }, 1, options)
            game.notes:forEachAlive(done) -- expect: dead-function migrate
            game.dad.animation.finishCallback = done -- expect: dead-function
            setGlobalFunc('done', done) -- expect: dead-function migrate
            pcall(done)
        ",
        );
    }
}
