//! The game folder as a read-only file system with Windows' name matching.
//!
//! An *engine path* is relative to the game folder, as in `mods/My Mod/scripts/hud.lua`. Real
//! folders are mounted at engine paths, and nothing outside them can be reached.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::{Error, Result};
use crate::source::ShowPath;

/// The largest file that is read. No chart, atlas or text file of a real mod comes near it.
const MAX_FILE_BYTES: u64 = 64 << 20;

/// A real folder or file, and where the engine sees it.
#[derive(Clone, Debug)]
pub(super) struct Mount {
    pub at: String,
    pub disk: PathBuf,
}

/// The files that the engine sees while one mod is current. Cheap to clone.
#[derive(Clone)]
pub struct Files {
    pub(super) disk: Arc<Disk>,
    overlay: Arc<Overlay>,
    /// The folder of `assets/` that the stage adds to the search, such as `week3`.
    pub(super) library: Option<Arc<str>>,
    /// Set if letter case must match, as on Android.
    case_misses: Option<Arc<Mutex<CaseMisses>>>,
}

/// The mounts and caches that a [`Files`] shares with its clones, whatever their overlays.
pub(super) struct Disk {
    /// Engine path of the current mod; `mods` when there is none.
    pub current: String,
    /// Engine paths of the global mods, in list order.
    pub global_mods: Vec<String>,
    /// Sorted by engine path, longest first, so that the most specific mount is found first.
    mounts: Vec<Mount>,
    listings: Mutex<FxHashMap<OsString, Arc<Listing>>>,
    parsed: Mutex<FxHashMap<(PathBuf, TypeId), Arc<dyn Any + Send + Sync>>>,
}

/// A folder's entries by [`fold_case`]ed name. Only case-sensitive disks give a name several.
type Listing = BTreeMap<String, Vec<Entry>>;

#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    pub is_folder: bool,
    is_link: bool,
}

/// Changes to a view that exist only in memory.
#[derive(Clone, Debug, Default)]
pub struct Overlay {
    /// By folded engine path: the path as given, and the contents unless the file is hidden.
    changes: BTreeMap<String, (String, Option<Bytes>)>,
    /// The engine paths of folders that are renamed to this letter case.
    folders: Vec<String>,
}

/// The real path of each file or folder that was asked for in another letter case.
type CaseMisses = BTreeMap<String, String>;

type Bytes = Arc<[u8]>;

impl Overlay {
    /// Adds or replaces the file at an engine path.
    pub fn write(&mut self, path: &str, contents: impl Into<Vec<u8>>) {
        self.change(path, Some(contents.into().into()));
    }

    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    pub fn respell(&mut self, folder: &str) {
        self.folders.push(folder.to_owned());
    }

    pub fn hide(&mut self, path: &str) {
        self.change(path, None);
    }

    fn change(&mut self, path: &str, contents: Option<Arc<[u8]>>) {
        if let Some(path) = normalize(path) {
            self.changes.insert(fold_case(&path), (path, contents));
        }
    }
}

/// A file that exists.
#[derive(Clone, Debug)]
pub struct File {
    /// The engine path, spelt as on disk.
    pub path: String,
    /// It was asked for in another letter case, so Android would not find it.
    pub case_differs: bool,
    contents: Contents,
}

#[derive(Clone, Debug)]
enum Contents {
    Disk(PathBuf),
    Memory(Arc<[u8]>),
}

