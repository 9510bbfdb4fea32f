use crate::check::context::{Context, Findings};
use crate::source::ast::{ExprId, ExprKind, FuncId};

rule! {
    /// A dialogue or a video that starts again each time it ends.
    ///
    /// When it ends, the engine calls `onStartCountdown` or `onEndSong` once more. Return
    /// `Function_Stop` only the first time.
    ///
    /// ```lua
    /// local shown = false
    /// function onEndSong()
    ///     if not shown then
    ///         shown = true
    ///         startDialogue('ending')
    ///         return Function_Stop
    ///     end
    /// end
    /// ```
    "endless-stop": Warning
}

fn check(cx: &Context, out: &mut Findings) {
    for call in cx.psych_calls.iter().filter(|_| cx.is_lua()) {
        let what = match (call.function.name, call.args.len()) {
            ("startDialogue", _) => "dialogue",
            ("startVideo", 1) => "video",
            _ => continue,
        };
        let func = cx.ast.func_of(call.expr);
        let Some(name @ ("onEndSong" | "onStartCountdown")) =
            cx.graph.callback(func).map(|callback| callback.name)
        else {
            continue;
        };
        let is_sure = |expr: ExprId| !cx.is_guarded_by(expr, |part| may_change(cx, part));
        let mut returned = cx.graph.returns(func).iter().flatten().copied();
        let stop = returned.find(|&it| {
            cx.scopes.outside_name(it) == Some("Function_Stop") && it > call.expr && is_sure(it)
        });
        if let Some(stop) =
            stop.filter(|_| is_sure(call.expr) && cx.scopes.global("close").is_none())
        {
            let message = format!(
                "`{name}` is called again when the {what} ends and blocks each time, so the {what} repeats for ever"
            );
            out.add(cx.span(stop), message)
                .help("keep a flag, set it here, and return `Function_Stop` only once");
        }
    }
}

/// Whether this part of a condition can be different at the second call.
fn may_change(cx: &Context, part: ExprId) -> bool {
    match cx.ast[part].kind {
        ExprKind::Call { .. } | ExprKind::Field { .. } | ExprKind::Index { .. } => true,
        _ => cx.scopes.variable_of(part).is_some_and(|variable| {
            variable.name == "seenCutscene"
                || variable.writes.iter().any(|it| cx.ast.func_of(it.target) != FuncId::MAIN)
        }),
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::expect;

    #[test]
    fn the_flag_must_be_set() {
        let script = "local shown = false
            function onStartCountdown()
                if isStoryMode and not shown then @ startDialogue('a') return Function_Stop end";
        expect("data/a/a.lua", &(script.replace('@', "") + " -- expect: endless-stop\nend"));
        expect("data/a/a.lua", &(script.replace('@', "shown = true") + " end"));
    }
}
