//! Telling from a folder's contents whether it is a mod, and what surrounds it.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::files::{File, Files, Mount, read_folder};
use super::json;

/// Folders that hold a mod's scripts and data.
pub(super) const SCRIPT_FOLDERS: [&str; 7] =
    ["scripts", "data", "stages", "characters", "custom_events", "custom_notetypes", "states"];

/// The engine's other folders. A user's home folder has some of these too, so they mark no mod.
const ASSET_FOLDERS: [&str; 10] = [
    "songs",
    "music",
    "sounds",
    "shaders",
    "videos",
    "images",
    "substates",
    "weeks",
    "fonts",
    "achievements",
];

/// The folder of a mod's test scripts, which the engine does not read.
pub(super) const TESTS_FOLDER: &str = "tests";

/// How far below a mod a folder such as `images/stages` is still taken for a part of it.
const MAX_NESTING: usize = 4;

pub(super) fn is_engine_folder(name: &str) -> bool {
    is_script_folder(name) || ASSET_FOLDERS.iter().any(|known| known.eq_ignore_ascii_case(name))
}

fn is_script_folder(name: &str) -> bool {
    SCRIPT_FOLDERS.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// The script folder that `name` probably misspells: `custom_events` for `custom_event`.
pub(super) fn intended_folder(name: &str) -> Option<&'static str> {
    let name = name.to_lowercase();
    let allowed = |known: &str| if known.len() > 8 { 3 } else { 1 };
    let near = |known: &&str| strsim::osa_distance(&name, known) <= allowed(known);
    SCRIPT_FOLDERS.into_iter().find(near).filter(|_| !is_engine_folder(&name))
}

/// What a folder holds that marks it as a mod: a `pack.json`, and folders that the engine reads.
#[derive(Clone, Copy, Default)]
pub(super) struct ModMarkers {
    pack: bool,
    script_folders: usize,
    engine_folders: usize,
}

impl ModMarkers {
    pub fn of(entries: impl IntoIterator<Item = (impl AsRef<str>, bool)>) -> Self {
        let mut markers = Self::default();
        for (name, is_folder) in entries {
            let name = name.as_ref();
            markers.pack |= !is_folder && name.eq_ignore_ascii_case("pack.json");
            markers.script_folders += usize::from(is_folder && is_script_folder(name));
            markers.engine_folders += usize::from(is_folder && is_engine_folder(name));
        }
        markers
    }

    pub fn suggest_a_mod(self) -> bool {
        self.pack || self.script_folders > 0
    }

    fn prove_a_mod(self) -> bool {
        self.pack || (self.script_folders > 0 && self.engine_folders > 1)
    }
}

/// Finds the mods around absolute paths, reading each folder once.
#[derive(Default)]
pub(super) struct ModFinder {
    markers: FxHashMap<PathBuf, ModMarkers>,
}

impl ModFinder {
    fn markers(&mut self, folder: &Path) -> ModMarkers {
        *self.markers.entry(folder.to_owned()).or_insert_with(|| {
            ModMarkers::of(read_folder(folder).filter_map(|entry| {
                let name = entry.file_name().into_string().ok()?;
                let is_folder = is_engine_folder(&name) && entry.path().is_dir();
                Some((name, is_folder))
            }))
        })
    }

    pub fn is_mod(&mut self, folder: &Path) -> bool {
        let markers = self.markers(folder);
        let mut parts = folder.ancestors().take(MAX_NESTING).filter(|a| is_engine_folder(name(a)));
        markers.pack
            || markers.suggest_a_mod()
                && !parts.any(|part| part.parent().is_some_and(|p| self.markers(p).prove_a_mod()))
    }