impl File {
    /// A file that the user named, wherever it is.
    pub fn outside(path: &Path) -> Self {
        let contents = Contents::Disk(path.to_owned());
        Self { path: path.shown(), case_differs: false, contents }
    }

    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or(&self.path)
    }

    /// Where it is on disk; `None` for a file of an overlay.
    pub fn disk_path(&self) -> Option<&Path> {
        match &self.contents {
            Contents::Disk(path) => Some(path),
            Contents::Memory(_) => None,
        }
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut reader = self.open()?.take(MAX_FILE_BYTES + 1);
        reader.read_to_end(&mut bytes).map_err(|cause| self.error(cause))?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(self.error(format!("larger than the limit of {} MB", MAX_FILE_BYTES >> 20)));
        }
        Ok(bytes)
    }

    /// The contents, unless they are past the limit for a script in any language.
    pub fn read_script(&self) -> Result<Vec<u8>> {
        crate::source::read_limited(self.open()?).map_err(|cause| self.error(cause))
    }

    /// The contents as UTF-8, or as what a byte order mark says.
    pub fn read_text(&self) -> Result<String> {
        Ok(encoding_rs::UTF_8.decode(&self.read()?).0.into_owned())
    }

    pub(super) fn open(&self) -> Result<Box<dyn Seekable>> {
        Ok(match &self.contents {
            Contents::Disk(path) => Box::new(std::fs::File::open(path).map_err(|e| self.error(e))?),
            Contents::Memory(bytes) => Box::new(std::io::Cursor::new(bytes.clone())),
        })
    }

    pub(super) fn error(&self, cause: impl ToString) -> Error {
        Error::new(self.disk_path().unwrap_or(Path::new(&self.path)), cause)
    }
}

pub(super) trait Seekable: Read + std::io::Seek {}
impl<T: Read + std::io::Seek> Seekable for T {}

impl Files {
    pub(super) fn new(current: String, global_mods: Vec<String>, mut mounts: Vec<Mount>) -> Self {
        mounts.sort_by_key(|mount| std::cmp::Reverse(mount.at.len()));
        let (listings, parsed) = Default::default();
        let disk = Disk { current, global_mods, mounts, listings, parsed };
        Self { disk: Arc::new(disk), overlay: Arc::default(), library: None, case_misses: None }
    }

    /// The same folders, with empty caches and no overlay.
    pub(super) fn reloaded(&self) -> Self {
        let Disk { current, global_mods, mounts, .. } = &*self.disk;
        Self::new(current.clone(), global_mods.clone(), mounts.clone())
    }

    /// This view while the mod at another engine path is current.
    pub(super) fn with_current(&self, current: String) -> Self {
        let view = Self::new(current, self.disk.global_mods.clone(), self.disk.mounts.clone());
        Self { overlay: self.overlay.clone(), ..view }
    }

    /// This view with more changes on top. The caches stay shared.
    pub fn with_overlay(&self, overlay: &Overlay) -> Self {
        let mut merged = Overlay::clone(&self.overlay);
        merged.changes.extend(overlay.changes.clone());
        merged.folders.extend(overlay.folders.clone());
        Self { overlay: Arc::new(merged), ..self.clone() }
    }

    /// This view with Android's name matching, in which letter case counts.
    pub fn with_exact_case(&self) -> Self {
        Self { case_misses: Some(Arc::default()), ..self.clone() }
    }

    /// What [`Self::with_exact_case`] has refused so far: the path asked for, and the real one.
    pub fn case_misses(&self) -> CaseMisses {
        let misses = self.case_misses.as_ref();
        misses
            .map(|it| it.lock().unwrap_or_else(PoisonError::into_inner).clone())
            .unwrap_or_default()
    }

    fn accepts_case(&self, asked: &str, real: &str) -> bool {
        let Some(misses) = self.case_misses.as_ref().filter(|_| asked != real) else { return true };
        misses.lock().unwrap_or_else(PoisonError::into_inner).insert(asked.into(), real.into());
        false
    }

    /// Whether this view finds a file that ships with the game under this key.
    pub fn has_base_asset(&self, key: &str) -> bool {
        let is_spelt_so = |path: &str| path.ends_with(key);
        super::is_base_asset(key)
            && (self.case_misses.is_none() || crate::catalog::base_assets().any(is_spelt_so))
    }

    /// The file at an engine path. Absolute paths and paths that leave the game find nothing.
    pub fn file(&self, path: &str) -> Option<File> {
        let asked = normalize(path)?;
        let overlay = Some(&self.overlay).filter(|overlay| !overlay.is_empty());
        let (path, contents) = match overlay.and_then(|it| it.changes.get(&fold_case(&asked))) {
            Some((path, contents)) => (path.clone(), Contents::Memory(contents.clone()?)),
            None => {
                let found = self.disk.resolve(&asked).filter(|found| !found.is_folder)?;
                (found.path, Contents::Disk(found.disk))
            }
        };
        let path = self.overlay.folders.iter().fold(path, |path, folder| respelt(path, folder));
        self.accepts_case(&asked, &path).then(|| File {
            case_differs: path != asked,
            path,
            contents,
        })
    }

