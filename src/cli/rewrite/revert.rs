//! Taking one run back, from whatever state its files are in, without losing an edit.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, ensure};

use super::folder::{folders_around, is_taken_apart_from, remove_file, replace_file};
use super::manifest::{Entry, Run, holds};
use super::{Command, Manifest, ModFolder, is_taken, move_file};
use crate::cli::atomic::STAGED_ENDING;
use crate::project::{or_working_folder, walk};
use crate::source::ShowPath;

/// Ends the name of an edited file that was moved out of the way. The engine loads no such file.
const EDITED_ENDING: &str = ".edited";

/// What became of one file.
pub(super) enum Outcome {
    Restored(PathBuf),
    /// The run had created it.
    Removed(PathBuf),
    /// The new name of a file with edits.
    SetAside(PathBuf),
    /// Why a file cannot be put back. It stays as it is.
    Left(String),
}

enum Step {
    Remove(PathBuf),
    Move {
        from: PathBuf,
        to: PathBuf,
    },
    Replace {
        from: PathBuf,
        to: PathBuf,
    },
    /// Needs `--force`.
    SetAside {
        key: String,
        why: &'static str,
    },
}

const EDITED: &str = "it was edited since";
const MADE_AGAIN: &str = "a new file has this name";

/// Without `force`, changes nothing unless every file of the run can simply go back. With it,
/// edited files get another name, and a file whose original is gone stays as it is.
pub(super) fn revert(
    manifest: &mut Manifest,
    index: usize,
    force: bool,
) -> anyhow::Result<Vec<Outcome>> {
    ensure_no_later_run(manifest, index)?;
    let (folder, run) = (manifest.folder.clone(), manifest.runs[index].clone());
    let plans: Vec<_> = run.files.iter().map(|entry| steps(&folder, &run, entry)).collect();
    if !force {
        ensure_no_obstacle(&folder, &plans)?;
    }
    if std::mem::take(&mut manifest.runs[index].complete) {
        manifest.save()?;
    }
    let mut outcomes = Vec::new();
    for (entry, plan) in run.files.iter().zip(plans) {
        match plan {
            Err(why) => outcomes.push(Outcome::Left(why.to_string())),
            Ok(steps) => {
                outcomes.push(match &entry.source {
                    Some(source) => Outcome::Restored(folder.path_of(source)),
                    None => Outcome::Removed(folder.path_of(&entry.output)),
                });
                for step in steps {
                    outcomes.extend(take(&folder, step)?);
                }
            }
        }
    }
    remove_staged_files(&folder, &run)?;
    for [old_key, new] in run.respelt.iter().rev() {
        let [old, new] = [folder.inner_path(old_key)?, folder.inner_path(new)?];
        if is_taken_apart_from(&new, &old) && !is_taken_apart_from(&old, &new) {
            move_file(&new, &old)?;
            outcomes.push(Outcome::Restored(folder.path_of(old_key)));
        }
    }
    manifest.forget(index)?;
    Ok(outcomes)
}

/// Putting `a.lua` back after a later run made `a.lscript` of it would leave both in the mod.
fn ensure_no_later_run(manifest: &Manifest, index: usize) -> anyhow::Result<()> {
    let keys: BTreeSet<_> = manifest.runs[index].keys().collect();
    for later in manifest.runs[index + 1..].iter().rev() {
        if let Some(key) = later.keys().find(|key| keys.contains(key)) {
            bail!(
                "{}: a later run changed it too; first take that back with `lscriptc {} \"{}\" --undo`",
                manifest.folder.path_of(key).shown(),
                later.command.name(),
                or_working_folder(&manifest.folder.path).shown()
            );
        }
    }
    Ok(())
}

fn ensure_no_obstacle(
    folder: &ModFolder,
    plans: &[anyhow::Result<Vec<Step>>],
) -> anyhow::Result<()> {
    let mut obstacles = Vec::new();
    for plan in plans {
        obstacles.extend(plan.as_ref().err().map(ToString::to_string));
        for step in plan.iter().flatten() {
            if let Step::SetAside { key, why } = step {
                obstacles.push(format!("{}: {why}", folder.path_of(key).shown()));
            }
        }
    }
    ensure!(
        obstacles.is_empty(),
        "{}. So this run is not undone. `--undo --force` goes on and loses nothing: \
         it keeps each edited file as NAME{EDITED_ENDING}, and leaves alone what it cannot put back",
        obstacles.join("; ")
    );
    Ok(())
}

