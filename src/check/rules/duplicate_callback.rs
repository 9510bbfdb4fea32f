use crate::check::context::{Context, Definition, Findings};
use crate::source::ast::FuncId;

rule! {
    /// A callback that is defined twice in one script.
    ///
    /// The second definition replaces the first, whose code never runs. This happens when two
    /// scripts are pasted together. Move the code of both into one function.
    "duplicate-callback": Warning
}

fn check(cx: &Context, out: &mut Findings) {
    let ast = cx.ast;
    let at_top_level =
        |definition: &Definition| ast[ast[definition.target].stmt].block == ast[FuncId::MAIN].body;
    let definitions: Vec<_> =
        cx.callbacks().map(|(definition, _)| definition).filter(at_top_level).collect();
    for same in definitions.chunk_by(|a, b| a.variable.name == b.variable.name) {
        let Some((last, lost)) = same.split_last() else { continue };
        let body = |definition: &Definition| {
            ast.text(ast[ast[definition.func].body].span).split_whitespace()
        };
        // A script that reads the name may be chaining the old function to the new one.
        let is_kept = last.variable.reads.iter().any(|&read| ast.call_of(read).is_none());
        for first in lost
            .iter()
            .filter(|first| !is_kept && !cx.is_stub(first.func) && !body(first).eq(body(last)))
        {
            out.add(
                cx.span(first.target),
                format!(
                    "`{}` is defined again further down, so this one never runs",
                    first.variable.name
                ),
            )
            .related(cx.span(last.target), "this one replaces it")
            .help("move the code of both into one function");
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::expect;

    #[test]
    fn only_lost_code_counts() {
        expect("scripts/a.lua", "
            function onUpdate() end
            function onUpdate() x = 1 end -- expect: duplicate-callback
            function onUpdate() x = 2 end
            if lowQuality then function onBeatHit() x = 1 end else function onBeatHit() x = 2 end end
        ");
    }
}