    pub fn is_folder(&self, path: &str) -> bool {
        let on_disk = normalize(path).and_then(|asked| {
            self.disk.resolve(&asked).filter(|found| self.accepts_case(&asked, &found.path))
        });
        on_disk.is_some_and(|found| found.is_folder) || !self.list(path).is_empty()
    }

    /// The entries of the folder at an engine path, in the order of Windows.
    pub fn list(&self, folder: &str) -> Vec<Entry> {
        let Some(folder) = normalize(folder) else { return Vec::new() };
        let mut entries = match self.disk.resolve(&folder) {
            Some(found) if found.is_folder && self.accepts_case(&folder, &found.path) => {
                self.disk.listing(&found.disk)
            }
            _ => Arc::default(),
        };
        let mounts = self.disk.mounts.iter().map(|m| (m.at.as_str(), true, Some(&m.disk)));
        let changes = self.overlay.changes.values().map(|(at, to)| (&**at, to.is_some(), None));
        let written = self.overlay.changes.values().map(|(path, _)| path);
        for name in written.chain(&self.overlay.folders).filter_map(|it| strip_folder(it, &folder))
        {
            if let Some([only]) =
                Arc::make_mut(&mut entries).get_mut(&fold_case(name)).map(Vec::as_mut_slice)
            {
                only.name = name.to_owned();
            }
        }
        for (path, exists, disk) in mounts.chain(changes) {
            let Some(below) = strip_folder(path, &folder).filter(|rest| !rest.is_empty()) else {
                continue;
            };
            let (name, deeper) = below.split_once('/').map_or((below, false), |(n, _)| (n, true));
            if exists {
                let is_folder = deeper || disk.is_some_and(|disk| or_working_folder(disk).is_dir());
                let entry = Entry { name: name.to_owned(), is_folder, is_link: false };
                Arc::make_mut(&mut entries).entry(fold_case(name)).or_insert_with(|| vec![entry]);
            } else if !deeper {
                Arc::make_mut(&mut entries).remove(&fold_case(name));
            }
        }
        entries.values().flatten().cloned().collect()
    }

    /// The paths of the files below the folder at an engine path, relative to it. `enters` is
    /// asked about each subfolder, with its entries. At most one link is followed on the way down,
    /// which rules out loops.
    pub(super) fn files_below(
        &self,
        top: &str,
        enters: impl Fn(&str, &[Entry]) -> bool,
    ) -> Vec<String> {
        let (mut files, mut pending) = (Vec::new(), vec![(String::new(), false)]);
        while let Some((folder, is_behind_link)) = pending.pop() {
            let entries = self.list(&join(top, &folder));
            if !folder.is_empty() && !enters(&folder, &entries) {
                continue;
            }
            for Entry { name, is_folder, is_link } in entries {
                if !is_folder {
                    files.push(join(&folder, &name));
                } else if !(name.starts_with('.') || is_behind_link && is_link) {
                    pending.push((join(&folder, &name), is_behind_link || is_link));
                }
            }
        }
        files
    }

    /// Parses a file on disk once for all clones of this view.
    pub(super) fn parse_once<T: Clone + Send + Sync + 'static>(
        &self,
        file: &File,
        parse: impl FnOnce(&File) -> Result<T>,
    ) -> Result<T> {
        let Some(path) = file.disk_path() else { return parse(file) };
        let key = (path.to_owned(), TypeId::of::<T>());
        let cache = || self.disk.parsed.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = cache().get(&key).and_then(|any| any.downcast_ref::<Result<T>>()) {
            return known.clone();
        }
        let parsed = parse(file);
        cache().insert(key, Arc::new(parsed.clone()));
        parsed
    }
}

struct Resolved {
    path: String,
    disk: PathBuf,
    is_folder: bool,
}

