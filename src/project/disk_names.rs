//! Paths as the disk spells them.
//!
//! Windows and macOS open `Fog.lua` as `fog.lua` too. Android does not, so a file that is written
//! must be named after the real file.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashMap;

use super::files::{fold_case, read_folder};

/// The names in the folders on disk, each folder read once.
#[derive(Default)]
pub struct DiskNames(FxHashMap<PathBuf, BTreeSet<OsString>>);

impl DiskNames {
    pub fn in_folder(&mut self, folder: &Path) -> &BTreeSet<OsString> {
        let names = self.0.entry(folder.to_owned());
        names.or_insert_with(|| read_folder(folder).map(|entry| entry.file_name()).collect())
    }

    /// The same path with the disk's own names, as far as it exists. Links are not resolved.
    pub fn spell(&mut self, typed: &Path) -> PathBuf {
        let mut path = PathBuf::new();
        for component in typed.components() {
            let own = match component {
                Component::Normal(name) => self.own_name(&path, name),
                _ => None,
            };
            path.push(own.as_deref().unwrap_or(component.as_os_str()));
        }
        if path == typed { typed.to_owned() } else { path }
    }

    /// `None` if `typed` is the entry's own name, or opens nothing.
    fn own_name(&mut self, folder: &Path, typed: &OsStr) -> Option<OsString> {
        let names = self.in_folder(folder);
        if names.contains(typed) {
            return None;
        }
        let path = folder.join(typed);
        let is_link = path.symlink_metadata().ok()?.is_symlink();
        let fold = |name: &OsStr| fold_case(&name.to_string_lossy());
        // Only the system knows its other spellings, such as `CUSTOM~1` for `custom_events`.
        let resolved = || Some(path.canonicalize().ok().filter(|_| !is_link)?.file_name()?.into());
        names.iter().find(|name| fold(name) == fold(typed)).cloned().or_else(resolved)
    }
}
