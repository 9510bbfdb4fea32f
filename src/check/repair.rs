//! Applying fixes until none is left.

use std::collections::BTreeMap;

use super::{Input, check_indexed};
use crate::analysis::ModIndex;
use crate::source::{
    Diagnostic, Edit, Fix, LineIndex, Safety, Severity, apply_edits, compile_error,
};

/// One fix can uncover the next, but only a few deep.
const MAX_ROUNDS: usize = 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repair {
    pub line: usize,
    pub rule: &'static str,
    /// What changed, and what that brings to life.
    pub summary: String,
}

#[derive(Default)]
pub struct Fixed {
    pub repairs: Vec<Repair>,
    /// The findings in the fixed text.
    pub remaining: Vec<Diagnostic>,
}

/// Rewrites each input's text with every fix up to `safety`. The index has the inputs' texts.
pub fn fix_indexed(index: &ModIndex, inputs: &mut [Input], safety: Safety) -> Vec<Fixed> {
    settle(index, inputs, |_, fix| fix.safety <= safety).0
}

/// As [`fix_indexed`], but leaves alone what only a note advises against, since that works as it is.
/// Also gives the index of the repaired texts.
pub fn repair(
    index: &ModIndex,
    inputs: &mut [Input],
    safety: Safety,
) -> (Vec<Vec<Repair>>, ModIndex) {
    let (fixed, repaired) = settle(index, inputs, |finding, fix| {
        fix.safety <= safety && finding.severity > Severity::Note
    });
    (fixed.into_iter().map(|fixed| fixed.repairs).collect(), repaired)
}

fn settle(
    index: &ModIndex,
    inputs: &mut [Input],
    wanted: impl Fn(&Diagnostic, &Fix) -> bool,
) -> (Vec<Fixed>, ModIndex) {
    let mut index = index.with_texts([]);
    let mut results: Vec<Fixed> = inputs.iter().map(|_| Fixed::default()).collect();
    for round in 0..=MAX_ROUNDS {
        let mut changed = false;
        let found = check_indexed(&index, inputs);
        for ((input, result), findings) in inputs.iter_mut().zip(&mut results).zip(found) {
            if round < MAX_ROUNDS
                && let Some((text, repairs)) = apply(input, &findings, &wanted)
            {
                input.source.text = text;
                result.repairs.extend(repairs);
                changed = true;
            }
            result.remaining = findings;
        }
        if !changed {
            break;
        }
        index = index.with_texts(inputs.iter().map(Input::text));
    }
    results.iter_mut().for_each(|result| result.repairs.sort_by_key(|repair| repair.line));
    (results, index)
}

/// Applies the fixes that do not touch each other. Refuses a result that is invalid or cannot be saved.
fn apply(
    input: &Input,
    findings: &[Diagnostic],
    wanted: impl Fn(&Diagnostic, &Fix) -> bool,
) -> Option<(String, Vec<Repair>)> {
    let fixes = findings.iter().filter_map(|finding| {
        Some((finding, finding.fix.as_ref().filter(|fix| wanted(finding, fix))?))
    });
    let mut fixes = fixes.peekable();
    fixes.peek()?;
    let lines = LineIndex::new(&input.source.text);
    let (mut taken, mut repairs) = (BTreeMap::<usize, Edit>::new(), Vec::new());
    for (finding, fix) in fixes {
        let before =
            |edit: &Edit| taken.range(..=edit.span.end()).next_back().map(|(_, before)| before);
        if fix
            .edits
            .iter()
            .all(|edit| before(edit).is_none_or(|before| before.span.end() < edit.span.start()))
        {
            taken.extend(fix.edits.iter().map(|edit| (edit.span.start(), edit.clone())));
            repairs.push(Repair {
                line: lines.line(finding.span.start()),
                rule: finding.rule,
                summary: fix.summary.clone(),
            });
        }
    }
    let text = apply_edits(&input.source.text, &taken.into_values().collect::<Vec<_>>())?;
    (compile_error(&text).is_none() && input.source.encode(&text).is_some())
        .then_some((text, repairs))
}
