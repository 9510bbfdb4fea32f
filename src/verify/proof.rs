//! The scenarios of one mod, kept across rounds so that only what a change touches is replayed.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::blame::{self, Touch};
use super::pair::{Pair, SIDES};
use super::plan::{Planner, Wish};
use super::replay::{Manner, Reach, Replay, replay};
use super::scenario::Scenario;
use super::target::{Exercise, Target};
use super::variations::{self, VARIATIONS};
use super::{Difference, Failure};
use crate::host::{End, Ran};

/// Why a pair cannot stand.
pub enum Objection {
    Fails(Failure),
    Differs {
        difference: Box<Difference>,
        scenario: Box<Scenario>,
        /// The changed scripts that ran, likeliest first.
        suspects: Vec<String>,
        /// The first suspect wrote the value in that very frame.
        is_certain: bool,
    },
}

/// Most objections come this early in a song. Hearing them first spares whole songs a second replay.
const PREVIEW_SECONDS: f64 = 12.0;

struct Trial {
    scenario: Scenario,
    /// It is a whole song whose start has not passed yet.
    needs_preview: bool,
    was_late: bool,
    /// Of its last replay that found nothing.
    passed: Option<Pass>,
    /// The changed scripts that it loaded, if its last replay ended at a failure rather than a difference.
    failed_with: Option<Vec<String>>,
}

struct Pass {
    reach: [Reach; 2],
    /// The version of each changed script that it loaded.
    digests: BTreeMap<String, u64>,
    end: Option<End>,
}

impl Pass {
    fn holds_for(&self, pair: &Pair) -> bool {
        self.digests == digests(pair, &self.reach)
    }
}

fn digests(pair: &Pair, reach: &[Reach; 2]) -> BTreeMap<String, u64> {
    let loaded =
        pair.changes.iter().filter(|(name, _)| reach.iter().any(|side| side.contains_key(*name)));
    loaded.map(|(name, change)| (name.clone(), change.digest)).collect()
}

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
    manner: Manner,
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
            manner: Manner::default(),
            progress,
        }
    }

    /// An error that a changed script already had becomes an objection.
    pub fn refusing_failures(self) -> Self {
        Self { manner: Manner { stops_at_failures: true, ..self.manner }, ..self }
    }

    /// Replays until something speaks against the pair. If nothing does, every scenario
    /// has passed with exactly this pair.
    pub fn run(&mut self, pair: &Pair) -> Vec<Objection> {
        self.drop_songs_of_failed_scripts(pair);
        loop {
            let mut objections = self.try_open_trials(pair, Some(PREVIEW_SECONDS));
            if objections.is_empty() {
                objections = self.try_open_trials(pair, None);
            }
            if !objections.is_empty() || !(self.plan_wave(pair) || self.reopen_stale_trials(pair)) {
                return objections;
            }
        }
    }

    /// Whether the same object still differs by then. Another difference has another culprit.
    pub fn still_differs(&self, pair: &Pair, scenario: &Scenario, earlier: &Difference) -> bool {
        (self.progress)(&scenario.name);
        let manner = Manner { stops_at_failures: false, until: Some(earlier.time) };
        replay(pair, scenario, manner).difference.is_some_and(|now| now.object == earlier.object)
    }

    /// Whether something landed, or would have landed, one frame late as a pause ended.
    pub fn was_late(&self) -> bool {
        self.trials.iter().any(|trial| trial.passed.is_some() && trial.was_late)
    }

    pub fn into_evidence(self) -> Evidence {
        let passed = self.trials.into_iter().filter_map(|trial| {
            let [_, after] = trial.passed?.reach;
            Some((trial.scenario, after))
        });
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
        let mut runs =
            self.trials.iter().filter_map(|trial| trial.passed.as_ref()?.reach[side].get(name));
        let mut all = runs.next()?.clone();
        runs.for_each(|ran| _ = add(&mut all, ran));
        Some(all)
    }

    /// A whole song is not worth a replay once the scripts that it was chosen for are out.
    fn drop_songs_of_failed_scripts(&mut self, pair: &Pair) {
        let passes = self.trials.iter().filter_map(|trial| trial.passed.as_ref());
        let mut loaded: BTreeSet<_> =
            passes.flat_map(|pass| pass.digests.keys().cloned()).collect();
        self.trials.retain(|trial| {
            let is_whole_song = trial.scenario.options.seconds.is_none();
            let Some(names) = trial.failed_with.as_ref().filter(|_| is_whole_song) else {
                return true;
            };
            let known = loaded.len();
            loaded.extend(names.iter().filter(|name| pair.changes.contains_key(*name)).cloned());
            loaded.len() > known
        });
    }

    /// With a time, only previews them.
    fn try_open_trials(&mut self, pair: &Pair, until: Option<f64>) -> Vec<Objection> {
        let (manner, progress) = (Manner { until, ..self.manner }, self.progress);
        let is_open =
            |trial: &&mut Trial| trial.passed.is_none() && trial.needs_preview == until.is_some();
        let open = self.trials.par_iter_mut().with_max_len(1).filter(is_open);
        let objections = open.flat_map_iter(|trial| {
            progress(&trial.scenario.name);
            let mut result = replay(pair, &trial.scenario, manner);
            while let Some(time) = result.parted_at {
                trial.scenario.drop_pause_before(time);
                result = Replay { was_late: true, ..replay(pair, &trial.scenario, manner) };
            }
            let digests = digests(pair, &result.reach);
            trial.failed_with =
                (!result.failures.is_empty()).then(|| digests.keys().cloned().collect());
            if result.difference.is_some() || !result.failures.is_empty() {
                return object(pair, &trial.scenario, result);
            }
            trial.was_late |= result.was_late;
            if !std::mem::take(&mut trial.needs_preview) {
                trial.passed = Some(Pass { reach: result.reach, digests, end: result.end });
            }
            Vec::new()
        });
        objections.collect()
    }

    /// Adds the scenarios of the next kind. False when no kind is left.
    fn plan_wave(&mut self, pair: &Pair) -> bool {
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
        let mut candidates = match wave {
            0 => self.planner.covering_songs(pair),
            1 => self.planner.named_songs(&wishes),
            2 => self.survived(&wishes),
            3 => self.planner.varied(&VARIATIONS[0], &wishes),
            4 => self.planner.recast(&wishes),
            _ => match VARIATIONS.get(wave - 4) {
                Some(variation) => self.planner.varied(variation, &wishes),
                None => return false,
            },
        };
        self.waves_planned += 1;
        if wave > 0 {
            let rehearse = |scenario: &mut Scenario| {
                (self.progress)(&scenario.name);
                scenario.rehearse(pair)
            };
            let reaches: Vec<_> = candidates.par_iter_mut().with_max_len(1).map(rehearse).collect();
            let is_added = |wish: &Wish| wish.target.side == 1 && !covered.contains_key(wish.name);
            let (has_added, mut reaches) =
                (wave == 3 && wishes.iter().any(is_added), reaches.iter());
            candidates.retain(|_| {
                reaches.next().is_some_and(|reach| extends(&mut covered, reach, pair)) || has_added
            });
        }
        self.trials.extend(candidates.into_iter().map(|scenario| Trial {
            needs_preview: scenario.options.seconds.is_none(),
            scenario,
            was_late: false,
            passed: None,
            failed_with: None,
        }));
        true
    }

    /// The songs in which the player died, in practice mode.
    fn survived(&self, wishes: &[Wish]) -> Vec<Scenario> {
        let is_cut_short = |pass: &Pass| {
            pass.end == Some(End::GameOver)
                && wishes.iter().any(|wish| pass.reach[0].contains_key(wish.name))
        };
        let fatal =
            self.trials.iter().filter(|trial| trial.passed.as_ref().is_some_and(is_cut_short));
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

    /// Reopens the trials that passed with other versions of their scripts, and drops those of them
    /// that reach nothing of their own any more. False if there are none.
    fn reopen_stale_trials(&mut self, pair: &Pair) -> bool {
        let is_stale =
            |trial: &Trial| trial.passed.as_ref().is_some_and(|pass| !pass.holds_for(pair));
        let mut covered = Reach::new();
        self.trials.retain_mut(|trial| {
            let is_useful = trial
                .passed
                .as_ref()
                .is_some_and(|pass| extends(&mut covered, &pass.reach[0], pair));
            let is_stale = is_stale(trial);
            trial.passed.take_if(|_| is_stale);
            is_useful || !is_stale
        });
        self.trials.iter().any(|trial| trial.passed.is_none())
    }
}

