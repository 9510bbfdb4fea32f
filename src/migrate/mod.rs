//! Migrating one mod in memory: repair, lower, replay, and hold back what differs until the set
//! that is to be written is the set that was replayed.

mod audit;
mod bisect;
mod draft;
mod outcome;

use std::collections::{BTreeMap, BTreeSet};

pub use audit::{findings, new_errors};
pub use outcome::{Calls, FileOutcome, Migration, Output, Status};

use crate::lower::{Reason, ReasonKind};
use crate::project::{Role, Script, Selection};
use crate::verify::{Difference, Objection, Proof};
use bisect::Bisection;
use draft::{Draft, Held, Originals};

/// Said whenever a file was migrated.
pub const OLD_BUILDS: &str = "Older builds of Parker Engine 0.2.8 cannot play these files: test yours with examples/build-test.lua, as the README describes.\n";

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub repair: bool,
    pub allow_unsafe: bool,
    pub verify: bool,
    /// Writes the files that differ, too.
    pub force: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { repair: true, allow_unsafe: false, verify: true, force: false }
    }
}

/// What the caller already knows about a script.
pub enum Standing {
    Open,
    /// It cannot be written.
    Refused(Reason),
    /// The last run kept it, and nothing has changed since.
    KeptBefore(Reason),
    /// An earlier migration wrote it.
    Done,
}

/// Migrates the selected scripts. `progress` is told the name of each scenario that starts.
pub fn migrate(
    selection: &Selection,
    options: Options,
    standing: &dyn Fn(&Script) -> Standing,
    progress: &(dyn Fn(&str) + Sync),
) -> Migration {
    let (mut wanted, mut held, mut left_alone) = (Vec::new(), Held::new(), BTreeMap::new());
    let mut kept_before = Held::new();
    for script in &selection.scripts {
        let key = script.key.clone();
        match (standing(script), &script.role) {
            (Standing::Done, _) => _ = left_alone.insert(key, None),
            (_, Role::NeverLoaded(why)) if !selection.named.contains(&key) => {
                let message = format!("left alone, since {why}");
                left_alone
                    .insert(key, Some(Reason { line: 1, kind: ReasonKind::NeverLoaded, message }));
            }
            (Standing::Refused(reason), _) => _ = held.insert(key, vec![reason]),
            (Standing::KeptBefore(reason), _) => {
                kept_before.insert(key, vec![reason]);
                wanted.push(script);
            }
            (Standing::Open, _) => wanted.push(script),
        }
    }
    let originals = Originals::read(&selection.game_mod, &wanted, options);
    let mut job = Job {
        draft: audit::lower_without_new_errors(&originals, held, &BTreeSet::new()),
        originals: &originals,
        differences: BTreeMap::new(),
    };
    let proof = options.verify.then(|| job.prove(progress));
    let proven = job.draft.clone();
    if options.force && !job.differences.is_empty() {
        job.release_those_that_differ();
    }
    job.uphold(kept_before);
    Migration::new(selection, &job, &proven, proof, left_alone)
}

struct Job<'a> {
    originals: &'a Originals<'a>,
    draft: Draft,
    differences: BTreeMap<String, Difference>,
}

impl Job<'_> {
    fn prove<'p>(&mut self, progress: &'p (dyn Fn(&str) + Sync)) -> Proof<'p> {
        let mut proof = Proof::new(&self.originals.pair(&self.draft), progress).for_migration();
        loop {
            let objections = proof.run(&self.originals.pair(&self.draft));
            if objections.is_empty() {
                return proof;
            }
            let (mut held, mut in_step) = (self.draft.held.clone(), self.draft.in_step.clone());
            for objection in objections {
                self.answer(objection, &proof, &mut held, &mut in_step);
            }
            if held.len() == self.draft.held.len() && in_step == self.draft.in_step {
                // No script could be blamed, so none of them is vouched for.
                let message = "the replay differs, and no one script is to blame".to_owned();
                let reason = Reason { line: 1, kind: ReasonKind::Differs, message };
                held.extend(
                    self.draft.outputs.keys().map(|key| (key.clone(), vec![reason.clone()])),
                );
            }
            let is_hopeless = self.draft.outputs.is_empty();
            self.draft = match in_step == self.draft.in_step {
                true => self.originals.lower(held, &in_step),
                false => audit::lower_without_new_errors(self.originals, held, &in_step),
            };
            if is_hopeless {
                return proof;
            }
        }
    }

    fn answer(
        &mut self,
        objection: Objection,
        proof: &Proof,
        held: &mut Held,
        in_step: &mut BTreeSet<String>,
    ) {
        match objection {
            Objection::Fails(failure) => {
                let message = format!(
                    "it fails in {}, which a .lscript would show on screen: {}",
                    failure.scenario, failure.text
                );
                let reason = Reason { line: failure.place.line, kind: ReasonKind::Fails, message };
                held.entry(failure.place.script).or_insert(vec![reason]);
            }
            Objection::Differs { difference, scenario, suspects, partners, is_certain } => {
                // Another objection of this round may have had the same cause.
                let is_in_doubt = suspects
                    .iter()
                    .take(if is_certain { 1 } else { usize::MAX })
                    .any(|it| held.contains_key(it));
                if is_in_doubt {
                    return;
                }
                let Self { originals, draft, .. } = &*self;
                let bisection = Bisection {
                    originals,
                    draft,
                    proof,
                    scenario: &scenario,
                    difference: &difference,
                };
                if bisection.is_mended_in_step(&suspects) {
                    return in_step.extend(suspects);
                }
                let Some(culprit) = bisection.culprit(&suspects) else { return };
                let line = self.source_line(culprit, &difference).unwrap_or(1);
                let differs =
                    Reason { line, kind: ReasonKind::Differs, message: difference.to_string() };
                let partners = partners.iter().filter(|it| it.ends_with(".lua"));
                let holders = partners.filter(|_| difference.is_about_turns()).map(|partner| {
                    let message = format!("{partner} acts on the same object, and stays .lua");
                    Reason { line, kind: ReasonKind::HeldBack, message }
                });
                held.insert(culprit.clone(), std::iter::once(differs).chain(holders).collect());
                self.differences.insert(culprit.clone(), *difference);
            }
        }
    }

    /// Where the culprit wrote the value, or else the call that became the line which did.
    fn source_line(&self, culprit: &str, difference: &Difference) -> Option<usize> {
        let own = difference.written_before.as_ref().filter(|place| place.script == culprit);
        own.map(|place| place.line).or_else(|| {
            let (lowered, _) = self.draft.outputs.get(culprit)?;
            let line =
                difference.written_after.as_ref().filter(|place| place.script == lowered.key)?.line;
            let earlier = lowered.calls.iter().filter(|call| call.output_line <= line);
            Some(earlier.max_by_key(|call| call.output_line)?.source_line)
        })
    }

    /// If no new file moves with them, the files that the last run kept have nothing new in their favour.
    fn uphold(&mut self, mut kept_before: Held) {
        let Draft { outputs, held, .. } = &mut self.draft;
        if outputs.keys().all(|key| kept_before.contains_key(key)) {
            let passed = std::mem::take(outputs).into_keys();
            held.extend(passed.filter_map(|key| kept_before.remove_entry(&key)));
        }
    }

    fn release_those_that_differ(&mut self) {
        let mut held = self.draft.held.clone();
        held.retain(|key, reasons| {
            !self.differences.contains_key(key)
                && reasons.iter().any(|it| it.kind != ReasonKind::HeldBack)
        });
        self.draft = self.originals.lower(held, &self.draft.in_step);
    }
}
