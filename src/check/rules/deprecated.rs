use indexmap::IndexMap;

use crate::analysis::{PsychCall, Ty};
use crate::catalog::{self, Function};
use crate::check::context::{Context, Findings};
use crate::source::{Edit, Safety};

rule! {
    /// A deprecated Psych function.
    ///
    /// It still works on Parker. `--fix` renames it where the newer function does exactly the
    /// same. Each function is reported once in a file.
    "deprecated": Note
}

fn check(cx: &Context, out: &mut Findings) {
    let mut by_name = IndexMap::<&str, Vec<&PsychCall>>::new();
    for call in
        cx.psych_calls.iter().filter(|call| cx.is_lua() && call.function.deprecated_for.is_some())
    {
        by_name.entry(call.function.name).or_default().push(call);
    }
    for (name, calls) in by_name {
        let Some(newer) = calls[0].function.deprecated_for.and_then(catalog::function) else {
            continue;
        };
        let count = if calls.len() > 1 {
            format!(" ({} calls in this file)", calls.len())
        } else {
            String::new()
        };
        let same = calls.iter().filter(|call| does_the_same(cx, call, newer));
        let edits = same.map(|call| Edit::replace(cx.span(call.callee), newer.name)).collect();
        out.add(cx.span(calls[0].callee), format!("`{name}` is deprecated{count}"))
            .help(format!("use `{}`; `lscriptc explain {name}` says how it differs", newer.name))
            .fix(Safety::Safe, format!("`{name}` becomes `{}`", newer.name), edits);
    }
}

/// The newer functions find more kinds of object, and `playAnim` applies offsets.
fn does_the_same(cx: &Context, call: &PsychCall, newer: &Function) -> bool {
    let types = |function: &Function| {
        function.params.iter().take(call.args.len()).map(|param| param.ty).collect::<Vec<_>>()
    };
    let is_own_sprite = matches!(cx.accesses_of(call.expr), [only] if only.steps.is_empty() && only.root_type != Ty::Unknown && only.root_type.is_a("psych.script.ModchartSprite"));
    let has_offsets = newer.name == "playAnim" && cx.scopes.global("addOffset").is_some();
    is_own_sprite
        && !has_offsets
        && cx.scopes.outside_name(call.callee).is_some()
        && call.args.len() <= call.function.params.len()
        && types(call.function) == types(newer)
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{expect, expect_fix};
    use crate::source::Safety::Safe;

    #[test]
    fn one_note_covers_all_calls() {
        expect(
            "data/a/a.lua",
            "characterPlayAnim('dad', 'a') -- expect: deprecated 2 calls\ncharacterPlayAnim('dad', 'b')",
        );
        expect_fix(
            "data/a/a.lua",
            Safe,
            "makeLuaSprite('a') scaleLuaSprite('a', 1, 1)",
            "makeLuaSprite('a') scaleObject('a', 1, 1)",
        );
    }
}
