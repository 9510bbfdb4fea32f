//! Recording the side before, and dropping the guessed events that it cannot take.
//!
//! An event script may fail on a value that no chart gives it, such as `1` for an object's name.
//! What the two dialects do after such an error says nothing about the mod.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::pair::Pair;
use super::recording::Recording;
use super::run::Step;
use super::scenario::Scenario;
use crate::host::{Host, Location};

/// How often guesses are dropped before the scenario is cut short instead.
const ATTEMPTS: usize = 2;
/// In milliseconds. An event this late loads its script and never fires.
const NEVER: f64 = 1e9;

pub(super) fn record(pair: &Pair, scenario: &mut Scenario) -> Recording {
    let (mut recording, mut errors) = play(pair, scenario);
    if scenario.guesses.is_empty() || errors.frames.is_empty() {
        return recording;
    }
    let mut without_guesses = scenario.clone();
    without_guesses.guesses.iter_mut().for_each(|guess| guess.time = NEVER);
    let own_errors = play(pair, &without_guesses).1.frames.into_iter().flat_map(|it| it.locations);
    let own_errors: FxHashSet<_> = own_errors.collect();
    for attempt in 0..=ATTEMPTS {
        let caused = errors.caused_by_guesses(&own_errors);
        let Some(&(_, time)) = caused.first() else { break };
        if attempt < ATTEMPTS {
            let culprits: BTreeSet<_> = caused.iter().map(|(guess, _)| *guess).collect();
            culprits.into_iter().rev().for_each(|index| _ = scenario.guesses.remove(index));
        } else {
            scenario.options.seconds = Some(time - 1.5 / f64::from(scenario.options.fps));
        }
        (recording, errors) = play(pair, scenario);
    }
    recording
}

fn play(pair: &Pair, scenario: &Scenario) -> (Recording, BaselineErrors) {
    let mut errors = BaselineErrors::default();
    let recording = Recording::play(pair, scenario, |host, step| {
        if !scenario.guesses.is_empty() {
            errors.note(scenario, host, step);
        }
    });
    (recording, errors)
}

#[derive(Default)]
struct BaselineErrors {
    frames: Vec<FailingFrame>,
    frame_count: usize,
    /// The song's furthest position so far.
    position: f64,
}

struct FailingFrame {
    index: usize,
    time: f64,
    latest_guess: Option<usize>,
    locations: Vec<Location>,
}

impl BaselineErrors {
    fn note(&mut self, scenario: &Scenario, host: &Host, step: &Step) {
        self.frame_count += 1;
        self.position = self.position.max(host.song_position());
        // No value is to blame for a function that does not exist.
        let errors = step.errors.iter().map(|error| &error.message);
        let errors = errors.filter(|error| !error.text.contains("attempt to call a nil value"));
        let locations: Vec<_> = errors.map(|error| error.location.clone()).collect();
        if !locations.is_empty() {
            let fired = scenario.guesses.partition_point(|guess| guess.time <= self.position);
            let (index, latest_guess) = (self.frame_count, fired.checked_sub(1));
            self.frames.push(FailingFrame { index, time: host.time(), latest_guess, locations });
        }
    }

    /// For each run of frames with errors other than `own_errors`: the guess before it, and its time.
    fn caused_by_guesses(&self, own_errors: &FxHashSet<Location>) -> Vec<(usize, f64)> {
        let is_new = |it: &&FailingFrame| it.locations.iter().any(|at| !own_errors.contains(at));
        let frames: Vec<_> = self.frames.iter().filter(is_new).collect();
        let runs = frames.chunk_by(|a, b| a.index + 1 == b.index);
        runs.filter_map(|run| Some((run[0].latest_guess?, run[0].time))).collect()
    }
}
