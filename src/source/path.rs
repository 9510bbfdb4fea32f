//! The one spelling of a path in messages, JSON and diffs.

use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

/// Temporary folders, each with the zip file that was unpacked into it.
static SHOWN_AS: RwLock<Vec<(PathBuf, PathBuf)>> = RwLock::new(Vec::new());

/// From now on, a path below `folder` is shown as one below `zip`. The first folder that fits counts.
pub fn show_as(folder: &Path, zip: &Path) {
    SHOWN_AS.write().unwrap_or_else(PoisonError::into_inner).push((folder.into(), zip.into()));
}

pub trait ShowPath {
    /// With `/` on every system, and without the `\\?\` that Windows puts before a resolved path.
    fn shown(&self) -> String;
}

impl ShowPath for Path {
    fn shown(&self) -> String {
        let folders = SHOWN_AS.read().unwrap_or_else(PoisonError::into_inner);
        let in_zip: Option<PathBuf> = folders.iter().find_map(|(folder, zip)| {
            Some(zip.iter().chain(self.strip_prefix(folder).ok()?).collect())
        });
        let text = in_zip.as_deref().unwrap_or(self).to_string_lossy();
        if cfg!(windows) { from_windows(&text) } else { text.into_owned() }
    }
}

pub(super) fn from_windows(path: &str) -> String {
    let path = path.replace('\\', "/");
    match path.strip_prefix("//?/") {
        Some(rest) => rest.strip_prefix("UNC/").map_or(rest.into(), |share| format!("//{share}")),
        None => path,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_have_forward_slashes_and_no_prefix() {
        assert_eq!(from_windows(r"mods\My Mod/a.lua"), "mods/My Mod/a.lua");
        assert_eq!(from_windows(r"\\?\C:\mods\a.lua"), "C:/mods/a.lua");
        assert_eq!(from_windows(r"\\?\UNC\nas\mods\a.lua"), "//nas/mods/a.lua");
        assert_eq!(from_windows(r"\\nas\mods\a.lua"), "//nas/mods/a.lua");
    }
}
