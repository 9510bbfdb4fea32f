//! A mod's songs, and the scripts that each loads.

use std::sync::Arc;

use indexmap::IndexSet;

use super::Result;
use super::chart::{Chart, ChartEvent, EventList};
use super::files::{File, Files, fold_case, join, strip_folder};
use super::mods::{Mod, Script};
use super::role::Role;
use crate::catalog::Dialect;

/// A folder of `data` that holds charts.
#[derive(Clone, Debug)]
pub struct Song {
    /// The folder's name.
    pub name: String,
    /// Each chart with its difficulty in lower case; `normal`, then `hard`, come first.
    pub charts: Vec<(String, File)>,
}

impl Song {
    /// The chart of a difficulty, or the first.
    pub fn chart(&self, difficulty: Option<&str>) -> Option<&(String, File)> {
        let wanted = difficulty.map(song_path);
        self.charts.iter().find(|(name, _)| wanted.as_ref().is_none_or(|wanted| wanted == name))
    }
}

/// `Paths.formatToSongPath`.
pub fn song_path(title: &str) -> String {
    let kept = title.chars().filter(|c| !".,'\"%?!".contains(*c));
    kept.map(|c| if " ~&\\;:<>#".contains(c) { '-' } else { c }).collect::<String>().to_lowercase()
}

fn difficulty_of(file_name: &str, song: &str) -> Option<String> {
    let name = file_name.to_lowercase();
    let stem = name.strip_suffix(".json")?;
    match stem.strip_prefix(&song_path(song)).or(stem.strip_prefix(&song.to_lowercase()))? {
        "" => Some("normal".to_owned()),
        suffix => suffix.strip_prefix('-').map(str::to_owned),
    }
}

impl Files {
    /// The chart in a file, parsed once.
    pub fn chart(&self, file: &File) -> Result<Arc<Chart>> {
        self.parse_once(file, |file| Chart::read(file).map(Arc::new))
    }

    /// All events of a song, unsorted: those of `events.json`, then the chart's.
    pub fn events(&self, chart: &Chart) -> Result<Vec<ChartEvent>> {
        let shared = self.events_file(chart).map(|file| self.event_list(&file)).transpose()?;
        Ok(shared.iter().flat_map(|list| &list.events).chain(&chart.events).cloned().collect())
    }

    pub fn events_file(&self, chart: &Chart) -> Option<File> {
        self.find(&format!("data/{}/events.json", chart.path()))
    }

    pub fn event_list(&self, file: &File) -> Result<Arc<EventList>> {
        self.parse_once(file, |file| EventList::read(file).map(Arc::new))
    }
}

impl Mod {
    pub fn songs(&self) -> Vec<Song> {
        let folders = self.files().list(&self.engine_path("data"));
        folders.into_iter().filter_map(|folder| self.song(&folder.name)).collect()
    }

    /// The song with this folder name or title.
    pub fn song(&self, name: &str) -> Option<Song> {
        [name.to_owned(), song_path(name)].into_iter().find_map(|name| {
            let folder = self.engine_path(&join("data", &name));
            let entries = self.files().list(&folder).into_iter();
            let mut charts: Vec<_> = entries
                .filter_map(|entry| {
                    let difficulty = difficulty_of(&entry.name, &name)?;
                    Some((difficulty, self.files().file(&join(&folder, &entry.name))?))
                })
                .collect();
            charts.sort_by_key(|(difficulty, _)| (difficulty != "normal", difficulty != "hard"));
            (!charts.is_empty()).then_some(Song { name, charts })
        })
    }

    /// Every script that the engine loads for a chart, from any mod, in load order and once each.
    ///
    /// A broken `events.json` counts as empty here; [`Files::events`] reports it.
    pub fn scripts_for(&self, chart: &Chart) -> Vec<Script> {
        let (mut scripts, mut seen) = (self.loads_for(chart), IndexSet::new());
        if self.is_lone() {
            scripts.extend_from_slice(self.scripts());
        }
        scripts.retain(|script| seen.insert(fold_case(&script.engine_path)));
        scripts
    }

    /// The same, with an event's script once for each way that the chart spells its name.
    pub fn loads_for(&self, chart: &Chart) -> Vec<Script> {
        let files = self.files();
        let events = files.events(chart).unwrap_or_else(|_| chart.events.clone());
        let mut scripts = Vec::new();
        let mut add = |found: Vec<(File, Dialect)>, role: Role| {
            scripts.extend(found.into_iter().map(|(file, d)| self.loaded(file, d, role.clone())));
        };
        add(files.scan_scripts("scripts"), Role::Global);
        add(files.find_scripts(&join("stages", &chart.stage)), Role::Stage(chart.stage.clone()));
        for name in self.character_names(chart, &events) {
            let file = files.find(&format!("characters/{name}.lua"));
            add(file.map(|file| (file, Dialect::Lua)).into_iter().collect(), Role::Character(name));
        }
        for name in chart.note_types() {
            add(files.find_scripts(&join("custom_notetypes", name)), Role::NoteType(name.into()));
        }
        for name in events.iter().map(|event| &event.name).collect::<IndexSet<_>>() {
            add(files.find_scripts(&join("custom_events", name)), Role::Event(name.clone()));
        }
        add(files.scan_scripts(&join("data", &chart.path())), Role::Song(chart.path()));
        scripts
    }

    fn character_names(&self, chart: &Chart, events: &[ChartEvent]) -> IndexSet<String> {
        let hides_gf = self.files().stage(&chart.stage).is_ok_and(|stage| stage.hide_girlfriend);
        let changes = events.iter().filter(|event| event.name == "Change Character");
        let first = (!hides_gf).then_some(&chart.gf_version).into_iter();
        let first = first.chain([&chart.player2, &chart.player1]);
        first.chain(changes.map(|event| &event.value2)).cloned().collect()
    }

    /// A script of another mod keeps its whole engine path as its key.
    fn loaded(&self, file: File, dialect: Dialect, role: Role) -> Script {
        let key = strip_folder(&file.path, &self.files().disk.current).unwrap_or(&file.path);
        let path = file.disk_path().map_or_else(|| self.folder().join(key), Into::into);
        Script { path, key: key.to_owned(), engine_path: file.path.clone(), dialect, role }
    }
}
