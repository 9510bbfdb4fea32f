//! Everything below a folder, without hidden folders. A linked folder is entered once.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use walkdir::{DirEntry, WalkDir};

type Entries = Vec<Result<DirEntry, walkdir::Error>>;

/// The entries that `is_wanted` picks, and all errors.
pub(super) fn entries_below(top: &Path, is_wanted: fn(&DirEntry) -> bool) -> Entries {
    let children: Entries = WalkDir::new(top).min_depth(1).max_depth(1).into_iter().collect();
    let parts = children.into_par_iter().map(|child| without_links(child.ok()?.path(), is_wanted));
    // Which of two links to one folder comes first must not depend on the threads.
    match parts.collect::<Option<Vec<_>>>() {
        Some(parts) => parts.into_iter().flatten().collect(),
        None => following_links(top, is_wanted),
    }
}

fn is_hidden_folder(entry: &DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".") && entry.file_type().is_dir()
}

/// `None` if there is a link.
fn without_links(top: &Path, is_wanted: fn(&DirEntry) -> bool) -> Option<Entries> {
    let walk = WalkDir::new(top).into_iter().filter_entry(|entry| !is_hidden_folder(entry));
    let found = walk.filter_map(|entry| match &entry {
        Ok(entry) if entry.path_is_symlink() => Some(None),
        Ok(entry) if !is_wanted(entry) => None,
        _ => Some(Some(entry)),
    });
    found.collect()
}

fn following_links(top: &Path, is_wanted: fn(&DirEntry) -> bool) -> Entries {
    let mut followed = FxHashSet::default();
    let walk =
        WalkDir::new(top).min_depth(1).follow_links(true).into_iter().filter_entry(|entry| {
            let is_link = entry.path_is_symlink() && entry.file_type().is_dir();
            let is_repeat = is_link && !followed.insert(entry.path().canonicalize().ok());
            !(is_repeat || is_hidden_folder(entry))
        });
    walk.filter(|entry| entry.as_ref().map_or(true, is_wanted)).collect()
}
