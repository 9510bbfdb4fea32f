use crate::check::context::{Context, Findings};
use crate::check::suppress::directives;

rule! {
    /// A `lscriptc: ignore` comment that names no rule, or one that does not exist.
    ///
    /// Such a comment hides nothing. Write `-- lscriptc: ignore[rule]` on or above the line, or
    /// `-- lscriptc: ignore-file[rule]` anywhere in the file.
    "bad-suppression": Warning
}

fn check(cx: &Context, out: &mut Findings) {
    for directive in directives(cx.ast) {
        let problem = match directive.rules {
            Some(names) => names.into_iter().find_map(|name| super::rule(name).err()),
            None => Some("name the rules in brackets: `-- lscriptc: ignore[unknown-tag]`".into()),
        };
        if let Some(problem) = problem {
            out.add(directive.comment, "this comment does not hide what it is meant to")
                .help(problem);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::expect;

    #[test]
    fn the_rule_must_exist() {
        expect(
            "scripts/a.lua",
            "
            -- lscriptc: ignore[unknwon-tag] -- expect: bad-suppression `unknown-tag`
            -- lscriptc: ignore -- expect: bad-suppression brackets
        ",
        );
    }
}
