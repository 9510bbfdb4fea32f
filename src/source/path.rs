//! The one spelling of a path in messages, JSON and diffs.

use std::path::Path;

pub trait ShowPath {
    /// With `/` on every system, and without the `\\?\` that Windows puts before a resolved path.
    fn shown(&self) -> String;
}

impl ShowPath for Path {
    fn shown(&self) -> String {
        let text = self.to_string_lossy();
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
