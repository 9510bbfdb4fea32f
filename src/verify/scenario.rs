//! One thing to play on both sides.

use super::pair::{Pair, SIDES, Side};
use crate::host::{Input, Options, Session, Subject, Trace};
use crate::project::ChartEvent;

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

    pub(super) fn is_whole_song(&self) -> bool {
        self.options.seconds.is_none()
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
}

fn is_in_pause(input: &Input, end: f64) -> bool {
    (end - LONGEST_PAUSE..end + 0.1).contains(&input.time)
}
