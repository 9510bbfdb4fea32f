//! The songs of a mod: those that its weeks list, and the charts that no week lists.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::project::{self, Chart, ChartEvent, File, Mod, is_base_asset, song_path};

const DEFAULT_DIFFICULTIES: [&str; 3] = ["Easy", "Normal", "Hard"];

pub struct Week {
    pub file: File,
    /// Each title with its place in `songs`.
    pub titles: Vec<(usize, String)>,
    /// As the game reads them.
    pub difficulties: Vec<String>,
    pub in_story: bool,
    pub in_freeplay: bool,
}

/// One difficulty of one song.
pub struct SongEntry {
    /// Its folder in `data`.
    pub name: String,
    /// In song path form, as `run --difficulty` takes it.
    pub difficulty: String,
    pub is_listed: bool,
    /// The weeks that list it, as places in the inventory.
    pub weeks: Vec<usize>,
    /// Where the game looks for its chart.
    pub key: String,
    pub file: Option<File>,
    /// `None` if there is no file, or it cannot be read.
    pub chart: Option<Arc<Chart>>,
    pub events: Vec<ChartEvent>,
    /// The engine paths of the scripts that it loads.
    pub scripts: FxHashSet<String>,
}

impl Week {
    pub fn of(file: File, week: &Value) -> Self {
        let songs = week["songs"].as_array().into_iter().flatten().enumerate();
        let titles = songs.filter_map(|(at, song)| Some((at, song[0].as_str()?.to_owned())));
        Self {
            file,
            titles: titles.collect(),
            difficulties: difficulties(week["difficulties"].as_str().unwrap_or("")),
            in_story: week["hideStoryMode"] != true,
            in_freeplay: week["hideFreeplay"] != true,
        }
    }
}

/// The game trims every name but the first, so `Hard ,Easy` asks for `song-hard-.json`.
fn difficulties(list: &str) -> Vec<String> {
    let mut names = list.trim().split(',');
    match names.next().filter(|first| !first.is_empty()) {
        Some(first) => {
            let others = names.map(str::trim).filter(|name| !name.is_empty());
            [first].into_iter().chain(others).map(str::to_owned).collect()
        }
        None => DEFAULT_DIFFICULTIES.map(str::to_owned).into(),
    }
}

/// Only `Normal`, spelt just so, has no suffix.
pub fn chart_key(title: &str, difficulty: &str) -> String {
    let name = song_path(title);
    match difficulty {
        "Normal" => format!("data/{name}/{name}.json"),
        _ => format!("data/{name}/{name}-{}.json", song_path(difficulty)),
    }
}

impl SongEntry {
    fn new(
        game_mod: &Mod,
        name: String,
        difficulty: &str,
        key: String,
        file: Option<File>,
    ) -> Self {
        let files = game_mod.files();
        let chart = file.as_ref().and_then(|file| files.chart(file).ok());
        let events =
            chart.as_ref().map(|it| files.events(it).unwrap_or_else(|_| it.events.clone()));
        let scripts = chart.iter().flat_map(|chart| game_mod.scripts_for(chart));
        Self {
            scripts: scripts.map(|script| script.engine_path).collect(),
            events: events.unwrap_or_default(),
            difficulty: song_path(difficulty),
            is_listed: false,
            weeks: Vec::new(),
            name,
            key,
            file,
            chart,
        }
    }

    pub fn lacks_chart(&self) -> bool {
        self.file.is_none() && !is_base_asset(&self.key)
    }
}

pub fn list(game_mod: &Mod, weeks: &[Week]) -> Vec<SongEntry> {
    let mut songs = indexmap::IndexMap::<String, SongEntry>::new();
    for (place, week) in weeks.iter().enumerate().filter(|(_, it)| it.in_story || it.in_freeplay) {
        for (_, title) in &week.titles {
            for difficulty in &week.difficulties {
                let song = songs.entry(chart_key(title, difficulty)).or_insert_with_key(|key| {
                    let file = game_mod.files().find(key);
                    SongEntry::new(game_mod, song_path(title), difficulty, key.clone(), file)
                });
                song.is_listed = true;
                song.weeks.push(place);
            }
        }
    }
    let mut songs: Vec<_> = songs.into_values().collect();
    let listed: FxHashSet<_> =
        songs.iter().flat_map(|it| &it.file).map(|it| it.path.clone()).collect();
    for song in game_mod.songs() {
        for (difficulty, file) in song.charts {
            if !listed.contains(&file.path) && is_meant_as_chart(game_mod, &file) {
                let key = format!("data/{}/{}", song.name, file.name());
                songs.push(SongEntry::new(
                    game_mod,
                    song.name.clone(),
                    &difficulty,
                    key,
                    Some(file),
                ));
            }
        }
    }
    songs
}

/// `song-dialogue.json` is named like a chart, but no week says that it is one.
fn is_meant_as_chart(game_mod: &Mod, file: &File) -> bool {
    let has_notes =
        |text: project::Result<String>| text.is_ok_and(|it| it.contains("sectionNotes"));
    game_mod.files().chart(file).is_ok() || has_notes(file.read_text())
}
