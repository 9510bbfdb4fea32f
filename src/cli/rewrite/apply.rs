//! Writing one run into a mod: all of it, or none.
//!
//! The manifest comes first, and the slow writes go to names that the engine ignores. The mod
//! itself changes only in a quick series of renames, and every state on the way can be undone.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, ensure};
use tempfile::TempPath;

use super::folder::{ensure_free, folders_around, remove_file, replace_file};
use super::manifest::{Entry, Run, holds};
use super::{Change, Command, ModFolder, Writer, is_taken, move_file, revert, sha256};
use crate::cli::atomic;
use crate::source::ShowPath;

/// How many runs of `check --fix` keep their backups.
const KEPT_FIX_RUNS: usize = 10;

impl Change {
    /// Fails if the old file has changed since it was read, or the new name is in use.
    pub fn check(&self, folder: &ModFolder) -> anyhow::Result<()> {
        let output = folder.inner_path(&self.new.key)?;
        let Some(old) = &self.old else { return ensure_free(&output, &output) };
        let source = folder.inner_path(&old.key)?;
        ensure!(!source.is_symlink(), "{}: it is a link", source.shown());
        ensure!(
            holds(&source, &sha256(&old.bytes)),
            "{}: it changed while lscriptc ran; run the command again",
            source.shown()
        );
        if source == output { Ok(()) } else { ensure_free(&output, &source) }
    }

    fn is_rename(&self) -> bool {
        self.old.as_ref().is_some_and(|old| old.bytes == self.new.bytes)
    }
}

impl Writer {
    pub fn apply(&mut self, command: Command, changes: &[Change]) -> anyhow::Result<()> {
        self.apply_with_folders(command, &[], changes)
    }

    /// First renames each of `folders` from its old key to its new one, which `changes` then use.
    pub fn apply_with_folders(
        &mut self,
        command: Command,
        folders: &[[String; 2]],
        changes: &[Change],
    ) -> anyhow::Result<()> {
        let changes: Vec<_> =
            changes.iter().filter(|it| it.old.as_ref() != Some(&it.new)).collect();
        if changes.is_empty() && folders.is_empty() {
            return Ok(());
        }
        let index = self.manifest.runs.len();
        let run = self.respell(command, folders).and_then(|()| self.plan(command, &changes));
        if run.is_err() && self.manifest.runs.len() > index {
            revert::revert(&mut self.manifest, index, false)?;
        }
        let run = Run { respelt: folders.to_vec(), ..run.context("nothing is written")? };
        self.manifest.runs.truncate(index);
        self.manifest.runs.push(run.clone());
        self.manifest.save()?;
        let outcome = write(&self.manifest.folder, &changes, &run.files).and_then(|()| {
            self.manifest.runs[index].complete = true;
            self.manifest.save()
        });
        if let Err(error) = outcome {
            self.manifest.runs[index].complete = false;
            return Err(match revert::revert(&mut self.manifest, index, false) {
                Ok(_) => error.context("the mod is left as it was"),
                Err(_) => error.context("the mod is half written, and --undo puts it back"),
            });
        }
        // The run has succeeded. A backup that cannot be removed now is tried again next time.
        let _ = self.drop_old_fix_runs();
        Ok(())
    }

    /// Lists a run that has only the folders so far, and renames them.
    fn respell(&mut self, command: Command, folders: &[[String; 2]]) -> anyhow::Result<()> {
        if folders.is_empty() {
            return Ok(());
        }
        self.manifest.runs.push(Run { respelt: folders.to_vec(), ..self.plan(command, &[])? });
        self.manifest.save()?;
        let folder = &self.manifest.folder;
        folders.iter().try_for_each(|[old, new]| {
            move_file(&folder.inner_path(old)?, &folder.inner_path(new)?)
        })
    }

