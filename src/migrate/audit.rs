//! Holds back an output with an error that its source lacked: the replay may never reach that line.

use std::collections::BTreeSet;

use super::draft::{Draft, Held, Originals};
use crate::analysis::ModIndex;
use crate::check::{self, Input};
use crate::lower::{Reason, ReasonKind};
use crate::project::{Mod, Script};
use crate::source::{Diagnostic, Severity, Source};

/// With the default settings. An unreadable file has no findings.
pub fn findings<'a>(
    game_mod: &Mod,
    scripts: impl Iterator<Item = &'a Script>,
) -> Vec<Vec<Diagnostic>> {
    findings_in(&ModIndex::new(game_mod, []), scripts)
}

fn findings_in<'a>(
    index: &ModIndex,
    scripts: impl Iterator<Item = &'a Script>,
) -> Vec<Vec<Diagnostic>> {
    let input = |script: &Script| Input {
        script: script.clone(),
        source: Source::decode(&index.game_mod().read(script).unwrap_or_default()),
        settings: Default::default(),
    };
    check::check_indexed(index, &scripts.map(input).collect::<Vec<_>>())
}

pub fn new_errors<'a>(
    before: &'a [Diagnostic],
    after: &'a [Diagnostic],
) -> impl Iterator<Item = &'a Diagnostic> {
    let is_new = |it: &&Diagnostic| before.iter().all(|old| old.rule != it.rule);
    after.iter().filter(|it| it.severity == Severity::Error).filter(is_new)
}

pub(super) fn lower_without_new_errors(
    originals: &Originals,
    held: Held,
    in_step: &BTreeSet<String>,
) -> Draft {
    let mut draft = originals.lower(held, in_step);
    let mut migrated = originals.index.with_texts([]);
    loop {
        let faulty = faulty_outputs(originals, &draft, &mut migrated);
        if faulty.keys().all(|key| draft.held.contains_key(key)) {
            return draft;
        }
        draft = originals.lower(draft.held.into_iter().chain(faulty).collect(), in_step);
    }
}

fn faulty_outputs(originals: &Originals, draft: &Draft, migrated: &mut ModIndex) -> Held {
    let pair = originals.pair(draft);
    let (sources, outputs): (Vec<Script>, Vec<Script>) = draft
        .outputs
        .iter()
        .filter_map(|(key, (lowered, _))| {
            originals.game_mod.script(key).zip(pair.after().script(&lowered.key))
        })
        .unzip();
    // The index of the last round keeps the unchanged outputs parsed.
    *migrated = migrated.for_mod(pair.after());
    let before = findings_in(&originals.index, sources.iter());
    let after = findings_in(migrated, outputs.iter());
    let reasons =
        sources.iter().zip(before.iter().zip(&after)).filter_map(|(source, (before, after))| {
            let error = new_errors(before, after).next()?;
            let message = format!("the output would have a new error: {}", error.message);
            Some((
                source.key.clone(),
                vec![Reason { line: 1, kind: ReasonKind::OutputInvalid, message }],
            ))
        });
    reasons.collect()
}
