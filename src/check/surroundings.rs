//! The rest of the mod, read only as far as a question needs.
//!
//! Parsing a large mod takes too long for a check on every save. So all its scripts are only
//! scanned for quoted text, and a script is parsed when it quotes the name in question, or a
//! start or an end of it from which the name could be put together.

use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Input;
use super::neighbours::{ANY_GLOBAL, LONGEST_NAME, Neighbour, Neighbours, each_quoted, hash};
use crate::analysis::{Act, Analysis, Namespace, Summary};
use crate::catalog::Dialect;
use crate::project::{Chart, Mod, Role};

pub struct Surroundings<'a> {
    pub game_mod: &'a Mod,
    neighbours: &'a Neighbours,
    inputs: &'a [Input],
    analyses: &'a [Analysis<'a>],
    index: OnceLock<Index>,
    charts: OnceLock<Vec<Arc<Chart>>>,
}

struct Index {
    scripts: Vec<Arc<Neighbour>>,
    /// For the hash of each quoted text, the scripts that hold it.
    quoted: FxHashMap<u64, Vec<usize>>,
    loaders: OnceLock<Vec<usize>>,
    /// The scripts that share their globals through `require`.
    sharers: OnceLock<Vec<usize>>,
}

impl<'a> Surroundings<'a> {
    pub fn new(
        game_mod: &'a Mod,
        neighbours: &'a Neighbours,
        inputs: &'a [Input],
        analyses: &'a [Analysis<'a>],
    ) -> Self {
        Self {
            game_mod,
            neighbours,
            inputs,
            analyses,
            index: OnceLock::new(),
            charts: OnceLock::new(),
        }
    }

    /// The inputs come first among the scripts, and are analysed already.
    fn summary(&self, place: usize) -> &Summary {
        self.analyses
            .get(place)
            .map_or_else(|| self.index().scripts[place].summary(), |known| &known.summary)
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let given = self.inputs.iter().map(|Input { script, source, .. }| {
                Arc::new(Neighbour::new(
                    &script.engine_path,
                    source.text.clone(),
                    script.dialect,
                    &script.role,
                ))
            });
            let paths = self.inputs.iter().map(|input| input.script.engine_path.as_str());
            let scripts: Vec<_> = given.chain(self.neighbours.read(self.game_mod, paths)).collect();
            let mut quoted = FxHashMap::<u64, Vec<usize>>::default();
            for (place, script) in scripts.iter().enumerate() {
                script.quoted.iter().for_each(|&hash| quoted.entry(hash).or_default().push(place));
            }
            Index { scripts, quoted, loaders: OnceLock::new(), sharers: OnceLock::new() }
        })
    }

    /// The summaries of the scripts that quote the name, then of those that quote a start or an end of it.
    pub fn summaries_quoting(&self, name: &str) -> impl Iterator<Item = &Summary> {
        self.places_quoting(name).map(|place| self.summary(place))
    }

    /// As [`Self::summaries_quoting`], without other stages: a song has only one.
    pub fn summaries_beside(&self, role: &Role, name: &str) -> impl Iterator<Item = &Summary> {
        let can_meet = move |place: &usize| match (role, &self.index().scripts[*place].role) {
            (Role::Stage(own), Role::Stage(other)) => own.eq_ignore_ascii_case(other),
            _ => true,
        };
        self.places_quoting(name).filter(can_meet).map(|place| self.summary(place))
    }

    fn places_quoting(&self, name: &str) -> impl Iterator<Item = usize> {
        let index = self.index();
        let cuts =
            name.char_indices().rev().take(LONGEST_NAME).map(|(at, _)| at).filter(|&at| at > 0);
        let parts = std::iter::once(name).chain(cuts.flat_map(|at| [&name[..at], &name[at..]]));
        let mut seen = FxHashSet::default();
        let places = parts.filter_map(|part| index.quoted.get(&hash(part))).flatten();
        places.copied().filter(move |&place| seen.insert(place))
    }

    /// The summaries of the scripts that quote the whole name.
    pub fn summaries_naming(&self, name: &str) -> impl Iterator<Item = &Summary> + use<'_, 'a> {
        self.index().quoted.get(&hash(name)).into_iter().flatten().map(|&place| self.summary(place))
    }

    /// The summaries of the scripts that load others; first of those that hold the word `likely`.
    pub fn summaries_of_loaders(
        &self,
        likely: &str,
    ) -> impl Iterator<Item = &Summary> + use<'_, 'a> {
        let index = self.index();
        let loaders = index.loaders.get_or_init(|| {
            let loads = |text: &str| {
                ["addLuaScript", "FunkinLua", "loadLuaFile", "require", "dofile"]
                    .iter()
                    .any(|word| text.contains(word))
            };
            (0..index.scripts.len()).filter(|&place| loads(&index.scripts[place].text)).collect()
        });
        let (first, rest): (Vec<usize>, Vec<usize>) =
            loaders.iter().partition(|&&place| index.scripts[place].text.contains(likely));
        first.into_iter().chain(rest).map(|place| self.summary(place))
    }

    pub fn is_in_other_languages(&self, name: &str) -> bool {
        let index = self.index();
        let quotes = |code: &str| {
            let mut found = false;
            each_quoted(code, |piece| found |= piece == name);
            found
        };
        let holders = index.quoted.get(&hash(name)).into_iter().flatten();
        self.neighbours.foreign(self.game_mod).contains(&hash(name))
            || holders.filter(|&&place| index.scripts[place].has_haxe).any(|&place| {
                let snippets = self.summary(place).all(Namespace::Haxe, Act::Use);
                snippets.flat_map(|snippet| snippet.name.known_parts()).any(quotes)
            })
    }

    /// Whether a script may put this name into the Haxe interpreter, which all scripts share.
    pub fn may_give_haxe(&self, name: &str) -> bool {
        let scripts = &self.index().scripts;
        let uses_haxe = |script: &&Arc<Neighbour>| {
            script.text.contains("Haxe") || script.text.contains("hscript")
        };
        let runs_unknown_code = |place: usize| {
            self.summary(place).all(Namespace::Haxe, Act::Use).any(|code| code.name.is_anything())
        };
        scripts.iter().filter(uses_haxe).any(|script| may_define(&script.text, name))
            || (0..scripts.len()).filter(|&place| scripts[place].has_haxe).any(runs_unknown_code)
    }

    /// Whether a script that shares its globals through `require` may assign this one.
    pub fn assigns_global(&self, name: &str) -> bool {
        let index = self.index();
        let sharers = index.sharers.get_or_init(|| {
            let shares = |script: &Neighbour| {
                matches!(script.role, Role::NeverLoaded(_))
                    || script.text.contains("require")
                    || script.text.contains("dofile")
            };
            (0..index.scripts.len()).filter(|&place| shares(&index.scripts[place])).collect()
        });
        let scripts = sharers.iter().map(|&place| &index.scripts[place]);
        scripts.filter(|script| script.text.contains(name) || script.text.contains("_G[")).any(
            |script| {
                let assigned = script.assigned_globals();
                assigned.contains(name) || assigned.contains(ANY_GLOBAL)
            },
        )
    }

    /// Whether a script of the other dialect, or in another language, holds all of these words.
    pub fn other_dialect_holds(&self, dialect: Dialect, words: [&str; 2]) -> bool {
        let index = self.index();
        let holds = |script: &Arc<Neighbour>| {
            script.dialect != dialect && words.iter().all(|word| script.text.contains(word))
        };
        index.scripts.iter().any(holds)
            || (dialect == Dialect::Lua && !self.neighbours.foreign(self.game_mod).is_empty())
    }

    /// The charts that may load a script of this role.
    pub fn charts_for(&self, role: &Role) -> Vec<Arc<Chart>> {
        let read = |songs: Vec<crate::project::Song>| -> Vec<_> {
            let files = songs.into_iter().flat_map(|song| song.charts);
            files.filter_map(|(_, file)| self.game_mod.files().chart(&file).ok()).collect()
        };
        match role {
            Role::Song(name) => read(self.game_mod.song(name).into_iter().collect()),
            _ => {
                let all = self.charts.get_or_init(|| read(self.game_mod.songs())).iter();
                let loads = |chart: &&Arc<Chart>| !matches!(role, Role::Stage(stage) if !chart.stage.eq_ignore_ascii_case(stage));
                all.filter(loads).cloned().collect()
            }
        }
    }
}

/// Whether the name ends a quoted text, follows `function`, or is assigned without a declaration.
fn may_define(text: &str, name: &str) -> bool {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(name).any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        if before.ends_with(is_in_word) || after.starts_with(is_in_word) {
            return false;
        }
        let word_before = before.trim_end().rsplit(|c| !is_in_word(c)).next();
        let next = after.trim_start();
        let is_assigned =
            next.starts_with('=') && !next.starts_with("==") && !before.ends_with('.');
        after.starts_with(['\'', '"', '\\'])
            || word_before == Some("function")
            || (is_assigned && word_before != Some("var"))
    })
}
