//! The scenarios of one mod, kept across rounds so that only what a change touches is replayed.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::errors::without_place;
use super::goals::{Exercise, add_coverage};
use super::pair::{Pair, Side};
use super::plan::Plan;
use super::replay::Mismatch;
use super::run::Coverage;
use super::scenario::Scenario;
use super::scenario_state::{Doubt, ScenarioState};
use super::{Difference, ScriptError};
use crate::project;

/// Most differences come this early. Finding them first spares whole songs a second replay.
const START_SECONDS: f64 = 6.0;
/// Scenarios that are played at once. It is fixed, so that no result depends on the number of cores.
const BATCH: usize = 8;

/// Is told the name of each scenario that starts.
pub(super) type Progress<'a> = &'a (dyn Fn(&str) + Sync);

pub struct VerifyFailure {
    pub difference: Difference,
    /// The fewest scripts that we could find without whose change the difference is gone.
    pub culprits: Vec<String>,
    /// The scripts that act on the same object, and are `.lua` afterwards.
    pub partners: BTreeSet<String>,
    /// The line at which each original last acted on that object.
    pub lines: BTreeMap<String, usize>,
}

/// The scenarios that passed, each with what it ran of the scripts after.
#[derive(Default)]
pub struct Passes(pub(super) Vec<(Scenario, Coverage)>);

impl Passes {
    pub fn scenarios(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.iter().map(|(scenario, _)| scenario.name.as_str())
    }
}

pub struct Verifier<'a> {
    plan: Plan,
    /// The pair that the baselines and the passes are of.
    pair: Pair,
    progress: Progress<'a>,
}

impl<'a> Verifier<'a> {
    /// Plans from the whole mod, whichever of its scripts are changed.
    pub fn new(pair: &Pair, progress: Progress<'a>) -> Self {
        Self { plan: Plan::new(pair, progress), pair: pair.clone(), progress }
    }

    /// Takes every chart of the mod as it is, and no other scenario.
    pub fn of_every_chart(pair: &Pair, seed: u64, progress: Progress<'a>) -> Self {
        Self { plan: Plan::of_every_chart(pair, seed, progress), pair: pair.clone(), progress }
    }

    pub fn first_difference(&mut self) -> Option<(Difference, Scenario)> {
        let (pair, mut first) = (self.pair.clone(), None);
        self.compare(f64::INFINITY, |state, _, mismatch| {
            first = Some((state.explain(&pair, mismatch).0, state.scenario.clone()));
            None
        });
        first
    }

    /// If there are none, every scenario has passed with exactly this pair. Otherwise more may
    /// come once the culprits are dealt with.
    pub fn failures(&mut self, pair: &Pair) -> Vec<VerifyFailure> {
        self.switch_to(pair);
        let mut failures = Vec::new();
        for until in [START_SECONDS, f64::INFINITY] {
            self.compare(until, |state, doubt, mismatch| {
                let failure = state.diagnose(pair, doubt, mismatch);
                let culprits = failure.culprits.clone();
                failures.push(failure);
                Some(culprits)
            });
            if !failures.is_empty() {
                break;
            }
        }
        failures
    }

