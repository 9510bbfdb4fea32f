//! The scenarios of one mod, kept across rounds so that only what a change touches is replayed.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::Difference;
use super::pair::Pair;
use super::plan::{Planner, Wish};
use super::replay::{Manner, replay};
use super::run::Reach;
use super::scenario::Scenario;
use super::target::{Exercise, Target};
use super::trial::{Dated, Objection, Trial};
use super::variations::{self, VARIATIONS};
use crate::host::{End, Ran};

/// The scenarios that passed, each with what it ran of the scripts after.
#[derive(Default)]
pub struct Evidence(pub(super) Vec<(Scenario, Reach)>);

impl Evidence {
    pub fn scenarios(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.iter().map(|(scenario, _)| scenario.name.as_str())
    }
}

pub struct Proof<'a> {
    targets: BTreeMap<String, Target>,
    planner: Planner,
    waves_planned: usize,
    trials: Vec<Trial>,
    /// The pair will be mended and tried again, and its changed scripts may not fail.
    is_migration: bool,
    /// Is told the name of each scenario that starts.
    progress: &'a (dyn Fn(&str) + Sync),
}

impl<'a> Proof<'a> {
    /// Later pairs may change fewer scripts than this one, but no others.
    pub fn new(pair: &Pair, progress: &'a (dyn Fn(&str) + Sync)) -> Self {
        let targets = pair
            .changes
            .par_iter()
            .filter_map(|(name, _)| Some((name.clone(), Target::new(pair, name)?)));
        Self {
            targets: targets.collect(),
            planner: Planner::new(pair),
            waves_planned: 0,
            trials: Vec::new(),
            is_migration: false,
            progress,
        }
    }

    /// An error that a changed script already had becomes an objection.
    pub fn for_migration(self) -> Self {
        Self { is_migration: true, ..self }
    }

    /// Replays until something speaks against the pair. If nothing does, every scenario
    /// has passed with exactly this pair.
    pub fn run(&mut self, pair: &Pair) -> Vec<Objection> {
        self.try_all(pair).err().unwrap_or_default()
    }

    /// Every objection to a migration outdates the passes so far, so there the costly ones come last.
    fn try_all(&mut self, pair: &Pair) -> Result<(), Vec<Objection>> {
        self.drop_songs_of_failed_scripts(pair);
        let is_migration = self.is_migration;
        loop {
            self.each(|trial| trial.needs_preview, |trial| trial.preview(pair, is_migration))?;
            self.rehearse(pair)?;
            if !is_migration {
                self.compare(pair, |_| true)?;
            }
            if !(self.plan_wave(pair)? || self.forget_stale(pair)) {
                self.compare(pair, |scenario| !scenario.is_whole_song())?;
                return self.compare(pair, |_| true);
            }
        }
    }

    /// Works on the open trials, the costliest first. Objections keep the order of their trials.
    fn each(
        &mut self,
        is_open: impl Fn(&Trial) -> bool,
        work: impl Fn(&mut Trial) -> Vec<Objection> + Sync,
    ) -> Result<(), Vec<Objection>> {
        let progress = self.progress;
        let mut open: Vec<_> =
            self.trials.iter_mut().filter(|it| is_open(it)).enumerate().collect();
        open.sort_by_key(|(_, trial)| Reverse(trial.cost));
        let heard = open.into_iter().par_bridge().map(|(place, trial)| {
            progress(&trial.scenario.name);
            (place, work(trial))
        });
        verdict(heard.collect::<BTreeMap<_, _>>().into_values().flatten().collect())
    }

    fn rehearse(&mut self, pair: &Pair) -> Result<(), Vec<Objection>> {
        let (is_open, is_migration) = (|trial: &Trial| trial.before.is_none(), self.is_migration);
        let songs = self.trials.iter().filter(|it| is_open(it) && it.scenario.is_whole_song());
        let has_spare_cores = songs.count() <= rayon::current_num_threads();
        self.each(is_open, |trial| {
            trial.rehearse(pair, has_spare_cores && trial.scenario.is_whole_song());
            if is_migration { trial.failures(pair) } else { Vec::new() }
        })
    }

    fn compare(
        &mut self,
        pair: &Pair,
        is_due: fn(&Scenario) -> bool,
    ) -> Result<(), Vec<Objection>> {
        self.each(|it| it.pass.is_none() && is_due(&it.scenario), |trial| trial.compare(pair))
    }

    /// The first difference of a pair that is only tried out. `until` is in seconds.
    pub fn difference(
        &self,
        pair: &Pair,
        scenario: &Scenario,
        until: Option<f64>,
    ) -> Option<Difference> {
        (self.progress)(&scenario.name);
        let manner = Manner { until, ..Manner::default() };
        replay(pair, scenario, manner).difference
    }

    /// Whether something landed, or would have landed, one frame late as a pause ended.
    pub fn was_late(&self) -> bool {
        self.trials.iter().any(|trial| trial.pass.is_some() && trial.was_late)
    }

    pub fn into_evidence(self) -> Evidence {
        let passed = self.trials.into_iter().filter_map(|it| Some((it.scenario, it.pass?.value)));
        Evidence(passed.collect())
    }

    pub fn exercise(&self, name: &str) -> Exercise {
        let target = self.targets.get(name);
        target
            .map(|target| target.exercise(self.ran(name, target.side).as_ref()))
            .unwrap_or_default()
    }

