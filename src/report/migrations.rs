//! How scripts migrate. Only those that the engine can load and parse count, and of several
//! with the same bytes only the first.

use std::time::Instant;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{Request, Tally};
use crate::analysis::Scopes;
use crate::catalog::{self, Dialect};
use crate::migrate::{self, Calls, FileOutcome, Migration, Options, Output, Standing, Status};
use crate::project::{Role, Selection};
use crate::source::{ShowPath, Source, compile_error, engine_text, parse_tolerant};
use crate::verify::{self, Mutant, Verdict};

#[derive(Default, Serialize)]
pub struct Migrations {
    pub scripts: usize,
    pub migrated: usize,
    /// Of those, the ones that are a `.lscript`.
    pub lscript: usize,
    pub unchanged: usize,
    /// How many files stay `.lua` and are not kept, by the kind of their first reason.
    pub stay_lua: Tally,
    /// How many files were kept, by the kind of their first reason.
    pub kept: Tally,
    /// How many migrated files have each verdict.
    pub verdicts: Tally,
    pub repairs: Tally,
    pub calls: Calls,
    pub property_calls: Calls,
    /// The files that are kept, each with its first reason.
    pub reasons: Vec<String>,
    pub unproven: Vec<String>,
    /// What no output should have: see [`flaws`].
    pub flaws: Vec<String>,
    pub mutants: Vec<Mutant>,
    pub median_seconds: f64,
    pub longest_seconds: f64,
}

pub(super) struct Measurement {
    files: Vec<FileOutcome>,
    flaws: Vec<String>,
    mutants: Vec<Mutant>,
    seconds: f64,
}

pub(super) fn measure(selection: &Selection, options: Options, request: &Request) -> Measurement {
    let start = Instant::now();
    let migration = migrate::migrate(selection, options, &|_| Standing::Open, &|_| {});
    Measurement {
        seconds: start.elapsed().as_secs_f64(),
        flaws: flaws(selection, &migration),
        mutants: verify::mutants(&migration.pair, &migration.passes, request.mutants, request.seed),
        files: migration.files,
    }
}

/// Errors that the source lacked, lost comments, and functions with a Psych function's name.
fn flaws(selection: &Selection, migration: &Migration) -> Vec<String> {
    let written: Vec<_> =
        migration.files.iter().filter_map(|file| Some((file, file.output.as_ref()?))).collect();
    let before =
        migrate::findings(&selection.game_mod, written.iter().map(|(file, _)| &file.script));
    let after =
        migrate::findings(migration.pair.after(), written.iter().map(|(_, output)| &output.script));
    let mut flaws = Vec::new();
    for ((file, output), (before, after)) in written.into_iter().zip(before.iter().zip(&after)) {
        let errors = migrate::new_errors(before, after)
            .map(|it| format!("new error {}: {}", it.rule, it.message));
        let all = errors.chain(flaws_of_text(file, output));
        flaws.extend(all.map(|flaw| format!("{}: {flaw}", output.script.path.shown())));
    }
    flaws
}

fn flaws_of_text(file: &FileOutcome, output: &Output) -> Vec<String> {
    let [before, after] =
        [&file.bytes, &output.bytes].map(|bytes| parse_tolerant(&Source::decode(bytes).text).0);
    let comments = before.comments.iter().map(|&comment| before.text(comment).trim_end());
    let lost = comments.filter(|comment| !after.source.contains(comment));
    let (old, new) = (Scopes::new(&before), Scopes::new(&after));
    let defined = |scopes: &Scopes| -> FxHashSet<_> {
        let written = scopes.variables().filter(|variable| !variable.writes.is_empty());
        written.filter_map(|variable| Some(catalog::function(variable.name)?.name)).collect()
    };
    let mut look_alikes: Vec<_> = defined(&new).difference(&defined(&old)).copied().collect();
    look_alikes.sort_unstable();
    let lost = lost.map(|comment| format!("lost the comment {comment}"));
    lost.chain(look_alikes.iter().map(|name| format!("defines a look-alike of {name}"))).collect()
}

impl Migrations {
    pub(super) fn sum(measurements: Vec<Measurement>) -> Self {
        let (mut sum, mut seen, mut seconds) = (Self::default(), FxHashSet::default(), Vec::new());
        for measure in measurements {
            let can_run = |file: &&FileOutcome| {
                !matches!(file.script.role, Role::NeverLoaded(_))
                    && compile_error(&engine_text(&file.bytes)).is_none()
            };
            let files: Vec<_> = measure.files.iter().filter(can_run).collect();
            seconds.extend((!files.is_empty()).then_some(measure.seconds));
            files
                .into_iter()
                .filter(|file| seen.insert(file.bytes.clone()))
                .for_each(|file| sum.add(file));
            sum.flaws.extend(measure.flaws);
            sum.mutants.extend(measure.mutants);
        }
        seconds.sort_by(f64::total_cmp);
        sum.median_seconds = seconds.get(seconds.len() / 2).copied().unwrap_or(0.0);
        sum.longest_seconds = seconds.last().copied().unwrap_or(0.0);
        sum
    }

    fn add(&mut self, file: &FileOutcome) {
        let path = file.script.path.shown();
        self.scripts += 1;
        match (file.status, file.reasons.first()) {
            (Status::Migrated, _) => {
                self.migrated += 1;
                self.verdicts.add(file.verdict.name(), 1);
            }
            (Status::Kept, Some(reason)) => {
                self.kept.add(reason.kind.name(), 1);
                self.reasons.push(format!(
                    "{path}:{}: {}: {}",
                    reason.line,
                    reason.kind.name(),
                    reason.message
                ));
            }
            (Status::Kept, None) => self.kept.add("no reason given", 1),
            (Status::Unchanged, _) => self.unchanged += 1,
        }
        let target = file.output.as_ref().map(|output| output.script.dialect);
        self.lscript += usize::from(target == Some(Dialect::LScript));
        if let Some(reason) = file.reasons.first().filter(|_| file.status != Status::Kept) {
            self.stay_lua.add(reason.kind.name(), 1);
        }
        if file.status == Status::Migrated && file.verdict == Verdict::Unproven {
            let Calls { total, exercised, .. } = file.calls;
            self.unproven.push(format!("{path}: {exercised} of {total} calls ran"));
        }
        file.repairs.iter().for_each(|repair| self.repairs.add(repair.rule, 1));
        self.calls = [self.calls, file.calls].into_iter().sum();
        self.property_calls = [self.property_calls, file.property_calls].into_iter().sum();
    }
}
