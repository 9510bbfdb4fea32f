//! The same finding twice on one line is one mistake.

use rustc_hash::FxHashMap;

use crate::source::{Diagnostic, LineIndex};

/// Keeps the first of each, with the fixes of all. The findings are in order of position.
pub fn merged(text: &str, findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    if findings.len() < 2 {
        return findings;
    }
    let lines = LineIndex::new(text);
    let (mut kept, mut places) = (Vec::<Diagnostic>::new(), FxHashMap::default());
    for finding in findings {
        let safety = finding.fix.as_ref().map(|fix| fix.safety);
        let key = (lines.line(finding.span.start()), finding.message.clone(), safety);
        let place = *places.entry(key).or_insert(kept.len());
        let Some(first) = kept.get_mut(place) else {
            kept.push(finding);
            continue;
        };
        if let Some((fix, more)) = first.fix.as_mut().zip(finding.fix)
            && let Some((last, next)) = fix.edits.last().zip(more.edits.first())
            && last.span.end() < next.span.start()
        {
            fix.edits.extend(more.edits);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{expect, expect_fix};
    use crate::source::Safety::Safe;

    #[test]
    fn one_finding_fixes_the_whole_line() {
        let line = "print(curBeat, curBeat)";
        expect(
            "scripts/a.lscript",
            &format!("function onUpdate() {line} end -- expect: stale-snapshot"),
        );
        expect_fix(
            "data/a/a.lua",
            Safe,
            "x = combo + combo",
            "x = getProperty('combo') + getProperty('combo')",
        );
    }
}