impl Disk {
    fn resolve(&self, path: &str) -> Option<Resolved> {
        let (mount, below) =
            self.mounts.iter().find_map(|mount| Some((mount, strip_folder(path, &mount.at)?)))?;
        let mut found =
            Resolved { path: mount.at.clone(), disk: mount.disk.clone(), is_folder: true };
        if below.is_empty() {
            found.is_folder = or_working_folder(&mount.disk).is_dir();
        }
        for name in below.split('/').filter(|name| !name.is_empty()) {
            let listing = self.listing(&found.disk);
            let matches = listing.get(&fold_case(name))?;
            let entry = matches.iter().find(|entry| entry.name == name).or(matches.first())?;
            found.path = join(&found.path, &entry.name);
            found.disk.push(&entry.name);
            found.is_folder = entry.is_folder;
        }
        Some(found)
    }

    fn listing(&self, folder: &Path) -> Arc<Listing> {
        let mut listings = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = listings.get(folder.as_os_str()) {
            return known.clone();
        }
        let mut listing = Listing::new();
        for entry in read_folder(folder).filter_map(|entry| self.readable_entry(&entry)) {
            let same_name = listing.entry(fold_case(&entry.name)).or_default();
            same_name.push(entry);
            same_name.sort_by(|a, b| a.name.cmp(&b.name));
        }
        listings.entry(folder.into()).or_insert(Arc::new(listing)).clone()
    }

    /// Leaves out links that lead outside the mounts, and devices and pipes, which can block.
    fn readable_entry(&self, entry: &std::fs::DirEntry) -> Option<Entry> {
        let mut kind = entry.file_type().ok()?;
        let is_link = kind.is_symlink();
        if is_link {
            let target = entry.path().canonicalize().ok()?;
            let mut roots =
                self.mounts.iter().filter_map(|m| or_working_folder(&m.disk).canonicalize().ok());
            roots.find(|root| target.starts_with(root))?;
            kind = target.metadata().ok()?.file_type();
        }
        let name = entry.file_name().into_string().ok()?;
        (kind.is_dir() || kind.is_file()).then(|| Entry { name, is_folder: kind.is_dir(), is_link })
    }
}

/// The entries of a folder on disk; none if it cannot be read.
pub(super) fn read_folder(folder: &Path) -> impl Iterator<Item = std::fs::DirEntry> + use<> {
    std::fs::read_dir(or_working_folder(folder)).into_iter().flatten().flatten()
}

/// The working folder is kept as an empty path, so that paths below it print without `./`.
pub fn or_working_folder(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

/// The form in which Windows compares and orders names.
pub(super) fn fold_case(name: &str) -> String {
    name.to_uppercase()
}

pub(super) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { [folder, "/", name].concat() }
}

/// The rest of `path` if it is `folder` or below it.
pub(super) fn strip_folder<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let mut rest = path;
    for name in folder.split('/').filter(|name| !name.is_empty()) {
        let (first, below) = rest.split_once('/').unwrap_or((rest, ""));
        let is_ascii = first.is_ascii() && name.is_ascii();
        if !first.eq_ignore_ascii_case(name) && (is_ascii || fold_case(first) != fold_case(name)) {
            return None;
        }
        rest = below;
    }
    Some(rest)
}

/// `path` with the letter case of `folder`, if it is that folder or lies below it.
pub fn respelt(path: String, folder: &str) -> String {
    match strip_folder(&path, folder) {
        Some("") => folder.to_owned(),
        Some(rest) => join(folder, rest),
        None => path,
    }
}

/// Resolves `.`, `..` and backslashes; `None` for a path that is absolute or climbs out.
pub fn normalize(path: &str) -> Option<String> {
    if path.starts_with(['/', '\\']) || path.contains(':') {
        return None;
    }
    if !path.contains('\\') && path.split('/').all(|name| !matches!(name, "" | "." | "..")) {
        return Some(path.to_owned());
    }
    let mut names = Vec::new();
    for name in path.split(['/', '\\']) {
        match name {
            "" | "." => {}
            ".." => _ = names.pop()?,
            _ => names.push(name),
        }
    }
    Some(names.join("/"))
}
