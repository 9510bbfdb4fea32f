//! The headless engine: Parker's object model, bridges and song, faults included.

mod crash;
pub mod flixel;
mod history;
mod hscript;
mod library;
pub mod limits;
mod log;
mod modchart;
mod model;
mod names;
mod platform;
mod player;
mod psych;
mod script;
mod session;
mod song;
mod states;
mod time;
mod trace;
mod watch;
pub mod watchdog;
mod writer;

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::catalog::Dialect;
use crate::project::{File, Files};
pub use history::Deed;
pub use library::random::Luck;
pub use log::{Effect, Location, Message, MessageKind, NotSimulated};
pub use model::{Args, Definitions, Kind, Obj, Outcome, Text, Thrown, Value};
pub use platform::Platform;
pub use player::{Input, Play};
pub use psych::FLX_VIDEO_SPRITE;
use script::{LUA_CALLBACK, Script};
pub use session::{Report, Session, Subject};
pub use song::prefs::Preference;
pub use song::{CHARACTER, Death, Fired, ICON, NOTE, RECEPTOR, SPLASH, Song};
pub use states::script_for_state;
pub use time::Time;
pub use trace::{Edge, Ran, Trace};
pub use watch::{Change, can_watch};
pub use writer::Writer;

const PLAY_STATE: &str = "states.game.PlayState";
const CONDUCTOR: &str = "backend.songs.Conductor";
const CLIENT_PREFS: &str = "backend.ClientPrefs";
pub const FLX_G: &str = "flixel.FlxG";

/// The simulated calendar starts at noon on 1 June 2026, UTC.
const EPOCH_SECONDS: f64 = 1_780_315_200.0;

fn definitions() -> Definitions {
    let mut definitions = Definitions::default();
    library::define(&mut definitions);
    hscript::define(&mut definitions);
    flixel::define(&mut definitions);
    script::define(&mut definitions);
    song::define(&mut definitions);
    modchart::define(&mut definitions);
    psych::define(&mut definitions);
    states::define(&mut definitions);
    definitions
}

#[derive(Clone, Debug)]
pub struct Options {
    pub fps: u32,
    pub seed: u64,
    /// Counted from the first frame.
    pub seconds: Option<f64>,
    /// The song position at which the run stops.
    pub song_seconds: Option<f64>,
    pub play: Play,
    pub inputs: Vec<Input>,
    pub preferences: Vec<Preference>,
    pub story: bool,
    pub platform: Platform,
    /// Expressions to show whenever they change.
    pub watched: Vec<String>,
    /// Remembers who made, moved and hid each sprite, for [`Host::who`].
    pub keeps_history: bool,
    /// The engine paths of `.lua` scripts that get each callback after the others, as a `.lscript` would.
    pub called_last: Vec<String>,
    /// Makes most of the scripts' random numbers extreme, so that rare branches run.
    pub luck: Option<Luck>,
    /// Scripts that load after the song's own, such as its tests.
    pub extra_scripts: Vec<(File, Dialect)>,
}

impl Options {
    /// These options, for a run that stops at `time`.
    pub fn until(self, time: Option<Time>) -> Self {
        match time {
            Some(Time::Run(seconds)) => Self { seconds: Some(seconds), ..self },
            Some(Time::Song(seconds)) => Self { song_seconds: Some(seconds), ..self },
            None => self,
        }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            fps: 60,
            seed: 0,
            seconds: None,
            song_seconds: None,
            play: Play::Perfect,
            inputs: Vec::new(),
            preferences: Vec::new(),
            story: false,
            platform: Platform::Windows,
            watched: Vec::new(),
            keeps_history: false,
            called_last: Vec::new(),
            luck: None,
            extra_scripts: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum End {
    #[serde(rename = "song-end")]
    Finished,
    TimeLimit,
    GameOver,
    /// A script keeps the song from starting or ending.
    Blocked,
    StateSwitch,
    /// An exception outside any script, which closes the game.
    Crash,
}

impl End {
    /// As in JSON.
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }
}

/// One run of the game. Scripts call back into it, so all of it changes through `&self`.
pub struct Host {
    pub options: Options,
    this: Weak<Host>,
    files: RefCell<Files>,
    log: log::Log,
    budget: Rc<limits::Budget>,
    depth: Cell<u32>,
    /// The scripts whose code is on the stack, innermost last.
    running: RefCell<Vec<Rc<Script>>>,
    causes: writer::Causes,
    scripts_made: Cell<usize>,
    engine_calls: Cell<u64>,
    frames: Cell<u64>,
    clock_reads_in_frame: Cell<u32>,
    /// `FlxAnimationController.globalSpeed`, which every sprite reads on every frame.
    animation_speed: Cell<f64>,
    end: RefCell<Option<(End, String)>>,
    /// The script line behind the exception that is taking the game down.
    blamed: RefCell<Location>,
    states: RefCell<FxHashMap<TypeId, Rc<dyn Any>>>,
    trace: Option<Trace>,
    heap: model::Heap,
}

impl Host {
    fn new(files: Files, options: Options, trace: Option<Trace>) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            options,
            this: this.clone(),
            files: RefCell::new(files),
            log: log::Log::default(),
            budget: Rc::default(),
            depth: Cell::new(0),
            running: RefCell::default(),
            causes: writer::Causes::default(),
            scripts_made: Cell::new(0),
            engine_calls: Cell::new(0),
            frames: Cell::new(0),
            clock_reads_in_frame: Cell::new(0),
            animation_speed: Cell::new(1.0),
            end: RefCell::default(),
            blamed: RefCell::default(),
            states: RefCell::default(),
            trace,
            heap: model::Heap::default(),
        })
    }

    pub fn files(&self) -> Files {
        self.files.borrow().clone()
    }

    /// A module's own state for this run, made on first use.
    fn state<T: Any + Default>(&self) -> Rc<T> {
        let known = self.states.borrow().get(&TypeId::of::<T>()).cloned();
        known.and_then(|state| state.downcast().ok()).unwrap_or_else(|| {
            let state = Rc::<T>::default();
            self.states.borrow_mut().insert(TypeId::of::<T>(), state.clone());
            state
        })
    }

    /// Seconds since the first frame.
    pub fn time(&self) -> f64 {
        self.frames.get() as f64 / f64::from(self.options.fps)
    }

    /// The clock as a script reads it. It creeps on for one that waits for it in a loop.
    fn read_clock(&self) -> f64 {
        let reads = self.clock_reads_in_frame.get().saturating_add(1);
        self.clock_reads_in_frame.set(reads);
        self.time() + f64::from(reads.saturating_sub(10_000)) * 1e-4
    }

    /// Ends the run after this frame. The first cause stands.
    fn finish(&self, end: End, cause: impl Into<String>) {
        self.end.borrow_mut().get_or_insert_with(|| (end, cause.into()));
    }

    /// `PlayState.instance`, which is null in a menu.
    #[inline]
    pub fn game(&self) -> Outcome<Obj> {
        self.class(PLAY_STATE).child("instance")
    }

    /// `FlxG.state`.
    pub fn current_state(&self) -> Outcome<Obj> {
        self.class(FLX_G).child("state")
    }

    #[inline]
    pub fn prefs(&self) -> Obj {
        self.class(CLIENT_PREFS)
    }

    #[inline]
    fn conductor(&self) -> Obj {
        self.class(CONDUCTOR)
    }

    /// In milliseconds.
    #[inline]
    pub fn song_position(&self) -> f64 {
        self.conductor().num("songPosition")
    }
}