    /// The mod that a file or folder is a part of.
    pub fn mod_around<'a>(&mut self, path: &'a Path) -> Option<&'a Path> {
        path.ancestors().enumerate().find_map(|(depth, part)| {
            let folder = part.parent()?;
            let expected = is_engine_folder(name(part))
                || name(part).eq_ignore_ascii_case(TESTS_FOLDER)
                || intended_folder(name(part)).is_some();
            let near = depth < MAX_NESTING;
            let belongs = near && (expected || self.markers(folder).prove_a_mod());
            ((belongs || expected && self.markers(folder).pack) && self.is_mod(folder))
                .then_some(folder)
        })
    }
}

pub(super) fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or("")
}

pub(super) fn child(folder: &Path, wanted: &str) -> Option<PathBuf> {
    let names = read_folder(folder).map(|entry| entry.file_name());
    names.filter(|name| name.eq_ignore_ascii_case(wanted)).min().map(|name| folder.join(name))
}

pub(super) fn is_game_folder(folder: &Path) -> bool {
    child(folder, "mods").is_some()
        && (child(folder, "assets").is_some() || child(folder, "modsList.txt").is_some())
}

/// The view with the mod in `folder` current. `as_given` turns an absolute path into the user's form.
pub(super) fn view_of_mod(
    folder: &Path,
    game: Option<&Path>,
    as_given: impl Fn(&Path) -> PathBuf,
) -> Files {
    let is_named = |path: &Path, wanted: &str| name(path).eq_ignore_ascii_case(wanted);
    let parent = folder.parent();
    let (current, mods, own_game) = if is_named(folder, "mods") {
        ("mods".to_owned(), Some(folder), parent)
    } else if is_named(folder, "assets") && parent.is_some_and(is_game_folder) {
        ("assets".to_owned(), None, parent)
    } else {
        let mods = parent.filter(|parent| is_named(parent, "mods"));
        let own_name = Some(name(folder)).filter(|name| !name.is_empty()).unwrap_or("mod");
        (format!("mods/{own_name}"), mods, mods.and_then(Path::parent))
    };
    let mut mounts = vec![Mount { at: current.clone(), disk: as_given(folder) }];
    mounts.extend(mods.map(|mods| Mount { at: "mods".to_owned(), disk: as_given(mods) }));
    let own_game = own_game.filter(|folder| is_game_folder(folder)).map(&as_given);
    view(current, mounts, game, own_game.as_deref())
}

/// Adds a game folder and its global mods to `mounts`: the one that the user named, or else the
/// one that the mod lies in.
pub(super) fn view(
    current: String,
    mut mounts: Vec<Mount>,
    named_game: Option<&Path>,
    own_game: Option<&Path>,
) -> Files {
    // As mounts of their own, these may be links that lead out of the game folder. A game that was
    // only found around the mod may have come with it from a stranger, so it gets no such trust.
    for at in ["assets", "mods"] {
        let disk = named_game.and_then(|game| child(game, at));
        mounts.extend(disk.map(|disk| Mount { at: at.to_owned(), disk }));
    }
    let game = named_game.or(own_game);
    let global_mods = game.map(global_mods).unwrap_or_default();
    let paths = global_mods.iter().map(|mount| mount.at.clone()).collect();
    mounts.extend(global_mods);
    mounts.extend(game.map(|game| Mount { at: String::new(), disk: game.to_owned() }));
    Files::new(current, paths, mounts)
}

fn global_mods(game: &Path) -> Vec<Mount> {
    let read = |path: PathBuf| path.is_file().then(|| File::outside(&path));
    let list = child(game, "modsList.txt").and_then(read).and_then(|file| file.read_text().ok());
    let (Some(list), Some(mods)) = (list, child(game, "mods")) else { return Vec::new() };
    list.lines()
        .filter_map(|line| child(&mods, line.trim().strip_suffix("|1")?))
        .filter(|folder| {
            let pack = child(folder, "pack.json").and_then(read);
            pack.is_some_and(|pack| json::read(&pack).is_ok_and(|p| p["runsGlobally"] == true))
        })
        .map(|disk| Mount { at: format!("mods/{}", name(&disk)), disk })
        .collect()
}
