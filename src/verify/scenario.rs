//! One thing to play on both sides.

use std::collections::BTreeSet;

use super::pair::{Pair, SIDES, Side};
use super::replay::{self, Reach};
use crate::host::{Host, Input, Message, MessageKind, Options, Session, Subject, Trace};
use crate::project::ChartEvent;

/// How often a rehearsal drops events and tries again.
const REHEARSALS: usize = 3;
/// In seconds. Pauses lie further apart than this.
const LONGEST_PAUSE: f64 = 1.4;

#[derive(Clone)]
pub struct Scenario {
    pub(super) name: String,
    pub(super) subject: Subject,
    pub(super) options: Options,
    /// A script that runs although no song would load it.
    pub(super) focus: Option<String>,
    /// Events that no chart has at this place, by time. A script may rightly fail on them.
    pub(super) guesses: Vec<ChartEvent>,
}

impl Scenario {
    pub(super) fn new(name: String, subject: Subject) -> Self {
        Self { name, subject, options: Options::default(), focus: None, guesses: Vec::new() }
    }

    pub(super) fn start(&self, pair: &Pair, side: Side, trace: Trace) -> Session {
        let (files, mut subject) = (pair.side(side).files(), self.subject.clone());
        if let Subject::Song(song) = &mut subject {
            song.events.extend(self.guesses.iter().cloned());
            let focus = self.focus.as_ref().and_then(|name| pair.script(name, side));
            song.focus = focus.and_then(|it| Some((files.file(&it.engine_path)?, it.dialect)));
        }
        Session::start_traced(files.clone(), &subject, self.options.clone(), Some(trace))
    }

    /// Whether one of this scenario's own pauses has just ended.
    pub(super) fn resumes_at(&self, time: f64) -> bool {
        self.options.inputs.iter().any(|input| input.key == "ESCAPE" && is_in_pause(input, time))
    }

    pub(super) fn drop_pause_before(&mut self, time: f64) {
        self.options.inputs.retain(|input| !is_in_pause(input, time));
    }

    /// Both sides, played up to a time.
    pub fn sessions_at(&self, pair: &Pair, time: f64) -> [Session; 2] {
        SIDES.map(|side| {
            let mut session = self.start(pair, side, Trace::default());
            while session.host().time() < time && session.step() {}
            session
        })
    }

    /// Plays the original alone, to learn what it reaches. Drops the guesses that make a changed
    /// script fail, and ends the scenario early if that does not help.
    pub(super) fn rehearse(&mut self, pair: &Pair) -> Reach {
        for attempt in 1.. {
            let (reach, stumbles) = self.stumbles(pair);
            let Some(&(_, time)) = stumbles.first() else { return reach };
            if attempt < REHEARSALS {
                let culprits: BTreeSet<_> = stumbles.iter().map(|(guess, _)| *guess).collect();
                for index in culprits.into_iter().rev() {
                    self.guesses.remove(index);
                }
            } else {
                self.options.seconds = Some(time - 1.5 / f64::from(self.options.fps));
            }
        }
        Reach::new()
    }

    /// With each spell of errors after a guess: the latest guess, and the time.
    fn stumbles(&self, pair: &Pair) -> (Reach, Vec<(usize, f64)>) {
        let mut session = self.start(pair, Side::Before, Trace::default());
        let mut errors = Errors::default();
        let (mut stumbles, mut was_failing, mut position) = (Vec::new(), false, f64::MIN);
        errors.have_grown(pair, session.host());
        while session.step() {
            let host = session.host();
            position = position.max(host.song_position());
            let is_failing = !self.guesses.is_empty() && errors.have_grown(pair, host);
            let latest =
                self.guesses.partition_point(|guess| guess.time <= position).checked_sub(1);
            stumbles
                .extend(latest.filter(|_| is_failing && !was_failing).map(|at| (at, host.time())));
            was_failing = is_failing;
        }
        session.leave();
        (replay::reach(pair, Side::Before, session.host()), stumbles)
    }
}

fn is_in_pause(input: &Input, end: f64) -> bool {
    (end - LONGEST_PAUSE..end + 0.1).contains(&input.time)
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