/// Tells whether that added anything.
fn add(all: &mut Ran, more: &Ran) -> bool {
    let known = all.lines.len() + all.calls.len();
    all.lines.extend(&more.lines);
    all.calls.extend(&more.calls);
    all.lines.len() + all.calls.len() > known
}

/// Adds what ran of the changed scripts, and tells whether any of it is new.
fn extends(covered: &mut Reach, reach: &Reach, pair: &Pair) -> bool {
    let mut is_new = false;
    for (name, ran) in reach.iter().filter(|(name, _)| pair.changes.contains_key(*name)) {
        is_new |= !covered.contains_key(name);
        is_new |= add(covered.entry(name.clone()).or_default(), ran);
    }
    is_new
}

fn object(pair: &Pair, scenario: &Scenario, replay: Replay) -> Vec<Objection> {
    let Some(mut difference) = replay.difference else {
        return replay.failures.into_iter().map(Objection::Fails).collect();
    };
    let time = difference.time;
    let mut touches = Vec::new();
    let written = [&mut difference.written_before, &mut difference.written_after];
    for ((side, watch), written) in SIDES.into_iter().zip(replay.watches).zip(written) {
        let found = match watch {
            Some(watch) => blame::touches(pair, scenario, side, watch, time),
            None => {
                Vec::from_iter(written.take().map(|place| Touch { place, time, is_write: true }))
            }
        };
        *written = found.first().map(|touch| touch.place.clone());
        touches.extend(
            found
                .into_iter()
                .map(|touch| (pair.name_of(&touch.place.script, side).to_owned(), touch)),
        );
    }
    touches.retain(|(name, _)| pair.changes.contains_key(name));
    touches.sort_by(|(_, a), (_, b)| b.time.total_cmp(&a.time));
    // The creation counts as part of the first frame.
    let is_fresh = |touch: &Touch| {
        touch.is_write && touch.time >= time - 1.5 / f64::from(scenario.options.fps)
    };
    let mut writers = touches.iter().filter(|(_, touch)| is_fresh(touch)).map(|(name, _)| name);
    let is_certain = writers
        .next()
        .is_some_and(|first| *first == touches[0].0 && writers.all(|other| other == first));
    let suspects =
        touches.into_iter().map(|(name, _)| name).chain(digests(pair, &replay.reach).into_keys());
    let suspects = suspects.collect::<indexmap::IndexSet<_>>().into_iter().collect();
    let (difference, scenario) = (Box::new(difference), Box::new(scenario.clone()));
    vec![Objection::Differs { difference, scenario, suspects, is_certain }]
}
