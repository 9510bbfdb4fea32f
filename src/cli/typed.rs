//! From the paths that a user types to the files that are meant.
//!
//! Windows' shells expand no wildcards. They are expanded here, and not for the whole command line,
//! so that they work between the quotes that `"My Mod\scripts\*.lua"` needs, and `[` stays a letter.

use std::path::{Component, Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};
use globset::GlobBuilder;

use crate::project::{DiskNames, Error, Result};

const SWALLOWED_QUOTE: &str =
    "the `\\` before the closing quote hid that quote; leave the last `\\` out";

/// For an argument that takes many files or folders.
pub(super) fn paths(typed: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut names = DiskNames::default();
    let meant: Result<Vec<_>> = typed.iter().map(|path| meant_by(path, &mut names)).collect();
    Ok(meant?.concat())
}

/// The parser of an argument that takes one file or folder.
pub(super) fn one_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|typed| {
        let mut meant = paths(&[typed]).map_err(|error| error.cause)?;
        match meant.len() {
            1 => Ok(meant.remove(0)),
            count => Err(format!("it matches {count} files; name one")),
        }
    })
}

/// A path that does not exist is passed on, since only the command knows whether it must.
fn meant_by(typed: &Path, names: &mut DiskNames) -> Result<Vec<PathBuf>> {
    let Some(text) = typed.to_str().filter(|_| typed.symlink_metadata().is_err()) else {
        return Ok(vec![names.spell(typed)]);
    };
    // PowerShell completes a folder as '.\My Mod\', and Windows reads the `\"` at its end as a quote.
    let path = match text.split_once('"') {
        Some((folder, "")) if !folder.is_empty() => &PathBuf::from(format!("{folder}/")),
        Some((folder, _)) if Path::new(folder).is_dir() => {
            return Err(Error::new(folder, SWALLOWED_QUOTE));
        }
        _ => typed,
    };
    let mut found = vec![PathBuf::new()];
    for component in path.components() {
        found = match wildcard(component) {
            Some(pattern) => matches(&found, pattern, names).map_err(|it| Error::new(path, it))?,
            None => found.iter().map(|folder| folder.join(component)).collect(),
        };
    }
    if path.components().any(|component| wildcard(component).is_some()) {
        found.retain(|path| path.exists());
    }
    match found.is_empty() {
        true => Err(Error::new(path, "no file matches this")),
        false => Ok(found.iter().map(|path| names.spell(path)).collect()),
    }
}

fn wildcard(component: Component<'_>) -> Option<&str> {
    let Component::Normal(name) = component else { return None };
    name.to_str().filter(|name| name.contains(['*', '?']))
}

/// The entries of `folders` that match in any letter case. As in a shell, `*` skips hidden ones.
fn matches(
    folders: &[PathBuf],
    pattern: &str,
    names: &mut DiskNames,
) -> std::result::Result<Vec<PathBuf>, globset::Error> {
    let escaped = globset::escape(pattern).replace("[*]", "*").replace("[?]", "?");
    let glob = GlobBuilder::new(&escaped).case_insensitive(true).build()?.compile_matcher();
    let mut found = Vec::new();
    for folder in folders {
        let entries = names.in_folder(folder).iter();
        let visible = entries
            .filter(|name| pattern.starts_with('.') || !name.as_encoded_bytes().starts_with(b"."));
        found.extend(visible.filter(|name| glob.is_match(name)).map(|name| folder.join(name)));
    }
    Ok(found)
}
