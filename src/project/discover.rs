//! From the paths on the command line to mods and scripts.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashSet;

use super::files::strip_folder;
use super::layout::{self, ModFinder};
use super::mods::{Mod, Script};
use super::role::script_dialect;
use super::{DiskNames, Error, Result, walk};

/// A mod, and those of its scripts that the user's paths cover.
#[derive(Clone)]
pub struct Selection {
    pub game_mod: Mod,
    /// Sorted by path. Empty for a mod that has no script there.
    pub scripts: Vec<Script>,
    /// The keys of the scripts that were named one by one.
    pub named: FxHashSet<String>,
    pub parts: Parts,
    /// Folders that could not be searched.
    pub unreadable: Vec<Error>,
}

/// The keys of the folders and other files of a mod that the user's paths name. The whole mod has
/// the empty key. Empty if they name only scripts.
#[derive(Clone, Default)]
pub struct Parts(Vec<String>);

impl Parts {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn cover(&self, key: &str) -> bool {
        self.0.iter().any(|part| strip_folder(key, part).is_some())
    }
}

/// Besides scripts, the files that can be named one by one.
const OTHER_EXTENSIONS: &str = "json xml frag vert hx hxs hsc hscript png ogg mp4 ttf otf";

/// Finds the mods at, around and below `paths`, sorted by folder.
///
/// Each script outside any mod gets a [`Mod`] of its own. `game` is an installed game whose
/// assets and global mods are seen behind every mod.
pub fn discover(paths: &[PathBuf], game: Option<&Path>) -> Result<Vec<Selection>> {
    game.map(super::ensure_game_folder).transpose()?;
    let here = std::env::current_dir().map_err(|cause| Error::new(".", cause))?;
    let mut search = Discovery::new(game, &here);
    for path in paths {
        search.add(path)?;
    }
    for path in paths {
        let whole = search.whole(path);
        search.add_part(&whole);
    }
    let mut selections: Vec<_> = search.found.into_values().collect();
    for selection in &mut selections {
        selection.scripts.sort_by(|a, b| a.key.cmp(&b.key));
        selection.scripts.dedup_by(|a, b| a.key == b.key);
    }
    Ok(selections)
}

/// The script at `path`, which need not exist yet, and its mod. `None` if that is no script's name.
pub fn locate(path: &Path, game: Option<&Path>) -> Option<(Mod, Script)> {
    let here = if path.is_absolute() { PathBuf::new() } else { std::env::current_dir().ok()? };
    let mut search = Discovery::new(game, &here);
    let whole = search.whole(path);
    search.add_script(&whole, path.is_relative(), true);
    let mut selection = search.found.into_values().next()?;
    Some((selection.game_mod, selection.scripts.pop()?))
}

struct Discovery<'a> {
    game: Option<&'a Path>,
    here: PathBuf,
    names: DiskNames,
    mod_finder: ModFinder,
    /// By the absolute path of the mod, or of the script that has none.
    found: BTreeMap<PathBuf, Selection>,
}

impl<'a> Discovery<'a> {
    fn new(game: Option<&'a Path>, here: &Path) -> Self {
        let (mut names, mod_finder, found): (DiskNames, _, _) = Default::default();
        Self { game, here: names.spell(here), names, mod_finder, found }
    }

    /// The absolute path, with the disk's own names.
    fn whole(&mut self, given: &Path) -> PathBuf {
        self.names.spell(&without_dots(&self.here.join(given)))
    }

