//! What a migration makes of each file.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Job;
use super::draft::Draft;
use crate::check::Repair;
use crate::lower::ReasonKind;
use crate::lower::{CallForm, LoweredCall, Reason};
use crate::project::{Script, Selection};
use crate::verify::{Difference, Evidence, Exercise, Pair, Proof, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Migrated,
    Kept,
    Unchanged,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Calls {
    pub total: usize,
    /// Lowered with no helper.
    pub direct: usize,
    pub exercised: usize,
}

impl Calls {
    fn count<'a>(calls: impl Iterator<Item = &'a LoweredCall>, exercise: &Exercise) -> Self {
        let count = |call: &LoweredCall| Self {
            total: 1,
            direct: (call.form == CallForm::Direct).into(),
            exercised: exercise.ran.calls.contains(&(call.source_line, call.function)).into(),
        };
        calls.map(count).sum()
    }
}

impl std::iter::Sum for Calls {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self {
            total: a.total + b.total,
            direct: a.direct + b.direct,
            exercised: a.exercised + b.exercised,
        })
    }
}

pub struct Output {
    pub script: Script,
    pub bytes: Vec<u8>,
}

pub struct FileOutcome {
    pub script: Script,
    /// Empty if it could not be read.
    pub bytes: Vec<u8>,
    pub status: Status,
    pub output: Option<Output>,
    pub reasons: Vec<Reason>,
    pub repairs: Vec<Repair>,
    pub calls: Calls,
    /// Of those, `getProperty`, `setProperty` and their Group and Class forms.
    pub property_calls: Calls,
    pub verdict: Verdict,
    pub difference: Option<Difference>,
    /// Lines of the source.
    pub never_ran: Vec<usize>,
}

pub struct Migration {
    pub files: Vec<FileOutcome>,
    pub evidence: Evidence,
    /// Something lands one frame late as a pause ends.
    pub is_late_after_pause: bool,
    /// The repaired originals, and the mod with the outputs in place.
    pub pair: Pair,
}

impl Migration {
    pub(super) fn new(
        selection: &Selection,
        job: &Job,
        proven: &Draft,
        proof: Option<Proof>,
        mut left_alone: BTreeMap<String, Option<Reason>>,
    ) -> Self {
        let outcome = |script: &Script| {
            let bytes =
                |draft: &'_ Draft| draft.outputs.get(&script.key).map(|(_, bytes)| bytes.clone());
            let proof = proof
                .as_ref()
                .filter(|_| bytes(proven).is_some() && bytes(proven) == bytes(&job.draft));
            let mut file = FileOutcome::new(
                script,
                job,
                proof.map(|proof| proof.exercise(&script.key)).unwrap_or_default(),
            );
            if let Some(reason) = left_alone.remove(&script.key) {
                (file.status, file.reasons) = (Status::Unchanged, Vec::from_iter(reason));
            }
            file
        };
        Self {
            files: selection.scripts.iter().map(outcome).collect(),
            is_late_after_pause: proof.as_ref().is_some_and(Proof::was_late),
            evidence: proof.map(Proof::into_evidence).unwrap_or_default(),
            pair: job.originals.pair(&job.draft),
        }
    }
}

impl FileOutcome {
    fn new(script: &Script, job: &Job, exercise: Exercise) -> Self {
        let (key, game_mod) = (&script.key, job.originals.game_mod);
        let (original, output) = (job.originals.scripts.get(key), job.draft.outputs.get(key));
        let (reasons, difference) = (job.draft.held.get(key), job.differences.get(key));
        let differs = difference.is_some()
            || reasons.into_iter().flatten().any(|it| it.kind == ReasonKind::Differs);
        let calls = || output.into_iter().flat_map(|(lowered, _)| &lowered.calls);
        Self {
            script: script.clone(),
            bytes: original.map(|original| original.bytes.clone()).unwrap_or_default(),
            status: match (output, reasons) {
                (Some(_), _) => Status::Migrated,
                (None, Some(_)) => Status::Kept,
                (None, None) => Status::Unchanged,
            },
            output: output.and_then(|(lowered, bytes)| {
                Some(Output { script: game_mod.script(&lowered.key)?, bytes: bytes.clone() })
            }),
            reasons: reasons.cloned().unwrap_or_default(),
            repairs: output
                .and(original)
                .map(|original| original.repairs.clone())
                .unwrap_or_default(),
            calls: Calls::count(calls(), &exercise),
            property_calls: Calls::count(calls().filter(|call| call.is_property), &exercise),
            verdict: if differs { Verdict::Differs } else { exercise.verdict() },
            difference: difference.cloned(),
            never_ran: exercise.missed_lines,
        }
    }
}
