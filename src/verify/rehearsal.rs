//! Playing the original alone, to learn what it reaches and to fit the scenario to it.

use std::collections::BTreeSet;

use super::pair::{Pair, Side};
use super::recording::Recording;
use super::scenario::Scenario;
use crate::host::{Host, Message, MessageKind};

/// How often a rehearsal drops events and tries again.
const ATTEMPTS: usize = 3;

pub(super) struct Rehearsal {
    pub recording: Recording,
    /// A handler ran as a pause ended, so the scenario lost that pause.
    pub dropped_a_pause: bool,
}

/// Drops the guesses that make a changed script fail, and ends the scenario early if that does not help.
pub(super) fn rehearse(pair: &Pair, scenario: &mut Scenario) -> Rehearsal {
    let (mut attempts, mut dropped_a_pause) = (0, false);
    loop {
        let (mut stumbles, mut parted_at) = (Stumbles::default(), None);
        let recording = Recording::play(pair, scenario, Side::Before, |host, frame| {
            if frame.step.goes_on && !scenario.guesses.is_empty() {
                stumbles.look(pair, scenario, host);
            }
            parted_at = frame.step.parts.then(|| host.time());
            parted_at.is_none()
        });
        if let Some(time) = parted_at {
            scenario.drop_pause_before(time);
            dropped_a_pause = true;
            continue;
        }
        let Some(&(_, time)) = stumbles.found.first() else {
            return Rehearsal { recording, dropped_a_pause };
        };
        attempts += 1;
        if attempts < ATTEMPTS {
            let culprits: BTreeSet<_> = stumbles.found.iter().map(|(guess, _)| *guess).collect();
            for index in culprits.into_iter().rev() {
                scenario.guesses.remove(index);
            }
        } else {
            scenario.options.seconds = Some(time - 1.5 / f64::from(scenario.options.fps));
        }
    }
}

#[derive(Default)]
struct Stumbles {
    /// With each spell of errors after a guess: the latest guess, and the time.
    found: Vec<(usize, f64)>,
    errors: Errors,
    was_failing: bool,
    /// The song's furthest so far.
    position: Option<f64>,
}

impl Stumbles {
    fn look(&mut self, pair: &Pair, scenario: &Scenario, host: &Host) {
        let is_failing = self.errors.have_grown(pair, host);
        // The errors of the first frame are those of the creation.
        let Some(position) = self.position else {
            self.position = Some(host.song_position());
            return;
        };
        let position = position.max(host.song_position());
        let latest = scenario.guesses.partition_point(|it| it.time <= position).checked_sub(1);
        let culprit = latest.filter(|_| is_failing && !self.was_failing);
        self.found.extend(culprit.map(|at| (at, host.time())));
        (self.was_failing, self.position) = (is_failing, Some(position));
    }
}

/// Follows the errors of changed scripts that an odd value could have caused.
#[derive(Default)]
struct Errors {
    messages_read: usize,
    indices: Vec<usize>,
    count: u64,
}

impl Errors {
    fn have_grown(&mut self, pair: &Pair, host: &Host) -> bool {
        let counts = |message: &Message| {
            let is_changed = || {
                let place = pair.place(&message.location, Side::Before);
                place.is_none_or(|place| pair.changes.contains_key(&place.script))
            };
            let is_missing_function = message.text.contains("attempt to call a nil value");
            message.kind == MessageKind::Error && !is_missing_function && is_changed()
        };
        let messages = host.messages();
        let new = std::mem::replace(&mut self.messages_read, messages.len())..messages.len();
        self.indices.extend(new.filter(|&index| counts(&messages[index])));
        let count = self.indices.iter().map(|&index| messages[index].count).sum();
        std::mem::replace(&mut self.count, count) < count
    }
}
