//! The scripts around those that are checked. An editor keeps them from one check to the next.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::analysis::{Analysis, Summary, VarKind};
use crate::catalog::Dialect;
use crate::project::{Mod, Role};
use crate::source::{Source, parse_tolerant, read_script};

/// Longer quoted text is no name.
pub(super) const LONGEST_NAME: usize = 80;
/// Stands for the name in `_G[name] = value`.
pub(super) const ANY_GLOBAL: &str = "*";
const OTHER_LANGUAGES: [&str; 5] = ["hx", "hscript", "hsc", "hxs", "py"];

/// What has been read of one mod.
#[derive(Default)]
pub struct Neighbours {
    by_engine_path: Mutex<FxHashMap<String, Arc<Neighbour>>>,
    foreign: OnceLock<FxHashSet<u64>>,
}

/// A script that is parsed when a question first needs that.
pub struct Neighbour {
    pub engine_path: String,
    pub text: String,
    pub dialect: Dialect,
    pub role: Role,
    pub(super) has_haxe: bool,
    /// The hashes of its quoted texts.
    pub(super) quoted: FxHashSet<u64>,
    summary: OnceLock<Summary>,
    assigned: OnceLock<FxHashSet<String>>,
}

impl Neighbours {
    /// The mod's scripts and those that global mods add to every song, but for these engine paths.
    pub fn read<'a>(
        &self,
        game_mod: &Mod,
        except: impl IntoIterator<Item = &'a str>,
    ) -> Vec<Arc<Neighbour>> {
        let files = game_mod.files();
        let shared = files.scan_scripts("scripts");
        let mut seen = FxHashSet::<&str>::default();
        for path in except {
            seen.insert(path);
        }
        let own = game_mod
            .scripts()
            .iter()
            .map(|script| (&script.engine_path, script.dialect, &script.role));
        let others =
            own.chain(shared.iter().map(|(file, dialect)| (&file.path, *dialect, &Role::Global)));
        let mut known = self.known();
        let read =
            others.filter(|(path, ..)| seen.insert(path)).filter_map(|(path, dialect, role)| {
                if !known.contains_key(path) {
                    let file = files.file(path)?;
                    let bytes = file
                        .disk_path()
                        .map_or_else(|| file.read().ok(), |path| read_script(path).ok())?;
                    let script = Neighbour::new(path, Source::decode(&bytes).text, dialect, role);
                    known.insert(path.clone(), Arc::new(script));
                }
                known.get(path).cloned()
            });
        read.collect()
    }

    /// Has a script read again, since its text changed.
    pub fn forget(&self, engine_path: &str) {
        self.known().remove(engine_path);
    }

    /// The hashes of what HScript and Python files quote.
    pub(super) fn foreign(&self, game_mod: &Mod) -> &FxHashSet<u64> {
        self.foreign.get_or_init(|| foreign_names(game_mod))
    }

    fn known(&self) -> MutexGuard<'_, FxHashMap<String, Arc<Neighbour>>> {
        self.by_engine_path.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Neighbour {
    pub(super) fn new(engine_path: &str, text: String, dialect: Dialect, role: &Role) -> Self {
        let mut quoted = FxHashSet::default();
        each_quoted(&text, |piece| _ = quoted.insert(hash(piece)));
        Self {
            engine_path: engine_path.to_owned(),
            has_haxe: text.contains("runHaxeCode"),
            text,
            dialect,
            role: role.clone(),
            quoted,
            summary: OnceLock::new(),
            assigned: OnceLock::new(),
        }
    }

    pub fn summary(&self) -> &Summary {
        self.summary.get_or_init(|| {
            Analysis::new(&parse_tolerant(&self.text).0, self.dialect, &self.role).summary
        })
    }

    pub(super) fn assigned_globals(&self) -> &FxHashSet<String> {
        self.assigned.get_or_init(|| assigned_globals(self))
    }
}

pub(super) fn hash(text: &str) -> u64 {
    FxBuildHasher.hash_one(text.as_bytes())
}

/// Everything between two quotes, brackets or braces, and also up to a dot or a closing number.
/// Much of it is code, which does no harm.
pub(super) fn each_quoted(text: &str, mut found: impl FnMut(&str)) {
    let is_mark =
        |byte: u8| matches!(byte, b'\'' | b'"' | b'`' | b'\\' | b'[' | b']' | b'{' | b'}');
    let marks = text.bytes().enumerate().filter(|&(_, byte)| is_mark(byte)).map(|(at, _)| at);
    let mut start = 0;
    let pieces =
        marks.chain([text.len()]).map(|end| &text[std::mem::replace(&mut start, end + 1)..end]);
    for piece in pieces
        .filter(|piece| (1..=LONGEST_NAME).contains(&piece.len()) && !piece.starts_with([')', ',']))
    {
        found(piece);
        let stem = piece.trim_end_matches(|c: char| c.is_ascii_digit());
        if stem.len() < piece.len() {
            found(stem);
        }
        if let Some(dot) = piece.bytes().position(|byte| byte == b'.') {
            found(&piece.replace('.', ""));
            found(&piece[..dot]);
        }
    }
}

/// The engine loads other languages from the folders that it loads Lua from.
fn foreign_names(game_mod: &Mod) -> FxHashSet<u64> {
    let files = game_mod.files();
    let used = game_mod.scripts().iter().filter_map(|script| Some(script.key.rsplit_once('/')?.0));
    let folders: BTreeSet<_> =
        used.chain(["scripts", "stages", "characters", "custom_events"]).collect();
    let mut names = FxHashSet::default();
    for folder in folders.into_iter().map(|folder| game_mod.engine_path(folder)) {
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

fn assigned_globals(script: &Neighbour) -> FxHashSet<String> {
    let ast = parse_tolerant(&script.text).0;
    let scopes = crate::analysis::Scopes::new(&ast);
    let assigned = scopes
        .variables()
        .filter(|global| global.kind == VarKind::Global && !global.writes.is_empty());
    let computed = scopes.computed_globals.first().map(|_| ANY_GLOBAL);
    assigned.map(|global| global.name).chain(computed).map(str::to_owned).collect()
}
