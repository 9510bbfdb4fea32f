//! Where the player's health went, which explains a death.

use std::cell::{Cell, RefCell};
use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;

use crate::host::{Definitions, Host, Obj, PLAY_STATE, Time, Writer};
use crate::source::clip;

/// The engine cuts the health down to this in every frame.
const FULL: f64 = 2.0;
const MAX_SOURCES: usize = 1_000;
const MAX_NAMED: usize = 4;
const MAX_TYPE_LETTERS: usize = 60;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(tag = "source", rename_all = "kebab-case")]
pub enum Source {
    Miss {
        note_type: String,
    },
    /// A note that hurts when it is hit.
    Hit {
        note_type: String,
    },
    /// A key press that found no note, with ghost tapping off.
    KeyPress,
    /// A miss, with the gameplay setting that makes it fatal.
    Instakill,
    ResetKey,
    /// The notes that were left when a script ended the song.
    EarlyEnd,
    Write {
        writer: Writer,
    },
}

impl Source {
    pub(super) fn of_note(note: &Obj, is_hit: bool) -> Self {
        let note_type = clip(&note.text("noteType"), MAX_TYPE_LETTERS).into();
        if is_hit { Self::Hit { note_type } } else { Self::Miss { note_type } }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Drain {
    #[serde(flatten)]
    pub source: Source,
    /// A full bar is 2.
    pub health: f64,
    pub count: u64,
    /// Whether it took the last of the health.
    pub is_last: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Death {
    pub song_time: f64,
    /// The losses since the health was last at its highest, largest first.
    pub drains: Vec<Drain>,
}

impl fmt::Display for Drain {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (count, plural) = (self.count, if self.count == 1 { "" } else { "s" });
        let of_type = |name: &str| match name {
            "" => String::new(),
            _ => format!(" of the type '{name}'"),
        };
        match &self.source {
            Source::Miss { note_type } => {
                write!(f, "{count} missed note{plural}{}", of_type(note_type))
            }
            Source::Hit { note_type } => {
                write!(f, "{count} hit{plural} on harmful notes{}", of_type(note_type))
            }
            Source::KeyPress => write!(f, "{count} tap{plural} with no note to hit"),
            Source::Instakill => f.write_str("a miss with instakill on"),
            Source::ResetKey => f.write_str("the reset key"),
            Source::EarlyEnd => f.write_str("the notes that were left when the song ended"),
            Source::Write { writer } => write!(f, "{writer}"),
        }
    }
}

/// `the player died at 0:12.30, drained by 18 missed notes (86%) and a.lua:4 (14%, the last loss)`.
impl fmt::Display for Death {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the player died at {}", Time::Song(self.song_time))?;
        if let [only] = &self.drains[..] {
            return write!(f, ", drained by {only}");
        }
        let total: f64 = self.drains.iter().map(|drain| drain.health).sum();
        let named = self.drains.iter().enumerate().filter(|(at, it)| *at < MAX_NAMED || it.is_last);
        let describe = |(_, drain): (usize, &Drain)| {
            let last = if drain.is_last { ", the last loss" } else { "" };
            format!("{drain} ({:.0}%{last})", 100.0 * drain.health / total)
        };
        let mut parts: Vec<_> = named.map(describe).collect();
        if parts.len() < self.drains.len() {
            parts.push(format!("{} more", self.drains.len() - parts.len()));
        }
        match parts.split_last() {
            Some((last, rest)) => write!(f, ", drained by {} and {last}", rest.join(", ")),
            None => Ok(()),
        }
    }
}

#[derive(Default)]
struct Losses {
    highest: Cell<f64>,
    /// The health that each source took, and in how many losses.
    by_source: RefCell<IndexMap<Source, (f64, u64)>>,
    last: Cell<usize>,
    death: RefCell<Option<Death>>,
}

/// Counts a fall from the present health to `new`.
fn count_loss(host: &Host, game: &Obj, new: f64, source: impl FnOnce() -> Source) {
    let old = game.num("health").clamp(0.0, FULL);
    if old > 0.0 && new < old {
        let losses = host.state::<Losses>();
        let mut by_source = losses.by_source.borrow_mut();
        if old >= losses.highest.get() || by_source.len() >= MAX_SOURCES {
            losses.highest.set(old);
            by_source.clear();
        }
        let entry = by_source.entry(source());
        losses.last.set(entry.index());
        let (health, count) = entry.or_default();
        (*health, *count) = (*health + old - new.max(0.0), *count + 1);
    }
}

/// `health = new`. `source` is asked only if that is a loss.
pub(super) fn set(host: &Host, game: &Obj, new: f64, source: impl FnOnce() -> Source) {
    count_loss(host, game, new, source);
    game.store("health", new);
}

/// `health += amount`.
pub(super) fn add(host: &Host, game: &Obj, amount: f64, source: impl FnOnce() -> Source) {
    set(host, game, game.num("health") + amount, source);
}

/// To be called before dying resets the song's position.
pub(super) fn record_death(host: &Host, game: &Obj) {
    // Only instakill kills a player who has health left.
    count_loss(host, game, 0.0, || Source::Instakill);
    let losses = host.state::<Losses>();
    let drain = |(index, (source, (health, count)))| Drain {
        source,
        health,
        count,
        is_last: index == losses.last.get(),
    };
    let mut drains: Vec<_> = losses.by_source.take().into_iter().enumerate().map(drain).collect();
    drains.sort_by(|a, b| b.health.total_cmp(&a.health));
    losses.death.replace(Some(Death { song_time: host.song_position() / 1000.0, drains }));
}

impl Host {
    pub fn death(&self) -> Option<Death> {
        self.state::<Losses>().death.borrow().clone()
    }
}

pub(super) fn define(classes: &mut Definitions) {
    classes.class(PLAY_STATE).setter("health", |host, this, health| {
        set(host, this, health.number(), || Source::Write { writer: host.writer() });
        Ok(())
    });
}
