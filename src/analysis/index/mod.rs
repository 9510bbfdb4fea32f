//! The one model of a mod: its scripts, which of them run together, and what they share.
//!
//! Parsing a large mod takes too long for a check on every save. So each script is first only
//! split into tokens, and is parsed when a question is about a word that it holds.

mod charts;
mod context;
mod files;
mod loading;
mod lookup;
mod parsed;
mod tags;
#[cfg(test)]
mod tests;
mod unused;
mod word_index;

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use charts::Charts;
pub use context::ScriptContext;
pub use lookup::{Holder, Search};

use super::Words;
use super::words::hash;
use crate::project::{Chart, File, Mod, Role, Script};
use parsed::{Cache, Parsed, WithCallers};
use word_index::WordIndex;

/// A text that stands in for a script's file.
pub type ScriptText<'a> = (&'a Script, &'a str);

pub struct ModIndex {
    disk: Arc<Disk>,
    cache: Arc<Cache>,
    scripts: Vec<Entry>,
    by_engine_path: FxHashMap<String, usize>,
    words: WordIndex,
    /// Each mention of a script by another.
    references: OnceLock<Vec<loading::Reference>>,
}

/// What does not depend on the scripts' texts.
struct Disk {
    game_mod: Mod,
    other_languages: Vec<File>,
    other_words: OnceLock<Words>,
    charts: OnceLock<Charts>,
}

/// A script, and what has been worked out about its place among the others.
struct Entry {
    parsed: Arc<Parsed>,
    with_callers: OnceLock<Option<Arc<WithCallers>>>,
    /// Places in `references`.
    named_by: OnceLock<Vec<usize>>,
    entry_scripts: OnceLock<Vec<usize>>,
    beside: OnceLock<Vec<usize>>,
}

impl ModIndex {
    /// Reads the scripts of the mod and of the game folder around it, but for those in `texts`.
    pub fn new<'a>(game_mod: &Mod, texts: impl IntoIterator<Item = ScriptText<'a>>) -> Self {
        Self::read(game_mod, Arc::default(), texts.into_iter().collect())
    }

    /// The index of the same mod with other files, such as migrated ones.
    /// A script with an unchanged text is not parsed again.
    pub fn for_mod(&self, game_mod: &Mod) -> Self {
        Self::read(game_mod, self.cache.clone(), Vec::new())
    }

    /// This index with some scripts changed or added. The others are not parsed again.
    pub fn with_texts<'a>(&self, texts: impl IntoIterator<Item = ScriptText<'a>>) -> Self {
        let texts: Vec<_> = texts.into_iter().collect();
        let changed: Vec<_> = texts.par_iter().map(|(it, text)| self.cache.get(it, text)).collect();
        let known = self.scripts.iter().map(|entry| entry.parsed.clone());
        Self::of(self.disk.clone(), self.cache.clone(), known.chain(changed), Some(&self.words))
    }

    fn read(game_mod: &Mod, cache: Arc<Cache>, texts: Vec<ScriptText>) -> Self {
        let (scripts, other_languages) = files::find(game_mod);
        let given: Vec<_> =
            texts.par_iter().map(|(script, text)| cache.get(script, text)).collect();
        let by_path: FxHashMap<_, _> =
            given.iter().map(|it| (&it.script.engine_path, it)).collect();
        let read = scripts.par_iter().filter_map(|script| match by_path.get(&script.engine_path) {
            Some(&given) => Some(given.clone()),
            None => Some(cache.get(script, &files::text_of(game_mod, script)?)),
        });
        let read: Vec<_> = read.collect();
        let (other_words, charts) = Default::default();
        let disk = Disk { game_mod: game_mod.clone(), other_languages, other_words, charts };
        Self::of(Arc::new(disk), cache, read.into_iter().chain(given), None)
    }

    /// Of two texts for one script, the later counts.
    fn of(
        disk: Arc<Disk>,
        cache: Arc<Cache>,
        texts: impl Iterator<Item = Arc<Parsed>>,
        earlier: Option<&WordIndex>,
    ) -> Self {
        let (mut scripts, mut by_engine_path) = (Vec::<Entry>::new(), FxHashMap::default());
        for parsed in texts {
            let path = parsed.script.engine_path.clone();
            let place = *by_engine_path.entry(path).or_insert(scripts.len());
            let (with_callers, named_by, entry_scripts, beside) = Default::default();
            let entry = Entry { parsed, with_callers, named_by, entry_scripts, beside };
            match scripts.get_mut(place) {
                Some(earlier) => *earlier = entry,
                None => scripts.push(entry),
            }
        }
        let words = WordIndex::new(scripts.iter().map(|entry| &entry.parsed), earlier);
        Self { disk, cache, scripts, by_engine_path, words, references: OnceLock::new() }
    }

    pub fn game_mod(&self) -> &Mod {
        &self.disk.game_mod
    }

    /// Every script, loaded or not: the mod's own by key, then those of the rest of the game folder.
    pub fn scripts(&self) -> impl Iterator<Item = ScriptContext<'_>> {
        (0..self.scripts.len()).map(|place| self.at(place))
    }

    /// `None` for a script that cannot be read.
    pub fn get(&self, script: &Script) -> Option<ScriptContext<'_>> {
        self.by_engine_path.get(&script.engine_path).map(|&place| self.at(place))
    }

    fn at(&self, place: usize) -> ScriptContext<'_> {
        ScriptContext { index: self, place }
    }

    /// The scripts that quote this very name.
    pub fn quoting<'s>(&'s self, name: &str) -> impl Iterator<Item = ScriptContext<'s>> + use<'s> {
        self.words.quoting(hash(name)).map(|place| self.at(place))
    }

    /// The scripts that have any of these words in their code or strings.
    pub fn holding<'s>(
        &'s self,
        words: &[&str],
    ) -> impl Iterator<Item = ScriptContext<'s>> + use<'s> {
        let holders = |word| self.words.naming(word).chain(self.words.quoting(word));
        let mut places: Vec<_> = words.iter().map(|word| hash(word)).flat_map(holders).collect();
        places.sort();
        places.dedup();
        places.into_iter().map(|place| self.at(place))
    }

    /// Reads every chart of the mod, the first time.
    pub fn charts(&self) -> &Charts {
        self.disk.charts.get_or_init(|| Charts::read(self.game_mod()))
    }

    /// The charts that may load a script of this role. For a song's script, only that song is read.
    pub fn charts_for(&self, role: &Role) -> Vec<Arc<Chart>> {
        if let Role::Song(name) = role {
            let files = self.game_mod().song(name).into_iter().flat_map(|song| song.charts);
            return files
                .filter_map(|(_, file)| self.game_mod().files().chart(&file).ok())
                .collect();
        }
        let loads = |chart: &&Arc<Chart>| match role {
            Role::Stage(stage) => chart.stage.eq_ignore_ascii_case(stage),
            _ => true,
        };
        self.charts().readable.iter().filter(loads).cloned().collect()
    }

    /// Whether the engine loads HScript or Python files too. We know only their words.
    pub fn has_other_languages(&self) -> bool {
        !self.disk.other_languages.is_empty()
    }

    /// The words of the HScript and Python files.
    pub fn other_languages(&self) -> &Words {
        self.disk.other_words.get_or_init(|| files::words_of(&self.disk.other_languages))
    }
}
