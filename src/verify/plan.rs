//! Which scenarios to play. The plan is made from the whole mod, whichever scripts are changed.
//!
//! 1. Each of its songs, whole.
//! 2. For each set of scripts that load together, short built songs with the other preferences and a death.
//! 3. Built songs for the code that has still not run. One that runs nothing new is dropped.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::built_songs::{Builder, CoverageGoal, Setting};
use super::goals::{ScriptGoals, add_coverage};
use super::pair::{Pair, Side};
use super::real_songs::{self, RealSong};
use super::run::Coverage;
use super::scenario::Scenario;
use super::scenario_state::ScenarioState;
use super::variations::{self, DEATH, OTHER_PREFERENCES, PLAIN, VARIATIONS, Variation};
use super::verifier::Progress;
use crate::host::{End, Options, Ran};
use crate::project::{self, Role};

pub(super) struct Plan {
    pub scenarios: Vec<ScenarioState>,
    /// Of every script that can run, by its name.
    pub goals: BTreeMap<String, ScriptGoals>,
    pub unreadable_charts: Vec<project::Error>,
}

impl Plan {
    pub fn new(pair: &Pair, progress: Progress) -> Self {
        let (songs, unreadable_charts) = real_songs::read_all(pair);
        let goals = goals_of(pair, &songs);
        let songs = real_songs::distinct(songs, |name| {
            goals.get(name).is_some_and(|script| script.hints.tests("difficulty"))
        });
        let mut planner = Planner {
            pair,
            progress,
            builder: Builder::new(&songs, &goals),
            scenarios: Vec::new(),
            covered: Coverage::new(),
        };
        planner.add_real_songs(&songs);
        planner.add_script_sets(&songs, &goals);
        planner.add_for_code_that_never_ran(&goals);
        let scenarios = planner.scenarios;
        Self { scenarios, goals, unreadable_charts }
    }

    /// No plan at all: every chart, at the game's own frame rate.
    pub fn of_every_chart(pair: &Pair, seed: u64, progress: Progress) -> Self {
        let (songs, unreadable_charts) = real_songs::read_all(pair);
        let options = Options { seed, ..Options::default() };
        let scenarios =
            songs.iter().map(|it| Scenario { options: options.clone(), ..it.scenario() });
        let scenarios = record(pair, scenarios.collect(), progress);
        Self { scenarios, goals: goals_of(pair, &songs), unreadable_charts }
    }
}

fn goals_of(pair: &Pair, songs: &[RealSong]) -> BTreeMap<String, ScriptGoals> {
    let before = pair.side(Side::Before);
    let own = before.scripts().iter().filter(|it| !matches!(it.role, Role::NeverLoaded(_)));
    let own = own.map(|script| &script.key).chain(pair.changes.keys()).filter_map(|name| {
        let side =
            if pair.script(name, Side::Before).is_some() { Side::Before } else { Side::After };
        Some((name, (pair.script(name, side)?, side)))
    });
    let loaded = songs.iter().flat_map(|song| &song.loads);
    let loaded = loaded.map(|(name, script)| (name, (script.clone(), Side::Before)));
    let scripts: BTreeMap<_, _> = loaded.chain(own).collect();
    let goals = scripts.into_par_iter().filter_map(|(name, (script, side))| {
        Some((name.clone(), ScriptGoals::new(pair, script, side)?))
    });
    goals.collect()
}

fn record(pair: &Pair, scenarios: Vec<Scenario>, progress: Progress) -> Vec<ScenarioState> {
    let states = scenarios.into_par_iter().with_max_len(1).map(|scenario| {
        progress(&scenario.name);
        ScenarioState::record(pair, scenario)
    });
    states.collect()
}

struct Planner<'a> {
    pair: &'a Pair,
    progress: Progress<'a>,
    builder: Builder<'a>,
    scenarios: Vec<ScenarioState>,
    covered: Coverage,
}

