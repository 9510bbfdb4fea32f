//! What a migration makes of each file.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Job;
use super::draft::Draft;
use crate::check::Repair;
use crate::lower::{CallForm, LoweredCall, Reason};
use crate::project::{self, Script, Selection};
use crate::verify::{Difference, Exercise, Pair, Passes, ScriptError, Verdict, Verifier};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It is written.
    Migrated,
    /// It could not be written.
    Kept,
    /// There is nothing to write.
    Unchanged,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Calls {
    pub total: usize,
    /// Lowered with no helper.
    pub direct: usize,
    /// Still as they were written.
    pub left: usize,
    pub exercised: usize,
}

impl Calls {
    fn count<'a>(calls: impl Iterator<Item = &'a LoweredCall>, exercise: &Exercise) -> Self {
        let count = |call: &LoweredCall| Self {
            total: 1,
            direct: (call.form == CallForm::Direct).into(),
            left: (call.form == CallForm::Left).into(),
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
            left: a.left + b.left,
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
    /// Why it is kept, or else why it is no `.lscript`.
    pub reasons: Vec<Reason>,
    pub repairs: Vec<Repair>,
    pub calls: Calls,
    /// Of those, `getProperty`, `setProperty` and their Group and Class forms.
    pub property_calls: Calls,
    pub verdict: Verdict,
    /// What kept it, kept it a `.lua`, or was overruled by `--force`.
    pub difference: Option<Difference>,
    /// Lines of the source.
    pub never_ran: Vec<usize>,
    /// The first error that it raises as it is, after its repairs.
    pub own_error: Option<ScriptError>,
}

pub struct Migration {
    pub files: Vec<FileOutcome>,
    pub passes: Passes,
    pub unreadable_charts: Vec<project::Error>,
    /// The repaired originals, and the mod with the outputs in place.
    pub pair: Pair,
}

impl Migration {
    /// `replayed` is the draft that passed. It is the job's own, but for `--force`.
    pub(super) fn new(
        selection: &Selection,
        job: &Job,
        replayed: &Draft,
        verifier: Option<Verifier>,
        mut left_alone: BTreeMap<String, Option<Reason>>,
    ) -> Self {
        let pair = job.originals.pair(&job.draft);
        let mut exercises = verifier.as_ref().map(Verifier::exercises).unwrap_or_default();
        let mut errors = verifier.as_ref().map(Verifier::script_errors).unwrap_or_default();
        let outcome = |script: &Script| {
            let key = &script.key;
            let bytes = |draft: &'_ Draft| draft.outputs.get(key).map(|(_, bytes)| bytes.clone());
            let was_replayed = bytes(replayed) == bytes(&job.draft);
            let exercise = exercises.remove(key).filter(|_| was_replayed && pair.has_changed(key));
            let mut file = FileOutcome::new(script, job, exercise.unwrap_or_default());
            let is_forced = file.output.is_some() && !was_replayed;
            if file.difference.is_some() && (is_forced || file.status == Status::Kept) {
                file.verdict = Verdict::Differs;
            }
            if let Some(reason) = left_alone.remove(key) {
                (file.status, file.reasons) = (Status::Unchanged, Vec::from_iter(reason));
            }
            FileOutcome { own_error: errors.remove(key), ..file }
        };
        let unreadable_charts = match &verifier {
            Some(verifier) => verifier.unreadable_charts().to_vec(),
            None => job.originals.index.charts().unreadable.iter().map(|it| it.1.clone()).collect(),
        };
        Self {
            files: selection.scripts.iter().map(outcome).collect(),
            passes: verifier.map(Verifier::into_passes).unwrap_or_default(),
            unreadable_charts,
            pair,
        }
    }
}

impl FileOutcome {
    fn new(script: &Script, job: &Job, exercise: Exercise) -> Self {
        let (key, game_mod, draft) = (&script.key, job.originals.game_mod, &job.draft);
        let (original, output) = (job.originals.scripts.get(key), draft.outputs.get(key));
        let why_kept = draft.limits.held.get(key);
        let calls = || output.into_iter().flat_map(|(lowered, _)| &lowered.calls);
        Self {
            script: script.clone(),
            bytes: original.map(|original| original.bytes.clone()).unwrap_or_default(),
            status: match (output, why_kept) {
                (Some(_), _) => Status::Migrated,
                (None, Some(_)) => Status::Kept,
                (None, None) => Status::Unchanged,
            },
            output: output.and_then(|(lowered, bytes)| {
                Some(Output { script: game_mod.script(&lowered.key)?, bytes: bytes.to_vec() })
            }),
            reasons: why_kept.or(draft.why_lua.get(key)).cloned().unwrap_or_default(),
            repairs: output
                .and(original)
                .map(|original| original.repairs.clone())
                .unwrap_or_default(),
            calls: Calls::count(calls(), &exercise),
            property_calls: Calls::count(calls().filter(|call| call.is_property), &exercise),
            verdict: exercise.verdict(),
            difference: job.differences.get(key).cloned(),
            never_ran: exercise.missed_lines,
            own_error: None,
        }
    }
}
