//! Writing a migration into its mod: all of it, or none.
//!
//! The manifest comes first and the slow writes go to names that the engine ignores, so the mod
//! changes only in a burst of renames, and any state on the way can be undone.

use std::path::Path;

use anyhow::{Context, ensure};

use super::kept::Kept;
use super::manifest::{
    self, BACKUP_ENDING, Entry, Manifest, Record, STAGED_ENDING, sha256, sha256_of,
};
use super::{is_taken, undo, with_ending};
use crate::migrate::{FileOutcome, Output};

pub(super) fn in_place(
    manifest: &mut Manifest,
    files: &[FileOutcome],
    state: impl FnOnce() -> Option<String>,
) -> anyhow::Result<()> {
    let written: Vec<_> =
        files.iter().filter_map(|file| Some((file, file.output.as_ref()?))).collect();
    if written.is_empty() {
        return Ok(());
    }
    let entries: Vec<_> = written.iter().map(|(file, output)| entry(file, output)).collect();
    for entry in &entries {
        let path = manifest.path_of(&entry.source);
        ensure!(
            sha256_of(&path).as_ref() == Some(&entry.source_sha256),
            "{}: it changed during the migration, so nothing is written",
            path.display()
        );
    }
    let index = manifest.migrations.len();
    manifest.migrations.push(Record { complete: false, files: entries, kept: None });
    manifest.save()?;
    let outcome = swap_in(&written).and_then(|()| {
        manifest.migrations[index].complete = true;
        manifest.migrations[index].kept = Kept::of(files, state);
        manifest.save()
    });
    let Err(error) = outcome else { return Ok(()) };
    manifest.migrations[index].complete = false;
    match undo::revert(manifest, index) {
        Ok(_) => Err(error.context("the mod is left as it was")),
        Err(_) => Err(error.context("the migration is incomplete, and --undo mends it")),
    }
}

fn entry(file: &FileOutcome, output: &Output) -> Entry {
    Entry {
        source: file.script.key.clone(),
        source_sha256: sha256(&file.bytes),
        backup: format!("{}{BACKUP_ENDING}", file.script.key),
        output: output.script.key.clone(),
        output_sha256: sha256(&output.bytes),
    }
}

fn swap_in(written: &[(&FileOutcome, &Output)]) -> anyhow::Result<()> {
    let staged = |output: &Output| with_ending(&output.script.path, STAGED_ENDING);
    for (_, output) in written {
        let created = manifest::create(&staged(output), &output.bytes);
        created.with_context(|| format!("{}: cannot write it", output.script.path.display()))?;
    }
    for (file, output) in written {
        rename(&file.script.path, &with_ending(&file.script.path, BACKUP_ENDING))?;
        rename(&staged(output), &output.script.path)?;
    }
    Ok(())
}

/// Never over another file.
pub(super) fn rename(from: &Path, to: &Path) -> anyhow::Result<()> {
    ensure!(!is_taken(to), "{}: it exists, and is not overwritten", to.display());
    std::fs::rename(from, to)
        .with_context(|| format!("{}: cannot rename it to {}", from.display(), to.display()))
}