    fn add(&mut self, given: &Path) -> Result<()> {
        let kind = given.metadata().map_err(|cause| Error::new(given, cause))?;
        let path = self.whole(given);
        let relative = given.is_relative();
        if kind.is_dir() {
            return self.add_folder(&path, relative);
        }
        let is_other = |it: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(it));
        if OTHER_EXTENSIONS.split(' ').any(is_other)
            && let Some(game_mod) = self.mod_finder.mod_around(&path)
        {
            self.selection(game_mod, relative);
            return Ok(());
        }
        if ["rar", "7z"].into_iter().any(is_other) {
            return Err(Error::new(given, "lscriptc cannot open this archive, so unpack it first"));
        }
        if !kind.is_file() || script_dialect(layout::name(&path)).is_none() {
            return Err(Error::new(
                given,
                "not a .lua or .lscript file, nor a file that the game reads in a mod",
            ));
        }
        self.add_script(&path, relative, true);
        Ok(())
    }

    fn add_part(&mut self, path: &Path) {
        if script_dialect(layout::name(path)).is_some() && path.is_file() {
            return;
        }
        for (folder, selection) in self.found.iter_mut().filter(|(_, it)| !it.game_mod.is_lone()) {
            let below = path
                .strip_prefix(folder)
                .ok()
                .or(folder.starts_with(path).then_some(Path::new("")));
            selection.parts.0.extend(below.map(key_of));
        }
    }

    fn add_folder(&mut self, top: &Path, relative: bool) -> Result<()> {
        if !self.mod_finder.is_mod(top)
            && let Some(game_mod) = self.mod_finder.mod_around(top)
            && top.strip_prefix(game_mod).is_ok_and(starts_with_known_folder)
        {
            self.selection(game_mod, relative);
        }
        let mut unreadable = Vec::new();
        for entry in walk::visible_entries_below(top) {
            match entry {
                Ok(entry) => self.add_entry(&entry, relative),
                Err(error) => unreadable.extend(self.unreadable(&error, relative)),
            }
        }
        match self.found.range_mut(top.to_owned()..).next() {
            Some((_, selection)) => selection.unreadable.append(&mut unreadable),
            None if unreadable.is_empty() => {}
            None => return Err(unreadable.swap_remove(0)),
        }
        Ok(())
    }

    fn add_entry(&mut self, entry: &walkdir::DirEntry, relative: bool) {
        let path = entry.path();
        if is_script(entry) {
            self.add_script(path, relative, false);
        } else if is_mod_content(entry)
            && let Some(game_mod) = path.parent().filter(|folder| self.mod_finder.is_mod(folder))
        {
            // A mod without scripts still has songs to play, and files to check.
            self.selection(game_mod, relative);
        }
    }

    /// Only a denied permission is reported, since loops and dangling links hold no scripts.
    fn unreadable(&self, error: &walkdir::Error, relative: bool) -> Option<Error> {
        let cause =
            error.io_error().filter(|e| e.kind() == std::io::ErrorKind::PermissionDenied)?;
        Some(Error::new(as_given(error.path()?, &self.here, relative), cause))
    }

    fn add_script(&mut self, path: &Path, relative: bool, named: bool) {
        let (selection, key) = match self.mod_finder.mod_around(path) {
            Some(game_mod) => {
                let below = path.strip_prefix(game_mod).unwrap_or(path);
                (self.selection(game_mod, relative), key_of(below))
            }
            None => {
                let game_mod = Mod::of_lone_script(as_given(path, &self.here, relative), self.game);
                let selection =
                    self.found.entry(path.to_owned()).or_insert(Selection::of(game_mod));
                (selection, layout::name(path).to_owned())
            }
        };
        selection.scripts.extend(selection.game_mod.script(&key));
        if named {
            selection.named.insert(key);
        }
    }

    fn selection(&mut self, game_mod: &Path, relative: bool) -> &mut Selection {
        self.found.entry(game_mod.to_owned()).or_insert_with(|| {
            let as_given = |path: &Path| as_given(path, &self.here, relative);
            Selection::of(Mod::new(
                as_given(game_mod),
                layout::view_of_mod(game_mod, self.game, as_given),
            ))
        })
    }
}

impl Selection {
    /// The same selection with nothing remembered from the disk, and without the scripts that are
    /// gone by now.
    pub fn reloaded(&self) -> Self {
        let game_mod = self.game_mod.reloaded();
        let present = self.scripts.iter().filter(|script| script.path.exists());
        let scripts = present.filter_map(|script| game_mod.script(&script.key)).collect();
        Self { game_mod, scripts, ..self.clone() }
    }

    fn of(game_mod: Mod) -> Self {
        let (scripts, named, parts, unreadable) = Default::default();
        Self { game_mod, scripts, named, parts, unreadable }
    }
}

fn key_of(below: &Path) -> String {
    Vec::from_iter(below.iter().map(|name| name.to_string_lossy())).join("/")
}

fn is_script(entry: &walkdir::DirEntry) -> bool {
    entry.file_type().is_file() && script_dialect(layout::name(entry.path())).is_some()
}

/// `characters` alone proves nothing, since `images` has a folder of that name too.
fn is_mod_content(entry: &walkdir::DirEntry) -> bool {
    let is = |name: &str| entry.file_name().eq_ignore_ascii_case(name);
    let is_in_engine_folder =
        || entry.path().parent().is_some_and(|it| layout::is_engine_folder(layout::name(it)));
    is("data")
        || is("weeks")
        || is("pack.json")
        || (is("characters") || is("stages")) && !is_in_engine_folder()
}

fn starts_with_known_folder(path: &Path) -> bool {
    let first = path.iter().next().and_then(|name| name.to_str()).unwrap_or_default();
    layout::is_engine_folder(first) || first.eq_ignore_ascii_case(layout::TESTS_FOLDER)
}

pub(super) fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = plain.pop(),
            _ => plain.push(component),
        }
    }
    plain
}

/// An absolute path, made relative to the working folder if the user gave a relative path.
fn as_given(path: &Path, here: &Path, relative: bool) -> PathBuf {
    let from_ancestor = |(up, ancestor): (usize, &Path)| {
        let below = path.strip_prefix(ancestor).ok()?;
        Some(std::iter::repeat_n(Component::ParentDir, up).chain(below.components()).collect())
    };
    let relative = relative.then(|| here.ancestors().enumerate().find_map(from_ancestor));
    relative.flatten().unwrap_or_else(|| path.to_owned())
}
