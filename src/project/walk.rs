//! The one walk over a folder on disk.

use std::path::Path;

use rustc_hash::FxHashSet;
use walkdir::{DirEntry, WalkDir};

/// Everything below `top` that `keeps` accepts, sorted by name. A folder that it refuses is not
/// entered. Links are followed; one that leads nowhere or to a folder above it gives an error.
pub fn entries_below(
    top: &Path,
    keeps: impl FnMut(&DirEntry) -> bool,
) -> impl Iterator<Item = walkdir::Result<DirEntry>> {
    let walk = WalkDir::new(top).min_depth(1).follow_links(true).sort_by_file_name();
    walk.into_iter().filter_entry(keeps)
}

/// Leaves out hidden folders such as `.git`, and a second link to the same folder.
pub fn visible_entries_below(top: &Path) -> impl Iterator<Item = walkdir::Result<DirEntry>> {
    let mut followed = FxHashSet::default();
    entries_below(top, move |entry| {
        !entry.file_type().is_dir()
            || !is_hidden(entry)
                && (!entry.path_is_symlink() || followed.insert(entry.path().canonicalize().ok()))
    })
}

pub fn is_hidden(entry: &DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".")
}
