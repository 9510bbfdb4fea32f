//! The charts that load the mod's scripts, and which of them must be played.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use indexmap::IndexMap;
use rayon::prelude::*;
use serde_json::Value;

use super::chart;
use super::pair::{Pair, Side};
use super::scenario::Scenario;
use crate::host::{Song, Subject};
use crate::project::{self, Mod, Script};

pub(super) struct RealSong {
    /// As in `low-tide (hard)`.
    pub name: String,
    pub song: Song,
    /// Its mod, if that is another one.
    pub other_mod: Option<Mod>,
    /// The scripts that the engine loads for it, by their names.
    pub loads: IndexMap<String, Script>,
    fields: OnceLock<Value>,
}

impl RealSong {
    /// The whole song, at the lowest frame rate that misses no step.
    pub fn scenario(&self) -> Scenario {
        let (subject, fps) =
            (Subject::Song(self.song.clone().into()), chart::fps(&self.song.chart));
        let other_mod = self.other_mod.clone();
        Scenario { other_mod, ..Scenario::new(self.name.clone(), subject, fps) }
    }

    /// See [`chart::fields`].
    pub fn fields(&self) -> &Value {
        self.fields.get_or_init(|| chart::fields(&self.song.chart))
    }

    /// Equal for songs that load the same scripts, with the same mod current.
    pub fn script_set(&self) -> (Option<&str>, Vec<&String>) {
        (self.other_mod.as_ref().map(Mod::name), self.loads.keys().collect())
    }

    /// All that a script can tell from this chart but the places of its plain notes.
    fn features(&self) -> impl Iterator<Item = String> {
        let Song { chart, events, .. } = &self.song;
        let characters = [&chart.player1, &chart.player2, &chart.gf_version];
        let setting = format!("{:?}", (self.script_set(), &chart.stage, characters));
        let events = events.iter().map(|event| format!("{event:?}"));
        let notes = chart.sections.iter().flat_map(|section| {
            let notes = section.notes.iter().filter(|note| !note.note_type.is_empty());
            notes.map(|note| {
                (&note.note_type, section.must_hit == (note.lane < 4), note.length > 0.0)
            })
        });
        let notes = notes.collect::<BTreeSet<_>>().into_iter().map(|note| format!("{note:?}"));
        let length = format!("{} sections at {}", chart.sections.len(), chart.bpm);
        [setting, length].into_iter().chain(events).chain(notes)
    }
}

/// Every chart of the mod and of the mods that load its scripts, and those that cannot be read.
pub(super) fn read_all(pair: &Pair) -> (Vec<RealSong>, Vec<project::Error>) {
    let own = pair.side(Side::Before);
    let others = own.dependents().into_iter().map(Some);
    let mut charts = Vec::new();
    for other in std::iter::once(None).chain(others) {
        for song in other.as_ref().unwrap_or(own).songs() {
            charts.extend(song.charts.into_iter().map(|it| (other.clone(), song.name.clone(), it)));
        }
    }
    let read = charts.into_par_iter().map(|(other_mod, folder, (difficulty, file))| {
        let game_mod = other_mod.as_ref().unwrap_or(own);
        let chart = game_mod.files().chart(&file)?;
        chart.ensure_within_limits()?;
        let events = game_mod.files().events(&chart)?;
        let loads = game_mod.scripts_for(&chart).into_iter();
        let loads = loads.map(|script| (pair.key_of(&script.engine_path), script)).collect();
        let owner = other_mod.as_ref().map_or(String::new(), |it| format!(" of {}", it.name()));
        let name = format!("{folder} ({difficulty}){owner}");
        let song = Song { chart, events, difficulty, focus: None, alone: false };
        Ok(RealSong { name, song, other_mod, loads, fields: OnceLock::new() })
    });
    let (mut songs, mut unreadable) = (Vec::new(), Vec::new());
    for result in read.collect::<Vec<project::Result<_>>>() {
        match result {
            Ok(song) => songs.push(song),
            Err(error) => unreadable.push(error),
        }
    }
    unreadable.dedup();
    (songs, unreadable)
}

/// One chart of each song, and each other one that has something new or whose scripts test the difficulty.
pub(super) fn distinct(
    mut songs: Vec<RealSong>,
    tests_difficulty: impl Fn(&str) -> bool,
) -> Vec<RealSong> {
    let mut seen = BTreeSet::new();
    songs.retain(|real| {
        let (known, title) = (seen.len(), &real.song.chart.song);
        seen.extend(real.features().map(|feature| (title.clone(), feature)));
        seen.len() > known || real.loads.keys().any(|name| tests_difficulty(name))
    });
    songs
}