    /// What ran of a script on one side; `None` if it was never loaded.
    fn ran(&self, name: &str, side: usize) -> Option<Ran> {
        let mut runs = self.trials.iter().filter_map(|trial| trial.reach(side)?.get(name));
        let mut all = runs.next()?.clone();
        runs.for_each(|ran| _ = add(&mut all, ran));
        Some(all)
    }

    /// A whole song is not worth a replay once the scripts that it was chosen for are out.
    fn drop_songs_of_failed_scripts(&mut self, pair: &Pair) {
        let rehearsed = self.trials.iter().filter_map(|trial| trial.reach(0));
        let mut loaded: BTreeSet<_> = rehearsed.flat_map(|reach| reach.keys().cloned()).collect();
        self.trials.retain(|trial| {
            let (Some(names), None) = (&trial.failed_with, &trial.before) else { return true };
            let known = loaded.len();
            loaded.extend(names.iter().filter(|name| pair.changes.contains_key(*name)).cloned());
            loaded.len() > known
        });
    }

    /// Adds the scenarios of the next kind. False when no kind is left.
    fn plan_wave(&mut self, pair: &Pair) -> Result<bool, Vec<Objection>> {
        let mut covered: Reach = pair
            .names()
            .filter_map(|name| Some((name.clone(), self.ran(name, self.targets.get(name)?.side)?)))
            .collect();
        let wishes = self.targets.iter().filter(|(name, _)| pair.changes.contains_key(*name));
        let wishes = wishes.filter_map(|(name, target)| {
            let step = covered.get(name).map_or_else(
                || target.awaited_step(&Ran::default()).or(Some(0)),
                |ran| target.awaited_step(ran),
            )?;
            Some(Wish { name, target, step })
        });
        let wishes: Vec<_> = wishes.collect();
        let wave = self.waves_planned;
        let candidates = match wave {
            0 => self.planner.covering_songs(pair),
            1 => self.planner.named_songs(&wishes),
            2 => self.survived(&wishes),
            3 => self.planner.varied(&VARIATIONS[0], &wishes),
            4 => self.planner.recast(&wishes),
            _ => match VARIATIONS.get(wave - 4) {
                Some(variation) => self.planner.varied(variation, &wishes),
                None => return Ok(false),
            },
        };
        self.waves_planned += 1;
        let mut trials: Vec<_> = candidates.into_iter().map(Trial::new).collect();
        if wave > 0 {
            trials.iter_mut().par_bridge().for_each(|trial| {
                (self.progress)(&trial.scenario.name);
                trial.rehearse(pair, false);
            });
            let is_added = |wish: &Wish| wish.target.side == 1 && !covered.contains_key(wish.name);
            let has_added = wave == 3 && wishes.iter().any(is_added);
            trials.retain(|trial| extends(&mut covered, trial, pair) || has_added);
        }
        let failures = trials.iter().filter(|_| self.is_migration).flat_map(|it| it.failures(pair));
        let failures = failures.collect();
        self.trials.extend(trials);
        verdict(failures).map(|()| true)
    }

    /// The songs in which the player died, in practice mode.
    fn survived(&self, wishes: &[Wish]) -> Vec<Scenario> {
        let is_cut_short = |trial: &&Trial| {
            trial.before.as_ref().is_some_and(|Dated { value: before, .. }| {
                before.end == Some(End::GameOver)
                    && wishes.iter().any(|wish| before.reach.contains_key(wish.name))
            })
        };
        let fatal = self.trials.iter().filter(is_cut_short);
        let in_practice = fatal.map(|Trial { scenario, .. }| {
            let mut scenario = Scenario {
                name: format!("{} in practice mode", scenario.name),
                ..scenario.clone()
            };
            variations::set(&mut scenario.options, "practice=true");
            scenario
        });
        in_practice.collect()
    }

    /// Forgets what other versions of the scripts gave, and drops the open trials that reach nothing
    /// of their own any more. Tells whether one must be rehearsed again.
    fn forget_stale(&mut self, pair: &Pair) -> bool {
        let mut covered = Reach::new();
        self.trials.retain(|trial| {
            extends(&mut covered, trial, pair) || trial.has_differed || trial.has_passed(pair)
        });
        self.trials.iter_mut().for_each(|trial| trial.forget_stale(pair));
        self.trials.iter().any(|trial| trial.before.is_none())
    }
}

fn verdict(objections: Vec<Objection>) -> Result<(), Vec<Objection>> {
    if objections.is_empty() { Ok(()) } else { Err(objections) }
}

/// Tells whether that added anything.
fn add(all: &mut Ran, more: &Ran) -> bool {
    let known = all.lines.len() + all.calls.len();
    all.lines.extend(&more.lines);
    all.calls.extend(&more.calls);
    all.lines.len() + all.calls.len() > known
}

/// Adds what ran of the changed scripts, and tells whether any of it is new.
fn extends(covered: &mut Reach, trial: &Trial, pair: &Pair) -> bool {
    let mut is_new = false;
    for (name, ran) in
        trial.reach(0).into_iter().flatten().filter(|(name, _)| pair.changes.contains_key(*name))
    {
        is_new |= !covered.contains_key(name);
        is_new |= add(covered.entry(name.clone()).or_default(), ran);
    }
    is_new
}