    fn plan(&self, command: Command, changes: &[&Change]) -> anyhow::Result<Run> {
        let folder = &self.manifest.folder;
        let entry = |change: &&Change| {
            let old = change.old.as_ref();
            let replaced = old.filter(|_| !change.is_rename());
            Entry {
                source: old.map(|old| old.key.clone()),
                source_sha256: old.map(|old| sha256(&old.bytes)),
                backup: replaced.map(|old| self.manifest.backup_key(command, &old.key)),
                output: change.new.key.clone(),
                output_sha256: sha256(&change.new.bytes),
            }
        };
        let files: Vec<_> = changes.iter().map(entry).collect();
        let folders = files.iter().flat_map(Entry::keys).flat_map(folders_around);
        let missing: BTreeSet<_> = folders.filter(|key| !is_taken(&folder.path_of(key))).collect();
        let folders = missing.into_iter().map(str::to_owned).collect();
        let run = Run { command, complete: false, files, folders, respelt: Vec::new() };
        run.validate()?;
        run.keys().try_for_each(|key| folder.inner_path(key).map(drop))?;
        changes.iter().try_for_each(|change| change.check(folder))?;
        Ok(run)
    }

    fn drop_old_fix_runs(&mut self) -> anyhow::Result<()> {
        let manifest = &mut self.manifest;
        let runs = (0..manifest.runs.len()).rev();
        let fixes = runs.filter(|&index| manifest.runs[index].command == Command::Check);
        for index in Vec::from_iter(fixes.skip(KEPT_FIX_RUNS)) {
            for backup in manifest.runs[index].files.iter().flat_map(|entry| &entry.backup) {
                remove_file(&manifest.folder.inner_path(backup)?)?;
            }
            manifest.forget(index)?;
        }
        Ok(())
    }
}

/// The files that are ready to be renamed into place for one change.
struct Staged {
    /// `None` for a rename.
    output: Option<TempPath>,
    /// For a file that keeps its name. Its backup is a copy, so that it is never missing.
    backup: Option<TempPath>,
}

fn write(folder: &ModFolder, changes: &[&Change], entries: &[Entry]) -> anyhow::Result<()> {
    let staged = changes.iter().zip(entries).map(|(change, entry)| stage(folder, change, entry));
    let staged: Vec<_> = staged.collect::<anyhow::Result<_>>()?;
    for ((change, entry), staged) in changes.iter().zip(entries).zip(staged) {
        // Staging takes a while, and an editor may have saved the file meanwhile.
        change.check(folder)?;
        let output = folder.path_of(&entry.output);
        let [source, backup] =
            [&entry.source, &entry.backup].map(|key| key.as_ref().map(|key| folder.path_of(key)));
        if let (Some(copy), Some(backup), Some(new)) = (&staged.backup, &backup, &staged.output) {
            move_file(copy, backup)?;
            replace_file(new, &output)?;
            continue;
        }
        source
            .iter()
            .try_for_each(|source| move_file(source, backup.as_ref().unwrap_or(&output)))?;
        staged.output.iter().try_for_each(|new| move_file(new, &output))?;
    }
    Ok(())
}

fn stage(folder: &ModFolder, change: &Change, entry: &Entry) -> anyhow::Result<Staged> {
    let source = change.old.as_ref().map(|old| folder.path_of(&old.key));
    let permissions = source.and_then(|path| path.metadata().ok()).map(|it| it.permissions());
    let stage = |key: &str, bytes: &[u8]| {
        let path = folder.path_of(key);
        let parent = path.parent().unwrap_or(Path::new(""));
        std::fs::create_dir_all(parent)
            .and_then(|()| atomic::stage(parent, bytes, permissions.clone()))
            .with_context(|| format!("{}: cannot write it", path.shown()))
    };
    let in_place = change.old.as_ref().filter(|old| old.key == change.new.key);
    let output = (!change.is_rename()).then(|| stage(&entry.output, &change.new.bytes));
    let backup = entry.backup.as_ref().zip(in_place).map(|(key, old)| stage(key, &old.bytes));
    Ok(Staged { output: output.transpose()?, backup: backup.transpose()? })
}
