use crate::analysis::VarKind;
use crate::catalog::{self, Reach};
use crate::check::context::{Context, Findings};
use crate::check::suggest::{nearest, safety_of_renaming};

rule! {
    /// A global function that nothing calls and whose name is nearly a callback's.
    ///
    /// The engine looks callbacks up by their exact name and says nothing when one is missing, so
    /// `onbeathit`, `onTweenComplete` and `onGoodNoteHit` never run.
    "unknown-callback": Warning
}

fn check(cx: &Context, out: &mut Findings) {
    for definition in cx
        .definitions()
        .filter(|d| d.variable.kind == VarKind::Global && d.variable.reads.is_empty())
    {
        let name = definition.variable.name;
        if catalog::callback(name).is_some()
            || catalog::newer_name(name).is_some()
            || cx.is_stub(definition.func)
        {
            continue;
        }
        let Some(meant) = meant_callback(cx, name) else { continue };
        if cx.is_sent(name)
            || cx.is_quoted_loosely(name)
            || (cx.is_module() && !name.starts_with("on"))
        {
            continue;
        }
        let span = cx.span(definition.target);
        let finding = out.add(span, format!("`{name}` is not a callback, so it never runs"));
        if cx.scopes.global(meant).is_some() {
            finding.help(format!("move its code into this script's `{meant}`"));
        } else {
            finding.help(format!("did you mean `{meant}`?"));
            finding.fix(
                safety_of_renaming(name, meant),
                format!("`{name}` becomes `{meant}`, so it runs"),
                cx.rename(span, name, meant),
            );
        }
    }
}

fn meant_callback(cx: &Context, name: &str) -> Option<&'static str> {
    let reaches = |callback: &&catalog::Callback| {
        callback.reaches(cx.dialect) != Reach::No
            || callback.reaches(catalog::Dialect::Lua) != Reach::No
    };
    let names = || catalog::callbacks().filter(reaches).map(|callback| callback.name);
    let core = |name: &str| {
        name.to_ascii_lowercase()
            .replace('_', "")
            .trim_start_matches("on")
            .trim_end_matches("hit")
            .to_owned()
    };
    let wanted = core(name);
    // Without `on`, a word such as `pause` or `load` is as likely a helper that is not used yet.
    let looks_like_one =
        name.starts_with("on") || name.ends_with("Hit") || matches!(name, "update" | "create");
    (wanted == "unpause")
        .then_some("onResume")
        .or_else(|| nearest(name, names()))
        .or_else(|| names().find(|known| looks_like_one && core(known) == wanted))
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{expect_fix, expect_in};
    use crate::source::Safety::{Safe, Unsafe};

    #[test]
    fn a_function_that_the_mod_calls_is_no_slip() {
        let script = "
            function onGoodNoteHit() x = 1 end -- expect: unknown-callback `goodNoteHit`
            function onBeat() x = 1 end -- expect: unknown-callback `onBeatHit`
            function onStepsHit() x = 1 end
            function shuffle() x = 1 end
        ";
        expect_in(&[("scripts/a.lua", script), ("scripts/b.lua", "callOnLuas('onStepsHit')")]);
    }

    #[test]
    fn only_a_wrong_case_is_safe_to_fix() {
        expect_fix(
            "scripts/a.lua",
            Safe,
            "function onbeathit() x = 1 end",
            "function onBeatHit() x = 1 end",
        );
        expect_fix(
            "scripts/a.lua",
            Unsafe,
            "function onBaetHit() x = 1 end",
            "function onBeatHit() x = 1 end",
        );
    }
}