impl Planner<'_> {
    fn add(&mut self, scenarios: Vec<Scenario>) {
        for state in record(self.pair, scenarios, self.progress) {
            add_coverage(&mut self.covered, state.coverage());
            self.scenarios.push(state);
        }
    }

    /// Tells whether any of them ran new code.
    fn add_if_new_code_runs(&mut self, scenarios: Vec<Scenario>) -> bool {
        let size = |it: &Coverage| -> usize {
            it.values().map(|ran| 1 + ran.lines.len() + ran.calls.len()).sum()
        };
        let count = self.scenarios.len();
        for state in record(self.pair, scenarios, self.progress) {
            let known = size(&self.covered);
            add_coverage(&mut self.covered, state.coverage());
            self.scenarios.extend((size(&self.covered) > known).then_some(state));
        }
        self.scenarios.len() > count
    }

    fn add_real_songs(&mut self, songs: &[RealSong]) {
        let with_pauses = |real: &RealSong| {
            let mut scenario = Scenario { spawns_late: true, ..real.scenario() };
            self.builder.add_short_pauses(&mut scenario, real.loads.keys().map(String::as_str));
            scenario
        };
        self.add(songs.iter().map(with_pauses).collect());
        let fatal = self.scenarios.iter().filter(|it| it.baseline.end == Some(End::GameOver));
        let in_practice = fatal.map(|ScenarioState { scenario, .. }| {
            let name = format!("{} in practice mode", scenario.name);
            let mut scenario = Scenario { name, ..scenario.clone() };
            variations::set(&mut scenario.options, "practice=true");
            scenario
        });
        self.add(in_practice.collect());
    }

    /// These are played even if they run no new line, since `downscroll and 600 or 50` is one line,
    /// and since two scripts may clash only there.
    fn add_script_sets(&mut self, songs: &[RealSong], goals: &BTreeMap<String, ScriptGoals>) {
        let whole = |name| {
            let (name, script) = goals.get_key_value(name)?;
            Some(CoverageGoal {
                name,
                script,
                step: script.awaited_step(&Ran::default()).unwrap_or(0),
            })
        };
        let (mut sets, mut scenarios) = (BTreeSet::new(), Vec::new());
        let unplayed = goals.keys().filter(|name| !self.covered.contains_key(*name));
        let mut groups = self.builder.groups(unplayed.filter_map(whole));
        let plain = groups.iter().filter_map(|(at, group)| self.builder.build(at, group, &PLAIN));
        scenarios.extend(plain);
        for (index, real) in songs.iter().enumerate() {
            if sets.insert(real.script_set()) {
                groups
                    .insert(Setting::of_song(index), real.loads.keys().filter_map(whole).collect());
            }
        }
        for (setting, mut group) in groups {
            scenarios.extend(self.builder.build_short(&setting, &DEATH));
            group.retain(|goal| !goal.script.preferences.is_empty());
            scenarios.extend(self.builder.build(&setting, &group, &OTHER_PREFERENCES));
        }
        self.add(scenarios);
    }

    fn add_for_code_that_never_ran(&mut self, goals: &BTreeMap<String, ScriptGoals>) {
        self.try_variation(goals, &PLAIN);
        let groups = self.unmet(goals, &[]).into_iter();
        let renamed = groups.flat_map(|(at, group)| self.builder.build_with_names(&at, &group));
        self.add_if_new_code_runs(renamed.collect());
        VARIATIONS.iter().for_each(|variation| _ = self.try_variation(goals, variation));
        for seed in variations::other_seeds() {
            if !self.try_variation(goals, &seed) {
                break;
            }
        }
    }

    fn try_variation(
        &mut self,
        goals: &BTreeMap<String, ScriptGoals>,
        variation: &Variation,
    ) -> bool {
        let groups = self.unmet(goals, variation.hints).into_iter();
        let built = groups.filter_map(|(at, group)| self.builder.build(&at, &group, variation));
        self.add_if_new_code_runs(built.collect())
    }

    /// The scripts with code that has not run, and with one of these words if there are any.
    fn unmet<'g>(
        &self,
        goals: &'g BTreeMap<String, ScriptGoals>,
        words: &[&str],
    ) -> BTreeMap<Setting, Vec<CoverageGoal<'g>>> {
        let hinted = goals.iter().filter(|(_, it)| words.is_empty() || it.hints.mentions(words));
        self.builder.groups(hinted.filter_map(|(name, script)| {
            let step = script.awaited_step(self.covered.get(name)?)?;
            Some(CoverageGoal { name, script, step })
        }))
    }
}
