//! The rest of the mod, read only as far as a question needs.
//!
//! Parsing a large mod takes too long for a check on every save. So all its scripts are only
//! scanned for quoted text, and a script is parsed when it quotes the name in question, or a
//! start or an end of it from which the name could be put together.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Input;
use crate::analysis::{Act, Analysis, Namespace, Summary, VarKind};
use crate::catalog::Dialect;
use crate::project::{Chart, Mod, Role};
use crate::source::{Source, parse_tolerant, read_script};

/// Longer quoted text is no name.
const LONGEST_NAME: usize = 80;
/// Stands for the name in `_G[name] = value`.
const ANY_GLOBAL: &str = "*";
const OTHER_LANGUAGES: [&str; 5] = ["hx", "hscript", "hsc", "hxs", "py"];

pub struct Surroundings<'a> {
    pub home: &'a Mod,
    inputs: &'a [Input],
    analyses: &'a [Analysis<'a>],
    index: OnceLock<Index>,
    charts: OnceLock<Vec<Arc<Chart>>>,
}

struct Index {
    scripts: Vec<Neighbour>,
    /// For the hash of each quoted text, the scripts that hold it.
    quoted: FxHashMap<u64, Vec<usize>>,
    /// The hashes of what HScript and Python files quote.
    foreign: FxHashSet<u64>,
    loaders: OnceLock<Vec<usize>>,
    /// The scripts that share their globals through `require`.
    sharers: OnceLock<Vec<usize>>,
}

struct Neighbour {
    text: String,
    dialect: Dialect,
    role: Role,
    has_haxe: bool,
    parsed: OnceLock<Summary>,
    assigned: OnceLock<FxHashSet<String>>,
}

fn hash(text: &str) -> u64 {
    FxBuildHasher.hash_one(text.as_bytes())
}

/// Everything between two quotes, brackets or braces, and also up to a dot or a closing number.
/// Much of it is code, which does no harm.
fn each_quoted(text: &str, mut found: impl FnMut(&str)) {
    let is_mark =
        |byte: &u8| matches!(byte, b'\'' | b'"' | b'`' | b'\\' | b'[' | b']' | b'{' | b'}');
    let pieces =
        text.as_bytes().split(is_mark).filter(|piece| (1..=LONGEST_NAME).contains(&piece.len()));
    for piece in pieces
        .filter(|piece| !b"),".contains(&piece[0]))
        .filter_map(|piece| str::from_utf8(piece).ok())
    {
        found(piece);
        let stem = piece.trim_end_matches(|c: char| c.is_ascii_digit());
        if stem.len() < piece.len() {
            found(stem);
        }
        if piece.contains('.') {
            found(&piece.replace('.', ""));
            found(piece.split('.').next().unwrap_or(piece));
        }
    }
}

