//! The mod's charts, and the scripts that each one loads.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::project::{self, Chart, Mod};

#[derive(Default)]
pub struct Charts {
    pub readable: Vec<Arc<Chart>>,
    /// Each chart or `events.json` that cannot be read: its song's folder, and the file with the cause.
    pub unreadable: Vec<(String, project::Error)>,
    /// By a script's engine path, the places in `readable` of the charts that load it.
    loaded_by: FxHashMap<String, Vec<usize>>,
    /// The scripts that a chart loads twice, since it spells their event in two ways.
    repeated: FxHashSet<String>,
    /// The values of all events, cut at dots, commas and brackets.
    event_words: FxHashSet<String>,
    /// The videos of `Play Video` events. Each is a variable while it plays.
    pub videos: FxHashSet<String>,
}

impl Charts {
    pub(super) fn read(game_mod: &Mod) -> Self {
        let mut charts = Self::default();
        for song in game_mod.songs() {
            for (_, file) in &song.charts {
                let added = game_mod.files().chart(file).and_then(|it| charts.add(game_mod, it));
                charts.unreadable.extend(added.err().map(|error| (song.name.clone(), error)));
            }
        }
        charts.unreadable.dedup();
        charts
    }

    /// A chart still counts when its `events.json` is broken.
    fn add(&mut self, game_mod: &Mod, chart: Arc<Chart>) -> project::Result<()> {
        let place = self.readable.len();
        for script in game_mod.loads_for(&chart) {
            let charts = self.loaded_by.entry(script.engine_path.clone()).or_default();
            match charts.last() == Some(&place) {
                true => _ = self.repeated.insert(script.engine_path),
                false => charts.push(place),
            }
        }
        let events = game_mod.files().events(&chart);
        for event in events.as_ref().unwrap_or(&chart.events) {
            self.videos.extend((event.name == "Play Video").then(|| event.value1.clone()));
            let values = [&event.value1, &event.value2].map(|value| value.split(['.', ',', '[']));
            self.event_words.extend(values.into_iter().flatten().map(|it| it.trim().to_owned()));
        }
        self.readable.push(chart);
        events.map(drop)
    }

    /// The places in `readable` of the charts that load the script at this engine path.
    pub fn loading(&self, engine_path: &str) -> &[usize] {
        self.loaded_by.get(engine_path).map_or(&[], Vec::as_slice)
    }

    pub(super) fn load_both(&self, a: &str, b: &str) -> bool {
        let others = self.loading(b);
        self.loading(a).iter().any(|chart| others.binary_search(chart).is_ok())
    }

    pub(super) fn load_twice(&self, engine_path: &str) -> bool {
        self.repeated.contains(engine_path)
    }

    pub(super) fn is_unreadable(&self, song: &str) -> bool {
        self.unreadable.iter().any(|(folder, _)| folder.eq_ignore_ascii_case(song))
    }

    /// Whether the value of an event holds this name, as `Set Property` holds a tag.
    pub fn events_name(&self, name: &str) -> bool {
        self.event_words.contains(name)
    }

    /// Whether the value of an event ends in this file name, in any letter case.
    pub(super) fn events_name_file(&self, stem: &str) -> bool {
        let mut names = self.event_words.iter().filter_map(|word| word.rsplit('/').next());
        names.any(|name| name.eq_ignore_ascii_case(stem))
    }
}
