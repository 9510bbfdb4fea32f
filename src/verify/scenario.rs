//! One thing to play on both sides.

use super::pair::{Pair, SIDES, Side};
use crate::host::{Options, Session, Subject, Trace};
use crate::project::{ChartEvent, Mod};

/// How many milliseconds before its time the game makes a note appear.
const USUAL_SPAWN_TIME: f64 = 2_000.0;
/// Most of a frame's work goes to notes on their way, so this saves most of it. It is still longer
/// than a note can be hit early.
const LATE_SPAWN_TIME: f64 = 400.0;

#[derive(Clone)]
pub struct Scenario {
    pub(super) name: String,
    pub(super) subject: Subject,
    pub(super) options: Options,
    /// The mod that is current, if the song is another mod's.
    pub(super) other_mod: Option<Mod>,
    /// Notes appear shortly before they are hit.
    pub(super) spawns_late: bool,
    /// A script that runs although no song would load it.
    pub(super) focus: Option<String>,
    /// Events that no chart has at this place, by time. A script may rightly fail on them.
    pub(super) guesses: Vec<ChartEvent>,
}

impl Scenario {
    pub(super) fn new(name: String, subject: Subject, fps: u32) -> Self {
        let options = Options { fps, ..Options::default() };
        Self {
            name,
            subject,
            options,
            other_mod: None,
            spawns_late: false,
            focus: None,
            guesses: Vec::new(),
        }
    }

    pub(super) fn start(&self, pair: &Pair, side: Side, trace: Trace) -> Session {
        let (files, mut subject) =
            (pair.files(side, self.other_mod.as_ref()), self.subject.clone());
        if let Subject::Song(song) = &mut subject {
            song.events.extend(self.guesses.iter().cloned());
            let focus = self.focus.as_ref().and_then(|name| pair.script(name, side));
            song.focus = focus.and_then(|it| Some((files.file(&it.engine_path)?, it.dialect)));
        }
        let session = Session::start_traced(files, &subject, self.options.clone(), Some(trace));
        if let Ok(game) = session.host().game()
            && self.spawns_late
            && game.num("spawnTime") == USUAL_SPAWN_TIME
        {
            game.store("spawnTime", LATE_SPAWN_TIME);
        }
        session
    }

    pub(super) fn is_whole_song(&self) -> bool {
        self.options.seconds.is_none()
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