    /// Plays the open scenarios up to `until` seconds. `on_mismatch` ends that, or names the scripts
    /// that are about to change: the scenarios that load one are left for later.
    fn compare(
        &mut self,
        until: f64,
        mut on_mismatch: impl FnMut(&ScenarioState, &Doubt, Mismatch) -> Option<Vec<String>>,
    ) {
        let Self { plan, pair, progress } = self;
        let is_whole = until.is_infinite();
        let mut open: Vec<_> = plan.scenarios.iter_mut().collect();
        open.retain(|it| it.pass.is_none() && it.is_affected_by(pair));
        open.retain(|it| is_whole || it.scenario.is_whole_song() && !it.has_started_well);
        // A difference outdates passes, so what is short or was never tried comes first.
        open.sort_by_key(|it| (it.scenario.is_whole_song(), it.has_ever_passed));
        let (mut open, mut outdated) = (open.into_iter(), BTreeSet::new());
        loop {
            let next = open.by_ref().filter(|it| !it.loads_any(&outdated));
            let batch: Vec<_> = next.take(BATCH).collect();
            if batch.is_empty() {
                return;
            }
            let results = batch.par_iter().with_max_len(1).map(|state| {
                progress(&state.scenario.name);
                state.follow(pair, until)
            });
            let results: Vec<_> = results.collect();
            for (state, result) in batch.into_iter().zip(results) {
                let played = match result {
                    Ok(played) => played,
                    Err(_) if state.loads_any(&outdated) => continue,
                    Err(doubt) => match state.settle(pair, &doubt) {
                        Ok(played) => played,
                        Err(mismatch) => {
                            let Some(names) = on_mismatch(state, &doubt, *mismatch) else { return };
                            outdated.extend(names);
                            continue;
                        }
                    },
                };
                (state.has_started_well, state.has_ever_passed) = (true, is_whole);
                state.pass = is_whole.then_some(played);
            }
        }
    }

    /// Forgets what other versions of the scripts gave.
    fn switch_to(&mut self, pair: &Pair) {
        let old = std::mem::replace(&mut self.pair, pair.clone());
        let names = old.changes.keys().chain(pair.changes.keys());
        let changed: BTreeSet<_> =
            names.filter(|it| old.changes.get(*it) != pair.changes.get(*it)).cloned().collect();
        // A script that is kept loses its repairs.
        let original = |pair: &Pair, name: &str| {
            pair.script(name, Side::Before).and_then(|it| pair.side(Side::Before).read(&it).ok())
        };
        let mut changed_before = changed.clone();
        changed_before.retain(|name| original(&old, name) != original(pair, name));
        let progress = self.progress;
        self.plan.scenarios.par_iter_mut().with_max_len(1).for_each(|state| {
            if state.loads_any(&changed_before) {
                progress(&state.scenario.name);
                *state = ScenarioState::record(pair, state.scenario.clone());
            } else if state.loads_any(&changed) {
                state.pass = None;
            }
        });
    }

    /// How much of each script ran, by its name. A script that is new counts on the side after.
    pub fn exercises(&self) -> BTreeMap<String, Exercise> {
        let [mut before, mut after] = [Coverage::new(), Coverage::new()];
        for state in &self.plan.scenarios {
            add_coverage(&mut before, state.coverage());
            state.pass.iter().for_each(|pass| add_coverage(&mut after, &pass.coverage));
        }
        let exercises = self.pair.changes.keys().filter_map(|name| {
            let goals = self.plan.goals.get(name)?;
            let coverage = if goals.side == Side::Before { &before } else { &after };
            Some((name.clone(), goals.exercise(coverage.get(name))))
        });
        exercises.collect()
    }

    /// The first error of each script on the side before, by its key.
    pub fn script_errors(&self) -> BTreeMap<String, ScriptError> {
        let mut errors = BTreeMap::new();
        for ScenarioState { scenario, baseline, pass, .. } in &self.plan.scenarios {
            for (name, error) in &baseline.played.errors {
                errors.entry(name.clone()).or_insert_with(|| ScriptError {
                    scenario: scenario.name.clone(),
                    line: error.location.line.unwrap_or(1),
                    line_after: pass.as_ref().and_then(|it| it.errors.get(name)?.location.line),
                    text: without_place(&error.text).to_owned(),
                });
            }
        }
        errors
    }

    /// The charts and `events.json` files that could not be played.
    pub fn unreadable_charts(&self) -> &[project::Error] {
        &self.plan.unreadable_charts
    }

    pub fn into_passes(self) -> Passes {
        let states = self.plan.scenarios.into_iter();
        Passes(states.filter_map(|it| Some((it.scenario, it.pass?.coverage))).collect())
    }
}
