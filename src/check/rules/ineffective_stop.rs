use crate::catalog::{self, Reach};
use crate::check::context::{Context, Findings};
use crate::check::suggest::alternatives;

rule! {
    /// `Function_Stop` or `Function_Halt` where it blocks nothing.
    ///
    /// In a song, either dialect can block `onPause` and `onGameOver`, and a `.lua` also
    /// `onStartCountdown` and `onEndSong`. `onRecalculateRating` is blocked only when a
    /// `.lua` and a `.lscript` both return `Function_Stop`. `Function_Halt` never does anything.
    "ineffective-stop": Warning
}

fn check(cx: &Context, out: &mut Findings) {
    let list =
        format!("stops.{}{}", if cx.is_state() { "state." } else { "" }, cx.dialect.extension());
    for (definition, callback) in
        cx.callbacks().filter(|(definition, _)| definition.variable.reads.is_empty())
    {
        let name = callback.name;
        if !matches!(callback.reaches(cx.dialect), Reach::Yes | Reach::StateOnly) {
            continue;
        }
        let needs_both = catalog::words("stops.together").contains(&name);
        for value in
            cx.graph.returns(definition.func).iter().flatten().flat_map(|&value| cx.origins(value))
        {
            match cx.scopes.outside_name(value) {
                Some("Function_Halt") => {
                    out.add(cx.span(value), "`Function_Halt` blocks nothing").help(format!(
                        "`Function_Stop` works in {}",
                        alternatives(catalog::words(&list).iter().copied())
                    ));
                }
                Some("Function_Stop") if needs_both && !is_stopped_by_other_dialect(cx, name) => {
                    out.add(cx.span(value), format!("Parker ignores `Function_Stop` in `{name}` unless a `.lua` and a `.lscript` both return it"))
                        .help(format!("add a `.{}` whose `{name}` returns `Function_Stop` in the same case", if cx.is_lua() { "lscript" } else { "lua" }));
                }
                Some("Function_Stop")
                    if !needs_both && !catalog::words(&list).contains(&name) && !cx.is_module() =>
                {
                    out.add(cx.span(value), format!("`Function_Stop` blocks nothing in `{name}`"))
                        .help(format!("here it works only in {}; to leave the function, a plain `return` is enough", alternatives(catalog::words(&list).iter().copied())));
                }
                _ => {}
            }
        }
    }
}

/// HScript and Python files count with the `.lscript`s.
fn is_stopped_by_other_dialect(cx: &Context, callback: &str) -> bool {
    let others =
        cx.script.scripts_with_word(callback).filter(|it| it.script().dialect != cx.dialect);
    let mut scopes = others.map(|other| &other.analysis().scopes);
    scopes.any(|scopes| scopes.defines(callback) && scopes.global("Function_Stop").is_some())
        || (cx.is_lua() && cx.script.index.other_languages().mentions(callback))
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{expect, expect_in};

    #[test]
    fn the_rating_needs_both_dialects() {
        let script = "function onRecalculateRating() return Function_Stop end";
        expect("scripts/a.lua", &format!("{script} -- expect: ineffective-stop both"));
        expect_in(&[("scripts/a.lua", script), ("scripts/b.lscript", script)]);
    }

    #[test]
    fn an_lscript_blocks_fewer_callbacks() {
        expect(
            "scripts/a.lscript",
            "
            function onPause() return Function_Stop end
            function onEndSong() return Function_Stop end -- expect: ineffective-stop
            function onUpdate() return Function_Halt end -- expect: ineffective-stop
        ",
        );
    }
}
