//! `migrate --out`: a migrated copy, made aside and moved into place when it is whole.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::manifest::{self, BACKUP_ENDING};
use super::{apply, below, is_taken};
use crate::migrate::FileOutcome;
use crate::project::{Selection, or_working_folder, walk};

/// Gives the folder that stands for the mod's. A whole mod is copied with all its files; of a part
/// of one, only the scripts are.
pub(super) fn write(
    selection: &Selection,
    files: &[FileOutcome],
    paths: &[PathBuf],
    out: &Path,
) -> anyhow::Result<PathBuf> {
    let folder = or_working_folder(selection.game_mod.folder()).canonicalize()?;
    let given: Vec<_> = paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let above = given.iter().find(|path| folder.starts_with(path));
    let root = match above {
        Some(path) if given.len() == 1 => out.join(folder.strip_prefix(path)?),
        Some(path) => out.join(folder.strip_prefix(path.parent().unwrap_or(path))?),
        None => out.to_owned(),
    };
    std::fs::create_dir_all(out)
        .with_context(|| format!("{}: cannot make this folder", out.display()))?;
    let mut keys: BTreeSet<_> = files.iter().map(|file| file.script.key.clone()).collect();
    if above.is_some() && !selection.game_mod.is_lone() {
        keys.extend(keys_below(&folder, &out.canonicalize()?));
    }
    for file in files.iter().filter(|file| file.output.is_some()) {
        keys.remove(&file.script.key);
    }
    let outputs: Vec<_> = files.iter().filter_map(|file| file.output.as_ref()).collect();
    let all: Vec<_> = keys.iter().chain(outputs.iter().map(|output| &output.script.key)).collect();
    for path in all.iter().map(|key| below(&root, key)) {
        ensure!(!is_taken(&path), "{}: it exists, and is not overwritten", path.display());
    }
    let failed = |key: &str| format!("{}: cannot write it", below(&root, key).display());
    let staging = tempfile::Builder::new()
        .prefix(".lscriptc-")
        .tempdir_in(out)
        .with_context(|| failed(""))?;
    let staged = |index: usize| staging.path().join(index.to_string());
    for (index, key) in keys.iter().enumerate() {
        std::fs::copy(below(&folder, key), staged(index)).with_context(|| failed(key))?;
    }
    for (index, output) in (keys.len()..).zip(&outputs) {
        manifest::create(&staged(index), &output.bytes)
            .with_context(|| failed(&output.script.key))?;
    }
    for (index, key) in all.into_iter().enumerate() {
        let path = below(&root, key);
        path.parent().map(std::fs::create_dir_all).transpose().with_context(|| failed(key))?;
        apply::rename(&staged(index), &path)?;
    }
    Ok(root)
}

/// Without hidden folders, links, what earlier migrations left, and the copy itself.
fn keys_below(folder: &Path, out: &Path) -> Vec<String> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_left_over = name == manifest::NAME || name.ends_with(BACKUP_ENDING);
        !(name.starts_with('.') || is_left_over || entry.path() == out || entry.path_is_symlink())
    };
    let entries = walk::entries_below(folder, is_wanted).flatten();
    let key = |entry: walkdir::DirEntry| {
        let names = entry.path().strip_prefix(folder).ok()?.iter().map(|name| name.to_str());
        Some(names.collect::<Option<Vec<_>>>()?.join("/"))
    };
    entries.filter(|entry| entry.file_type().is_file()).filter_map(key).collect()
}
