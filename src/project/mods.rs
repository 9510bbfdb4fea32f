//! One mod and its scripts.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::files::{Entry, Files, Mount, Overlay, join, strip_folder};
use super::layout::{self, ModMarkers, is_engine_folder};
use super::role::{Role, role_of, script_dialect};
use super::{Error, Result};
use crate::catalog::Dialect;

/// Where the engine sees a script that is outside any mod.
const LONE_FOLDER: &str = "mods/script";

/// A mod folder, a `mods` folder with content of its own, or a stand-in around one lone script.
/// Cheap to clone.
#[derive(Clone)]
pub struct Mod {
    folder: Arc<Path>,
    is_lone: bool,
    files: Files,
    scripts: Arc<OnceLock<Vec<Script>>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Script {
    /// Where it is on disk, in the form that the user gave.
    pub path: PathBuf,
    /// Its path below the mod: `scripts/hud.lua`.
    pub key: String,
    /// The engine's name for it: `mods/My Mod/scripts/hud.lua`.
    pub engine_path: String,
    pub dialect: Dialect,
    pub role: Role,
}

impl Mod {
    pub(super) fn new(folder: PathBuf, files: Files) -> Self {
        Self { folder: folder.into(), is_lone: false, files, scripts: Arc::default() }
    }

    pub(super) fn of_lone_script(path: PathBuf, game: Option<&Path>) -> Self {
        let folder = path.parent().unwrap_or(Path::new("")).to_owned();
        let mount = Mount { at: join(LONE_FOLDER, layout::name(&path)), disk: path };
        let files = layout::view(LONE_FOLDER.to_owned(), vec![mount], game, None);
        Self { is_lone: true, ..Self::new(folder, files) }
    }

    /// An empty mod that is not on disk, to be filled by [`Mod::with_overlay`].
    pub fn in_memory(name: &str) -> Self {
        Self::new(name.into(), Files::new(join("mods", name), Vec::new(), Vec::new()))
    }

    /// The mod with its files changed in memory. Overlay paths come from [`Mod::engine_path`].
    pub fn with_overlay(&self, overlay: &Overlay) -> Self {
        Self { files: self.files.with_overlay(overlay), scripts: Arc::default(), ..self.clone() }
    }

    pub(super) fn reloaded(&self) -> Self {
        Self {
            is_lone: self.is_lone,
            ..Self::new(self.folder.to_path_buf(), self.files.reloaded())
        }
    }

    /// The folder on disk; empty if it is the working folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn name(&self) -> &str {
        self.files.disk.current.rsplit('/').next().unwrap_or_default()
    }

    /// Whether this only stands in for the mod of a script that has none.
    pub fn is_lone(&self) -> bool {
        self.is_lone
    }

    pub fn files(&self) -> &Files {
        &self.files
    }

    pub fn engine_path(&self, key: &str) -> String {
        join(&self.files.disk.current, key)
    }

    /// What a script at `key` is or would be; `None` if that is no script's name.
    pub fn script(&self, key: &str) -> Option<Script> {
        let dialect = script_dialect(key)?;
        let role = match self.is_lone {
            true => Role::Lone,
            false => role_of(key, dialect, |key| self.files.find_in_mods(key).is_some()),
        };
        Some(Script {
            path: self.path_of(key),
            key: key.to_owned(),
            engine_path: self.engine_path(key),
            dialect,
            role,
        })
    }

    /// Every script of this mod, sorted by key.
    pub fn scripts(&self) -> &[Script] {
        self.scripts.get_or_init(|| self.keys().iter().filter_map(|key| self.script(key)).collect())
    }

    /// The path below the mod of each of its files, sorted.
    pub fn keys(&self) -> Vec<String> {
        let top = &self.files.disk.current;
        let mut keys =
            self.files.files_below(top, |folder, entries| !is_other_mod(folder, entries));
        keys.sort();
        keys
    }

    /// `None` for an engine path outside this mod.
    pub fn key_of<'p>(&self, engine_path: &'p str) -> Option<&'p str> {
        strip_folder(engine_path, &self.files.disk.current)
    }

    /// Where the file at `key` is or would be on disk.
    pub fn path_of(&self, key: &str) -> PathBuf {
        key.split('/').fold(self.folder.to_path_buf(), |path, name| path.join(name))
    }

    /// The other mods whose songs load this one's scripts: all, if this is `mods` itself or a global mod.
    pub fn dependents(&self) -> Vec<Self> {
        let (current, global_mods) = (&self.files.disk.current, &self.files.disk.global_mods);
        let mods_folder = match current.as_str() {
            "mods" => self.folder.to_path_buf(),
            _ if global_mods.iter().any(|it| it.eq_ignore_ascii_case(current)) => {
                self.folder.join("..")
            }
            _ => return Vec::new(),
        };
        let others = self.files.list("mods").into_iter().filter_map(|entry| {
            let path = join("mods", &entry.name);
            let is_other = !path.eq_ignore_ascii_case(current)
                && is_other_mod(&entry.name, &self.files.list(&path));
            is_other
                .then(|| Self::new(mods_folder.join(&entry.name), self.files.with_current(path)))
        });
        others.collect()
    }

    /// A script's bytes, through the overlay.
    pub fn read(&self, script: &Script) -> Result<Vec<u8>> {
        let missing = || Error::new(&script.path, "missing, or a link that leaves the game folder");
        self.files.file(&script.engine_path).ok_or_else(missing)?.read_script()
    }
}

/// Whether a subfolder of a mod is a mod of its own, as in the `mods` folder.
fn is_other_mod(folder: &str, entries: &[Entry]) -> bool {
    let top = folder.split('/').next().unwrap_or(folder);
    let markers = ModMarkers::of(entries.iter().map(|entry| (&entry.name, entry.is_folder)));
    !is_engine_folder(top) && markers.suggest_a_mod()
}
