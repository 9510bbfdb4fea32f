//! Migrating one mod in memory: repair, lower, replay, and fall back where that differs, until the
//! set that is to be written is the set that was replayed.

mod audit;
mod draft;
mod outcome;

use std::collections::{BTreeMap, BTreeSet};

pub use audit::{findings, new_errors};
pub use outcome::{Calls, FileOutcome, Migration, Output, Status};

use crate::lower::{Reason, ReasonKind};
use crate::project::{Role, Script, Selection};
use crate::verify::{Cause, Difference, Verifier, VerifyFailure};
use audit::Auditor;
use draft::{Draft, Limits, Originals};

/// Said whenever a file was migrated.
pub const OLD_BUILDS: &str = "Older builds of Parker Engine 0.2.8 cannot play these files: test yours with examples/build-test.lua, as the README describes.\n";

/// What a `.lua` may become.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum To {
    /// A .lscript where that plays the same, and else a .lua in `this.` form
    #[default]
    Auto,
    /// A .lua in `this.` form; no file changes its extension
    Lua,
    /// A .lscript; any other file is kept as it is
    Lscript,
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub to: To,
    pub repair: bool,
    pub unsafe_repairs: bool,
    pub verify: bool,
    /// Writes the files that differ, too.
    pub force: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { to: To::Auto, repair: true, unsafe_repairs: false, verify: true, force: false }
    }
}

/// What the caller already knows about a script.
pub enum Standing {
    Open,
    /// It cannot be written.
    Refused(Reason),
    /// An earlier migration made this `.lscript`, and it has not been edited.
    Done,
}

/// Migrates the selected scripts. `progress` is told the name of each scenario that starts.
pub fn migrate(
    selection: &Selection,
    options: Options,
    standing: &dyn Fn(&Script) -> Standing,
    progress: &(dyn Fn(&str) + Sync),
) -> Migration {
    let (mut wanted, mut limits, mut left_alone) = (Vec::new(), Limits::default(), BTreeMap::new());
    for script in &selection.scripts {
        let key = script.key.clone();
        match (standing(script), &script.role) {
            (Standing::Done, _) => _ = left_alone.insert(key, None),
            (_, Role::NeverLoaded(why)) if !selection.named.contains(&key) => {
                let message = format!("left alone, since {why}");
                left_alone
                    .insert(key, Some(Reason { line: 1, kind: ReasonKind::NeverLoaded, message }));
            }
            (Standing::Refused(reason), _) => _ = limits.held.insert(key, vec![reason]),
            (Standing::Open, _) => wanted.push(script),
        }
    }
    if options.to == To::Lua {
        limits.stay_lua.extend(wanted.iter().map(|script| (script.key.clone(), Vec::new())));
    }
    let originals = Originals::read(&selection.game_mod, &wanted, options);
    let mut auditor = Auditor::new(&originals);
    let first = auditor.lower(limits);
    let mut job = Job { originals: &originals, draft: first.clone(), differences: BTreeMap::new() };
    let is_replayed = options.verify && !first.outputs.is_empty();
    let verifier = is_replayed.then(|| job.replay_until_same(&mut auditor, progress));
    let replayed = job.draft.clone();
    if options.force {
        job.draft = first;
    }
    Migration::new(selection, &job, &replayed, verifier, left_alone)
}

struct Job<'a> {
    originals: &'a Originals<'a>,
    draft: Draft,
    /// The latest one of each script that has fallen back or is kept.
    differences: BTreeMap<String, Difference>,
}

impl Job<'_> {
    /// Ends, since each round takes a target away from at least one script.
    fn replay_until_same<'p>(
        &mut self,
        auditor: &mut Auditor,
        progress: &'p (dyn Fn(&str) + Sync),
    ) -> Verifier<'p> {
        let mut pair = self.originals.pair(&self.draft);
        let mut verifier = Verifier::new(&pair, progress);
        loop {
            let failures = verifier.failures(&pair);
            if failures.iter().all(|failure| failure.culprits.is_empty()) {
                return verifier;
            }
            let mut limits = self.draft.limits.clone();
            failures.into_iter().for_each(|failure| self.fall_back(failure, &mut limits));
            self.draft = auditor.lower(limits);
            pair = self.originals.pair(&self.draft);
        }
    }

    /// The culprits that were to become a `.lscript` stay `.lua`. If there are none, the others are kept.
    fn fall_back(&mut self, failure: VerifyFailure, limits: &mut Limits) {
        let VerifyFailure { difference, mut culprits, mut partners, lines } = failure;
        if culprits.iter().any(|key| self.draft.changes_dialect(key)) {
            culprits.retain(|key| self.draft.changes_dialect(key));
        }
        partners
            .retain(|key| difference.cause == Some(Cause::ScriptOrder) && !culprits.contains(key));
        for key in culprits {
            let line = lines.get(&key).copied();
            let line = line.or_else(|| self.source_line(&key, &difference)).unwrap_or(1);
            let form =
                if self.draft.changes_dialect(&key) { "as a .lscript" } else { "if lowered" };
            let message = format!("{form}, {difference}");
            let mut reasons = vec![Reason { line, kind: ReasonKind::Differs, message }];
            reasons.extend(held_back_by(&partners, line));
            limits.take_target_away(&key, &self.draft, reasons);
            self.differences.insert(key, difference.clone());
        }
    }

    /// The line of the call from which the culprit's output wrote the value.
    fn source_line(&self, culprit: &str, difference: &Difference) -> Option<usize> {
        let (lowered, _) = self.draft.outputs.get(culprit)?;
        let written = difference.written_after.as_ref().filter(|it| it.script == lowered.key)?;
        let earlier = lowered.calls.iter().filter(|call| call.output_line <= written.line);
        Some(earlier.max_by_key(|call| call.output_line)?.source_line)
    }
}

fn held_back_by(partners: &BTreeSet<String>, line: usize) -> impl Iterator<Item = Reason> {
    partners.iter().map(move |partner| {
        let message = format!("{partner} acts on the same object, and stays .lua");
        Reason { line, kind: ReasonKind::HeldBack, message }
    })
}
