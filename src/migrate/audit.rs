//! Refuses an output with an error that its source lacked: the replay may never reach that line.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::draft::{Draft, Limits, Originals, Reasons};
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

/// Lowers, and checks each output once.
pub(super) struct Auditor<'a> {
    originals: &'a Originals<'a>,
    /// Of the latest outputs. It keeps those that do not change parsed.
    index: ModIndex,
    /// Each output's key and bytes.
    checked: FxHashSet<(String, Arc<[u8]>)>,
}

impl<'a> Auditor<'a> {
    pub fn new(originals: &'a Originals<'a>) -> Self {
        Self { originals, index: originals.index.with_texts([]), checked: FxHashSet::default() }
    }

    /// A draft in which no output has a new error.
    pub fn lower(&mut self, mut limits: Limits) -> Draft {
        loop {
            let draft = self.originals.lower(limits);
            let faulty = self.faulty_outputs(&draft);
            if faulty.is_empty() {
                return draft;
            }
            limits = draft.limits.clone();
            faulty.into_iter().for_each(|(key, why)| limits.take_target_away(&key, &draft, why));
        }
    }

    fn faulty_outputs(&mut self, draft: &Draft) -> Reasons {
        let (game_mod, mut faulty) = (self.originals.game_mod, Reasons::new());
        let mut new: Vec<_> = draft.outputs.iter().collect();
        new.retain(|(_, (it, bytes))| !self.checked.contains(&(it.key.clone(), bytes.clone())));
        if new.is_empty() {
            return faulty;
        }
        let pair = self.originals.pair(draft);
        self.index = self.index.for_mod(pair.after());
        let scripts = new.iter().filter_map(|(key, (lowered, bytes))| {
            Some(((game_mod.script(key)?, bytes), pair.after().script(&lowered.key)?))
        });
        let (sources, outputs): (Vec<_>, Vec<_>) = scripts.unzip();
        let findings = findings_in(&self.index, outputs.iter());
        for (((source, bytes), output), after) in sources.iter().zip(&outputs).zip(&findings) {
            let has_errors = new_errors(&[], after).next().is_some();
            let before =
                findings_in(&self.originals.index, has_errors.then_some(source).into_iter());
            match new_errors(&before.concat(), after).next() {
                Some(error) => {
                    let message = format!("the output would have a new error: {}", error.message);
                    let reason = Reason { line: 1, kind: ReasonKind::OutputInvalid, message };
                    faulty.insert(source.key.clone(), vec![reason]);
                }
                None => _ = self.checked.insert((output.key.clone(), Arc::clone(bytes))),
            }
        }
        faulty
    }
}
