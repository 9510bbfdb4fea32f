use crate::check::context::{Context, Findings};
use crate::source::Safety;
use crate::source::ast::ExprId;

rule! {
    /// `version` read as a number by dropping its dots.
    ///
    /// Parker's is `0.6.3h`. With the letter left in, `tonumber` gives `nil`, and the comparison
    /// that follows ends the callback.
    ///
    /// ```lua
    /// local digits = version:gsub('%.', '')   -- '063h'
    /// local digits = version:gsub('%D', '')   -- '063'
    /// ```
    "numeric-version": Warning
}

fn check(cx: &Context, out: &mut Findings) {
    let reads = |name| cx.scopes.global(name).map_or(&[][..], |global| &global.reads);
    if reads("version").is_empty() || !cx.is_lua() {
        return;
    }
    let calls = reads("tonumber").iter().filter_map(|&read| cx.ast.call_of(read));
    let texts = calls.filter_map(|call| cx.ast.args(call).first()).flat_map(|&it| cx.origins(it));
    for pattern in texts.filter_map(|text| dropped_dots(cx, cx.ast.unwrapped(text))) {
        out.add(
            cx.span(pattern),
            "Parker's `version` is `0.6.3h`, which is no number without its dots",
        )
        .help("drop all but the digits, with `'%D'`")
        .fix(
            Safety::Safe,
            "`version` loses its letter too, so the code behind the test of it runs",
            vec![cx.requote(pattern, "%D")],
        );
    }
}

/// The pattern of a `gsub` that takes only the dots out of `version`.
fn dropped_dots(cx: &Context, call: ExprId) -> Option<ExprId> {
    let text = cx.text_without_dots(call)?;
    let pattern = cx.ast.args(call).iter().rev().nth(1)?;
    (cx.scopes.outside_name(text) == Some("version")).then_some(*pattern)
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{expect, expect_fix};
    use crate::source::Safety::{Safe, Unsafe};

    #[test]
    fn only_digits_are_kept() {
        for (safety, script) in [
            (Safe, "digits = string.gsub(version, '%.', '') x = tonumber(digits)"),
            (Safe, "x = tonumber((version:gsub('%.', '')))"),
            (
                Unsafe,
                "function onCreate() x = tonumber((version:gsub('%.', ''))) end
                function onDestroy() if x > 60 then saveFile('a', 'b') end end",
            ),
        ] {
            expect_fix("scripts/a.lua", safety, script, &script.replace("%.", "%D"));
        }
    }

    #[test]
    fn a_text_and_a_version_of_the_script_are_left_alone() {
        expect("scripts/a.lua", "debugPrint((version:gsub('%.', '')))");
        expect("scripts/a.lua", "local version = '1.2' x = tonumber((version:gsub('%.', '')))");
    }
}