/// What is left to do for one file. An error means that it cannot be put back.
fn steps(folder: &ModFolder, run: &Run, entry: &Entry) -> anyhow::Result<Vec<Step>> {
    let output = folder.inner_path(&entry.output)?;
    let is_unedited = holds(&output, &entry.output_sha256);
    let clear_output = match is_unedited {
        true => Step::Remove(output.clone()),
        false => Step::SetAside { key: entry.output.clone(), why: EDITED },
    };
    let (Some(source_key), Some(digest)) = (&entry.source, &entry.source_sha256) else {
        return Ok(Vec::from_iter(is_taken(&output).then_some(clear_output)));
    };
    let source = folder.inner_path(source_key)?;
    let has_source = is_taken_apart_from(&source, &output);
    let has_output = is_taken_apart_from(&output, &source);
    let clear_source = Step::SetAside { key: source_key.clone(), why: MADE_AGAIN };
    let gone = || anyhow!("{}: it was deleted or renamed", output.shown());
    let Some(backup) = &entry.backup else {
        // A rename goes back with any edits.
        return match (has_source, has_output) {
            (false, false) => Err(gone()),
            (false, true) => Ok(vec![Step::Move { from: output, to: source }]),
            (true, true) if run.complete => {
                Ok(vec![clear_source, Step::Move { from: output, to: source }])
            }
            (true, _) => Ok(Vec::new()),
        };
    };
    let (backup, is_in_place) = (folder.inner_path(backup)?, source == output);
    let clear_output = (has_output && !is_in_place).then_some(clear_output);
    if !run.complete && has_source && !is_taken(&backup) {
        // The run stopped before it reached this file, so other bytes at `output` are not its own.
        return Ok(Vec::from_iter(clear_output.filter(|_| is_unedited)));
    }
    if has_source && holds(&source, digest) {
        let spare_copy = holds(&backup, digest).then_some(Step::Remove(backup));
        return Ok(clear_output.into_iter().chain(spare_copy).collect());
    }
    // Version 1 of the manifest can name a link as a backup, and the link's target may have moved.
    ensure!(
        holds(&backup, digest) || backup.is_symlink(),
        "{}: its backup, {}, is missing or was edited",
        output.shown(),
        backup.shown()
    );
    if run.complete && run.command == Command::Check && !has_output {
        // A script that the user took out of the mod must not start to run again.
        bail!("{}; its old version is {}", gone(), backup.shown());
    }
    if is_in_place && is_unedited {
        return Ok(vec![Step::Replace { from: backup, to: source }]);
    }
    let clear_source = has_source.then(|| match is_in_place {
        true => Step::SetAside { key: source_key.clone(), why: EDITED },
        false => clear_source,
    });
    let put_back = Step::Move { from: backup, to: source };
    Ok(clear_output.into_iter().chain(clear_source).chain([put_back]).collect())
}

fn take(folder: &ModFolder, step: Step) -> anyhow::Result<Option<Outcome>> {
    match step {
        Step::Remove(path) => remove_file(&path)?,
        Step::Move { from, to } => move_file(&from, &to)?,
        Step::Replace { from, to } => replace_file(&from, &to)?,
        Step::SetAside { key, .. } => {
            let aside = folder.path_of(&folder.free_key(&key, EDITED_ENDING, |_| false));
            move_file(&folder.path_of(&key), &aside)?;
            return Ok(Some(Outcome::SetAside(aside)));
        }
    }
    Ok(None)
}

/// A run that was killed leaves the files that it had not yet renamed into place.
fn remove_staged_files(folder: &ModFolder, run: &Run) -> anyhow::Result<()> {
    let files = run.keys().flat_map(|key| folder.inner_path(key));
    let folders = files.filter_map(|path| path.parent().map(Path::to_owned));
    for parent in BTreeSet::from_iter(folders.chain([folder.path.clone()])) {
        for entry in std::fs::read_dir(or_working_folder(&parent)).into_iter().flatten().flatten() {
            if entry.file_name().as_encoded_bytes().ends_with(STAGED_ENDING.as_bytes()) {
                remove_file(&entry.path())?;
            }
        }
    }
    Ok(())
}

/// Points the manifest at the new names of folders that were renamed or moved within the mod.
/// A folder is recognised by the outputs and backups in it, by their names and bytes.
pub(super) fn follow_renamed_folders(manifest: &mut Manifest) {
    let outputs = manifest.runs.iter().flat_map(|run| &run.files).map(|entry| &entry.output);
    let folders: BTreeSet<_> = outputs.filter_map(|key| folders_around(key).next()).collect();
    let folder = manifest.folder.clone();
    let missing = folders.into_iter().filter(|key| !is_taken(&folder.path_of(key)));
    let missing: Vec<_> = missing.map(str::to_owned).collect();
    if missing.is_empty() {
        return;
    }
    let found = walk::visible_entries_below(&folder.real).flatten();
    let found = found.filter(|entry| entry.file_type().is_dir());
    let candidates: Vec<_> = found.flat_map(|entry| folder.real_key(entry.path())).collect();
    for old in missing {
        let renamed = |key: &str, new: &str| {
            let (parent, name) = key.rsplit_once('/')?;
            (parent == old).then(|| format!("{new}/{name}"))
        };
        let files_found_in = |new: &String| {
            let entries = manifest.runs.iter().flat_map(|run| &run.files);
            let files = entries.flat_map(|it| {
                [
                    Some((&it.output, &it.output_sha256)),
                    it.backup.as_ref().zip(it.source_sha256.as_ref()),
                ]
            });
            let moved =
                files.flatten().filter_map(|(key, digest)| Some((renamed(key, new)?, digest)));
            moved
                .filter(|(key, digest)| holds(&folder.path_of(key), digest) && !manifest.names(key))
                .count()
        };
        let best = candidates.iter().map(|new| (files_found_in(new), new)).max();
        let Some((1.., new)) = best else { continue };
        for Entry { source, backup, output, .. } in
            manifest.runs.iter_mut().flat_map(|run| &mut run.files)
        {
            for key in source.iter_mut().chain(backup).chain([output]) {
                if let Some(moved) = renamed(key, new) {
                    *key = moved;
                }
            }
        }
    }
}
