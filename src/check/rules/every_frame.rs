use crate::analysis::{Act, Constant, Namespace};
use crate::catalog::Meaning;
use crate::check::context::{Context, Findings};
use crate::source::ast::{ExprId, ExprKind};

rule! {
    /// An animation or a timer that `onUpdate` starts again on every frame.
    ///
    /// A forced animation goes back to its first picture each time, and a timer starts counting
    /// anew, so neither gets anywhere. Start it once, where its condition becomes true.
    "every-frame": Warning
}

/// Seconds. A shorter timer can end within one frame.
const SLOW_FRAME: f64 = 0.05;

fn check(cx: &Context, out: &mut Findings) {
    for call in cx.psych_calls.iter().filter(|_| cx.is_lua()) {
        let is_fixed = |arg: ExprId| cx.constant(arg).is_some();
        let (message, help) = match (call.function.name, call.args) {
            (_, &[_, name, forced, ..])
                if call.arg(Meaning::Animation) == Some(name)
                    && call.args.iter().all(|&arg| is_fixed(arg))
                    && !is_added_anew(cx, name)
                    && cx.constant(forced) == Some(Constant::Bool(true)) =>
            {
                (
                    "this forced animation restarts on every frame, so it stays on its first picture",
                    "play it once, or pass `false` so that it goes on",
                )
            }
            ("runTimer", &[tag, time, ..])
                if is_fixed(tag) && cx.constant_number(time).is_some_and(|it| it > SLOW_FRAME) =>
            {
                (
                    "this timer restarts on every frame, so it cannot end while this line runs",
                    "start it once, outside `onUpdate` or behind a flag that you then change",
                )
            }
            _ => continue,
        };
        if runs_on_every_frame(cx, call.expr) {
            out.add(cx.span(call.callee), message).help(help);
        }
    }
}

/// A sprite that mirrors another gets a new one-frame animation each time.
fn is_added_anew(cx: &Context, name: ExprId) -> bool {
    let mut added = cx.summary.all(Namespace::Animation, Act::Make);
    added.any(|made| cx.ast.func_of(made.expr) == cx.ast.func_of(name))
}

/// Its conditions, if any, are flags that the frame's own code does not change.
fn runs_on_every_frame(cx: &Context, call: ExprId) -> bool {
    let is_update = |name: &str| matches!(name, "onUpdate" | "onUpdatePost");
    let in_update = |expr: ExprId| cx.entries(expr).callbacks().any(|it| is_update(it.name));
    let may_pass_soon = |part: ExprId| match cx.ast[part].kind {
        ExprKind::Call { .. } | ExprKind::Field { .. } | ExprKind::Index { .. } => true,
        _ => cx.scopes.variable_of(part).is_some_and(|variable| {
            matches!(variable.name, "curStep" | "curBeat" | "curDecStep" | "curDecBeat" | "elapsed")
                || variable.writes.iter().any(|write| in_update(write.target))
        }),
    };
    cx.graph.callback(cx.ast.func_of(call)).is_some_and(|it| is_update(it.name))
        && !cx.is_guarded_by(call, may_pass_soon)
}

#[cfg(test)]
mod tests {
    use crate::check::testing::expect;

    #[test]
    fn a_flag_that_the_frame_changes_starts_it_once() {
        expect(
            "scripts/a.lua",
            "local waiting = true
            function onUpdate()
                runTimer('a', 1) -- expect: every-frame timer
                playAnim('dad', 'idle', false)
                if waiting then waiting = false playAnim('dad', 'idle', true) runTimer('b', 1) end
                if keyJustPressed('left') then playAnim('dad', 'idle', true) end
            end",
        );
    }
}
