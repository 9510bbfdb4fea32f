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
use crate::catalog::Dialect;
use crate::project::{Chart, File, Mod, Role, Script};
use parsed::{Cache, Parsed, WithCallers};
use word_index::WordIndex;

/// A text that stands in for a script's file.
pub type ScriptText<'a> = (&'a Script, &'a str);

pub struct ModIndex {
    disk: Arc<Disk>,
    cache: Arc<Cache>,
    scripts: Vec<Entry>,
    by_engine_path: Arc<FxHashMap<String, usize>>,
    words: WordIndex,
    lscripts: OnceLock<Vec<usize>>,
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
        Self::of(self.disk.clone(), self.cache.clone(), Some(self), changed.into_iter())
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
        Self::of(Arc::new(disk), cache, None, read.into_iter().chain(given))
    }

    /// The scripts of `earlier`, then `texts`. Of two texts for one script, the later counts.
    fn of(
        disk: Arc<Disk>,
        cache: Arc<Cache>,
        earlier: Option<&Self>,
        texts: impl Iterator<Item = Arc<Parsed>>,
    ) -> Self {
        let entry = |parsed| {
            let (with_callers, named_by, entry_scripts, beside) = Default::default();
            Entry { parsed, with_callers, named_by, entry_scripts, beside }
        };
        let known = earlier.map_or(&[][..], |earlier| &earlier.scripts);
        let mut scripts: Vec<_> = known.iter().map(|it| entry(it.parsed.clone())).collect();
        let mut by_engine_path = earlier.map(|it| it.by_engine_path.clone()).unwrap_or_default();
        for parsed in texts {
            let path = &parsed.script.engine_path;
            if let Some(&place) = by_engine_path.get(path) {
                scripts[place] = entry(parsed);
            } else {
                Arc::make_mut(&mut by_engine_path).insert(path.clone(), scripts.len());
                scripts.push(entry(parsed));
            }
        }
        let words =
            WordIndex::new(scripts.iter().map(|it| &it.parsed), earlier.map(|it| &it.words));
        let (lscripts, references) = Default::default();
        Self { disk, cache, scripts, by_engine_path, words, lscripts, references }
    }

    pub fn game_mod(&self) -> &Mod {
        &self.disk.game_mod
    }

    /// Every script, loaded or not: the mod's own by key, then those of the rest of the game folder.
    pub fn scripts(&self) -> impl Iterator<Item = ScriptContext<'_>> {
        (0..self.scripts.len()).map(|place| self.at(place))
    }

    pub fn lscripts(&self) -> impl Iterator<Item = ScriptContext<'_>> {
        let is_lscript = |it: &ScriptContext| it.script().dialect == Dialect::LScript;
        let find = || self.scripts().filter(is_lscript).map(|it| it.place).collect();
        self.lscripts.get_or_init(find).iter().map(|&place| self.at(place))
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
