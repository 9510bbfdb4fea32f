//! Writing a file so that a kill, a full disk or a power cut leaves its old bytes or its new ones.

use std::fs::Permissions;
use std::io::{self, Write};
use std::path::Path;

use tempfile::TempPath;

use crate::project::or_working_folder;

/// Ends the name of a file that is still being written. The engine loads no such file.
pub(super) const STAGED_ENDING: &str = ".lscriptc-new";

/// Writes the bytes through to the disk, under a temporary name in `folder`. The file is removed
/// again unless the caller renames it.
pub(super) fn stage(
    folder: &Path,
    bytes: &[u8],
    permissions: Option<Permissions>,
) -> io::Result<TempPath> {
    // `File::create_new` gives the usual file mode; tempfile's own is for the owner alone.
    let mut file = tempfile::Builder::new()
        .suffix(STAGED_ENDING)
        .make_in(or_working_folder(folder), |path| std::fs::File::create_new(path))?;
    permissions.map(|it| file.as_file().set_permissions(it)).transpose()?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file.into_temp_path())
}

/// Creates the file, or replaces it and keeps its mode. A link at `path` is replaced, not followed.
pub(super) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = or_working_folder(path.parent().unwrap_or(path));
    let permissions = path.metadata().ok().map(|old| old.permissions());
    // tempfile's `persist` fails on Windows for a path of over 260 characters.
    std::fs::rename(&stage(folder, bytes, permissions)?, path)?;
    // Where the system allows it, this makes the rename outlast a power cut.
    let _ = std::fs::File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}
