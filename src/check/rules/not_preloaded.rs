use rustc_hash::FxHashSet;

use crate::check::context::{Context, Findings};
use crate::source::quote;

rule! {
    /// A character that a script brings in during the song, and that nothing has loaded before.
    ///
    /// The game stutters while it reads the character's art. It loads the characters of a chart's
    /// own `Change Character` events in advance, but cannot foresee a `triggerEvent`.
    "not-preloaded": Warning
}

fn check(cx: &Context, out: &mut Findings) {
    let mut seen = FxHashSet::default();
    for call in cx.psych_calls.iter().filter(|_| cx.is_lua() && cx.in_a_mod()) {
        let ("triggerEvent", &[event, slot, arg]) = (call.function.name, call.args) else {
            continue;
        };
        let Some(name) = cx.known_string(arg) else { continue };
        if cx.known_string(event) != Some("Change Character")
            || cx.runs_only_during_creation(call.expr)
            || !seen.insert(name)
            || is_loaded_early(cx, name)
        {
            continue;
        }
        let slot = match cx.ast.code(slot).trim_matches(['\'', '"']).to_lowercase().as_str() {
            "dad" | "opponent" | "1" => "dad",
            "gf" | "girlfriend" | "2" => "gf",
            _ => "boyfriend",
        };
        let message =
            format!("`{name}` is loaded in the middle of the song, so the game stutters here");
        out.add(cx.span(arg), message).help(format!(
            "call `addCharacterToList({}, '{slot}')` in `onCreatePost`",
            quote(name, '\'')
        ));
    }
}

fn is_loaded_early(cx: &Context, name: &str) -> bool {
    let mut preloaders = cx.script.scripts_with_word("addCharacterToList");
    let mut changers = cx.script.scripts_quoting(name).map(|script| script.analysis());
    let charts = cx.script.index.charts_for(&cx.role);
    preloaders.any(|script| {
        let analysis = script.analysis();
        let calls = analysis.psych_calls.iter();
        let preloads = calls.filter(|call| call.function.name == "addCharacterToList");
        let firsts = preloads.filter_map(|call| call.args.first());
        let mut names = firsts.flat_map(|&first| analysis.patterns(first));
        analysis.uses_member("addCharacterToList") || names.any(|it| it.matches(name))
    }) || changers.any(|analysis| {
        analysis.psych_calls.iter().any(|call| {
            analysis.runs_only_during_creation(call.expr)
                && call.args.iter().any(|&arg| analysis.ast.string(arg) == Some(name))
        })
    }) || charts.iter().any(|it| it.player1 == name || it.player2 == name || it.gf_version == name)
        || cx.script.index.charts().events_name(name)
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{expect, expect_in};

    #[test]
    fn any_script_may_preload_it() {
        let change = "function onBeatHit() triggerEvent('Change Character', 1, 'pico') end";
        expect("scripts/a.lua", &format!("{change} -- expect: not-preloaded ('pico', 'dad')"));
        let preload = "function onCreatePost() addCharacterToList('pico', 'dad') end";
        expect_in(&[("scripts/a.lua", change), ("scripts/b.lua", preload)]);
    }
}
