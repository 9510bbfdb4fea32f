//! A run from its first frame to its report.

use std::rc::Rc;

use serde::Serialize;

use super::log::MessageKind;
use super::player::Player;
use super::song::{self, Song};
use super::watch::Watches;
use super::{
    Death, End, Host, Message, NotSimulated, Obj, Options, Outcome, Platform, Time, Trace, flixel,
    states,
};
use crate::project::Files;

/// Seconds that a script may hold the song up before the run gives up.
const MAX_WAIT: f64 = 300.0;
/// Seconds of the game-over screen that are played.
const GAME_OVER_SECONDS: f64 = 3.0;
/// Without `--seconds`, no run is longer.
const MAX_SECONDS: f64 = 3_600.0;

/// What a run plays.
#[derive(Clone)]
pub enum Subject {
    Song(Box<Song>),
    /// A scripted state, by the name of the class that it replaces.
    State(String),
}

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub seconds: f64,
    pub frames: u64,
    pub end: End,
    /// Why it ended so, in words; empty at the song's end.
    pub cause: String,
    /// The song's position at the end, in seconds.
    #[serde(skip)]
    pub song_time: f64,
    /// The script that keeps the countdown from starting, or the song from ending.
    #[serde(skip)]
    pub held_by: Option<String>,
    pub death: Option<Death>,
    pub engine_calls: u64,
    pub messages: Vec<Message>,
    pub not_simulated: Vec<NotSimulated>,
}

impl Report {
    pub fn count(&self, kind: MessageKind) -> usize {
        self.messages.iter().filter(|message| message.kind == kind).count()
    }
}

pub struct Session {
    host: Rc<Host>,
    player: Player,
    watches: Watches,
    /// When the song last moved on by itself.
    moved_at: f64,
    /// The song's latest position so far, and when it got there.
    furthest: (f64, f64),
}

impl Session {
    /// Creates the song, which loads its scripts.
    pub fn start(files: Files, subject: &Subject, options: Options) -> Self {
        Self::start_traced(files, subject, options, None)
    }

    pub fn start_traced(
        files: Files,
        subject: &Subject,
        mut options: Options,
        trace: Option<Trace>,
    ) -> Self {
        if matches!(subject, Subject::State(_)) && options.song_seconds.is_none() {
            options.seconds.get_or_insert(states::DEFAULT_SECONDS);
        }
        let files =
            if options.platform == Platform::Android { files.with_exact_case() } else { files };
        let player = Player::new(&options.inputs);
        let host = Host::new(files, options, trace);
        let mut session = Self {
            player,
            watches: Watches::new(&host),
            host,
            moved_at: 0.0,
            furthest: (f64::MIN, 0.0),
        };
        session.crash_on(match subject {
            Subject::Song(song) => song::create(&session.host, song),
            Subject::State(name) => states::enter(&session.host, name),
        });
        session.watches.refresh(&session.host);
        session
    }

    pub fn host(&self) -> &Host {
        &self.host
    }

    /// Each watched expression with the text of its value.
    pub fn watched(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        self.host.options.watched.iter().map(String::as_str).zip(self.watches.latest())
    }

    fn crash_on(&self, outcome: Outcome) {
        if let Err(thrown) = outcome {
            let (location, cause) = self.host.explain_crash(&thrown);
            self.host.report(MessageKind::Error, location, format!("the game crashes: {cause}"));
            self.host.end.replace(Some((End::Crash, cause)));
        }
    }

    /// Plays one frame, unless the run has ended, and tells whether it did.
    pub fn step(&mut self) -> bool {
        let host = &*self.host.clone();
        let is_late = |seconds| host.has_reached(Time::Song(seconds));
        if host.time() >= host.options.seconds.unwrap_or(MAX_SECONDS)
            || host.options.song_seconds.is_some_and(is_late)
        {
            host.finish(End::TimeLimit, format!("{} s have passed", host.time().round()));
        }
        if host.end.borrow().is_some() {
            return false;
        }
        host.log.effects.borrow_mut().clear();
        host.budget.start_frame();
        host.clock_reads_in_frame.set(0);
        host.blamed.take();
        let pressed = self.player.press_keys(host);
        host.frames.set(host.frames.get() + 1);
        self.crash_on(pressed.and_then(|()| flixel::run_frame(host)));
        self.watches.refresh(host);
        self.watch_for_waiting(host);
        true
    }

    fn watch_for_waiting(&mut self, host: &Host) {
        let Ok(game) = host.game() else { return };
        let blocked_by = match () {
            () if game.flag("paused")
                || !game.lacks("subState") && !game.flag("persistentUpdate") =>
            {
                "the song stays paused"
            }
            () if game.flag("endingSong") => "a script keeps the song from ending",
            () if !game.flag("startedCountdown") => "a script keeps the countdown from starting",
            () => "",
        };
        if blocked_by.is_empty() || (self.player.has_inputs_left() && game.flag("isDead")) {
            self.moved_at = host.time();
        }
        if host.song_position() > self.furthest.0 || !blocked_by.is_empty() {
            self.furthest = (host.song_position().max(self.furthest.0), host.time());
        }
        let waited = host.time() - self.moved_at;
        if game.flag("isDead") {
            if waited >= GAME_OVER_SECONDS {
                host.finish_in_game_over();
            }
        } else if waited >= MAX_WAIT {
            host.finish(End::Blocked, blocked_by);
        } else if host.options.seconds.is_none() && host.time() - self.furthest.1 >= MAX_WAIT {
            host.finish(End::Blocked, "a script holds the song in place, or loops it");
        } else {
            self.player.press_if_waiting(host, waited);
        }
    }

    /// Plays what is left, leaves the state as the game would, and reports.
    pub fn finish(mut self) -> Report {
        while self.step() {}
        let song_time = self.host.song_seconds();
        let is_held = |game: Obj| game.flag("endingSong") || !game.flag("startedCountdown");
        let held_by = self.host.held_by().filter(|_| self.host.game().is_ok_and(is_held));
        self.leave();
        let host = &self.host;
        host.warn_of_case_misses();
        let (end, mut cause) = host.end.take().unwrap_or((End::TimeLimit, String::new()));
        if end == End::Blocked && host.death().is_none() {
            host.record_held_death();
            cause.extend(host.death().map(|death| format!(", after {death}")));
        }
        Report {
            seconds: host.time(),
            frames: host.frames.get(),
            end,
            cause,
            song_time,
            held_by,
            death: host.death(),
            engine_calls: host.engine_calls.get(),
            messages: host.log.take_all_messages(),
            not_simulated: host.log.not_simulated.take().into_values().collect(),
        }
    }

    /// Destroys the state, if the run ended in a way that does.
    pub fn leave(&self) {
        let host = &*self.host;
        let is = |field| host.game().is_ok_and(|game| game.flag(field));
        let end = host.end.borrow().as_ref().map(|(end, _)| *end);
        if end == Some(End::StateSwitch) && is("endingSong") {
            // A script that takes over the ending has still let the song play to its end.
            host.end.replace(Some((End::Finished, String::new())));
        } else if end == Some(End::TimeLimit) && is("isDead") {
            host.end.take();
            host.finish_in_game_over();
        }
        if matches!(end, Some(End::Finished | End::StateSwitch | End::GameOver)) {
            self.crash_on(flixel::leave_state(host));
        }
    }
}