impl<'a> Surroundings<'a> {
    pub fn new(home: &'a Mod, inputs: &'a [Input], analyses: &'a [Analysis<'a>]) -> Self {
        Self { home, inputs, analyses, index: OnceLock::new(), charts: OnceLock::new() }
    }

    /// The inputs come first among the scripts, and are analysed already.
    fn summary(&self, place: usize) -> &Summary {
        let script = &self.index().scripts[place];
        let parse =
            || Analysis::new(&parse_tolerant(&script.text).0, script.dialect, &script.role).summary;
        self.analyses
            .get(place)
            .map_or_else(|| script.parsed.get_or_init(parse), |known| &known.summary)
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let scripts = self.neighbours();
            let mut quoted = FxHashMap::<u64, Vec<usize>>::default();
            for (place, script) in scripts.iter().enumerate() {
                each_quoted(&script.text, |piece| {
                    let holders = quoted.entry(hash(piece)).or_default();
                    if holders.last() != Some(&place) {
                        holders.push(place);
                    }
                });
            }
            Index {
                scripts,
                quoted,
                foreign: self.foreign_names(),
                loaders: OnceLock::new(),
                sharers: OnceLock::new(),
            }
        })
    }

    /// The inputs, then the mod's other scripts and those that global mods add to every song.
    fn neighbours(&self) -> Vec<Neighbour> {
        let neighbour = |text: String, dialect, role: &Role| Neighbour {
            has_haxe: text.contains("runHaxeCode"),
            text,
            dialect,
            role: role.clone(),
            parsed: OnceLock::new(),
            assigned: OnceLock::new(),
        };
        let mut seen: FxHashSet<&str> =
            self.inputs.iter().map(|input| input.script.engine_path.as_str()).collect();
        let given = self.inputs.iter().map(|input| {
            neighbour(input.source.text.clone(), input.script.dialect, &input.script.role)
        });
        let files = self.home.files();
        let shared = files.scan_scripts("scripts");
        let own = self
            .home
            .scripts()
            .iter()
            .map(|script| (&script.engine_path, script.dialect, &script.role));
        let others =
            own.chain(shared.iter().map(|(file, dialect)| (&file.path, *dialect, &Role::Global)));
        let read =
            others.filter(|(path, ..)| seen.insert(path)).filter_map(|(path, dialect, role)| {
                let file = files.file(path)?;
                let bytes = file
                    .disk_path()
                    .map_or_else(|| file.read().ok(), |path| read_script(path).ok())?;
                Some(neighbour(Source::decode(&bytes).text, dialect, role))
            });
        given.chain(read).collect()
    }

    /// The engine loads other languages from the folders that it loads Lua from.
    fn foreign_names(&self) -> FxHashSet<u64> {
        let files = self.home.files();
        let used =
            self.home.scripts().iter().filter_map(|script| Some(script.key.rsplit_once('/')?.0));
        let folders: BTreeSet<_> =
            used.chain(["scripts", "stages", "characters", "custom_events"]).collect();
        let mut names = FxHashSet::default();
        for folder in folders.into_iter().map(|folder| self.home.engine_path(folder)) {
            for entry in files.list(&folder) {
                if entry
                    .name
                    .rsplit_once('.')
                    .is_some_and(|(_, extension)| OTHER_LANGUAGES.contains(&extension))
                    && let Some(Ok(text)) =
                        files.file(&format!("{folder}/{}", entry.name)).map(|file| file.read_text())
                {
                    each_quoted(&text, |piece| _ = names.insert(hash(piece)));
                }
            }
        }
        names
    }

    /// The summaries of the scripts that quote the name, then of those that quote a start or an end of it.
    pub fn summaries_quoting(&self, name: &str) -> impl Iterator<Item = &Summary> {
        let index = self.index();
        let cuts =
            name.char_indices().rev().take(LONGEST_NAME).map(|(at, _)| at).filter(|&at| at > 0);
        let parts = std::iter::once(name).chain(cuts.flat_map(|at| [&name[..at], &name[at..]]));
        let mut seen = FxHashSet::default();
        let places = parts.filter_map(|part| index.quoted.get(&hash(part))).flatten();
        places.filter(move |&&place| seen.insert(place)).map(|&place| self.summary(place))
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
                ["addLuaScript", "FunkinLua", "require", "dofile"]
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
        index.foreign.contains(&hash(name))
            || holders.filter(|&&place| index.scripts[place].has_haxe).any(|&place| {
                let snippets = self.summary(place).all(Namespace::Haxe, Act::Use);
                snippets.flat_map(|snippet| snippet.name.known_parts()).any(quotes)
            })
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
                let assigned = script.assigned.get_or_init(|| assigned_globals(script));
                assigned.contains(name) || assigned.contains(ANY_GLOBAL)
            },
        )
    }

    /// Whether a script of the other dialect, or in another language, holds all of these words.
    pub fn other_dialect_holds(&self, dialect: Dialect, words: [&str; 2]) -> bool {
        let index = self.index();
        let holds = |script: &Neighbour| {
            script.dialect != dialect && words.iter().all(|word| script.text.contains(word))
        };
        index.scripts.iter().any(holds) || (dialect == Dialect::Lua && !index.foreign.is_empty())
    }

    /// The charts that may load a script of this role.
    pub fn charts_for(&self, role: &Role) -> Vec<Arc<Chart>> {
        let read = |songs: Vec<crate::project::Song>| -> Vec<_> {
            let files = songs.into_iter().flat_map(|song| song.charts);
            files.filter_map(|(_, file)| self.home.files().chart(&file).ok()).collect()
        };
        match role {
            Role::Song(name) => read(self.home.song(name).into_iter().collect()),
            _ => {
                let all = self.charts.get_or_init(|| read(self.home.songs())).iter();
                let loads = |chart: &&Arc<Chart>| !matches!(role, Role::Stage(stage) if !chart.stage.eq_ignore_ascii_case(stage));
                all.filter(loads).cloned().collect()
            }
        }
    }
}

fn assigned_globals(script: &Neighbour) -> FxHashSet<String> {
    let ast = parse_tolerant(&script.text).0;
    let scopes = crate::analysis::Scopes::new(&ast);
    let assigned = scopes
        .variables()
        .filter(|global| global.kind == VarKind::Global && !global.writes.is_empty());
    let computed = scopes.computed_globals.first().map(|_| ANY_GLOBAL);
    assigned.map(|global| global.name).chain(computed).map(str::to_owned).collect()
}
