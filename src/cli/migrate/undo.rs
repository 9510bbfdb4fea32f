//! `migrate --undo`, and the mending of a run that was interrupted.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use serde_json::json;

use super::apply::rename;
use super::manifest::{self, Entry, Manifest, Record, STAGED_ENDING, remove_if_present, sha256_of};
use super::{is_taken, with_ending};
use crate::cli::words::counted;
use crate::cli::{Exit, Format, note, print};
use crate::project::{or_working_folder, walk};
use crate::source::printable;

pub(super) fn run(paths: &[PathBuf], format: Format) -> anyhow::Result<Exit> {
    let (mut restored, mut errors) = (Vec::new(), Vec::new());
    for folder in manifest_folders(paths) {
        errors.extend(revert_where(&folder, paths, |_| true, &mut restored).err());
    }
    if let Some(missing) =
        paths.iter().find(|path| restored.is_empty() && errors.is_empty() && !is_taken(path))
    {
        bail!("{}: there is no such file or folder", missing.display());
    }
    let restored: Vec<_> = restored.iter().map(|path| path.display().to_string()).collect();
    print(&match format {
        Format::Json => format!("{:#}\n", json!({"version": 1, "restored": restored})),
        Format::Text if restored.is_empty() && errors.is_empty() => {
            "There is nothing to undo.\n".to_owned()
        }
        Format::Text => {
            let lines: String =
                restored.iter().map(|path| format!("restored  {}\n", printable(path))).collect();
            format!("{lines}{} restored.\n", counted(restored.len(), "file"))
        }
    })?;
    errors.iter().for_each(|error| note(&printable(&format!("error: {error:#}\n"))));
    Ok(if errors.is_empty() { Exit::Fine } else { Exit::CouldNotRun })
}

pub(super) fn mend_interrupted(paths: &[PathBuf]) -> anyhow::Result<()> {
    let mut restored = Vec::new();
    for folder in manifest_folders(paths) {
        revert_where(&folder, paths, |record| !record.complete, &mut restored)?;
    }
    if !restored.is_empty() {
        note(&format!(
            "An earlier run was interrupted; {} put back first.\n",
            counted(restored.len(), "file")
        ));
    }
    Ok(())
}

/// The folders above and below the paths that hold a manifest.
fn manifest_folders(paths: &[PathBuf]) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for path in paths {
        let inside = walk::entries_below(path, |_| true).flatten();
        folders.extend(
            inside.filter(|entry| entry.file_type().is_dir()).map(walkdir::DirEntry::into_path),
        );
        folders.extend(path.ancestors().map(Path::to_owned));
        folders.extend(located(path).ancestors().map(Path::to_owned));
    }
    let mut seen = BTreeSet::new();
    folders.retain(|folder| {
        folder.join(manifest::NAME).is_file()
            && seen.insert(or_working_folder(folder).canonicalize().ok())
    });
    folders
}

/// The absolute path, also of a file that is gone.
fn located(path: &Path) -> PathBuf {
    let in_parent =
        || Some(or_working_folder(path.parent()?).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize()
        .ok()
        .filter(|_| path.is_dir())
        .or_else(in_parent)
        .unwrap_or_else(|| path.to_owned())
}

/// Files that were replayed together go back together, newest first.
fn revert_where(
    folder: &Path,
    paths: &[PathBuf],
    is_chosen: fn(&Record) -> bool,
    restored: &mut Vec<PathBuf>,
) -> anyhow::Result<()> {
    let mut manifest = Manifest::read(folder)?;
    let (root, paths) = (
        located(or_working_folder(folder)),
        Vec::from_iter(paths.iter().map(|path| located(path))),
    );
    let is_covered = |entry: &Entry| {
        let own = [&entry.source, &entry.output, &entry.backup].map(|key| super::below(&root, key));
        paths.iter().any(|path| own.iter().any(|own| own.starts_with(path)))
    };
    for index in (0..manifest.migrations.len()).rev() {
        let record = &manifest.migrations[index];
        if is_chosen(record) && record.files.iter().any(is_covered) {
            restored.extend(revert(&mut manifest, index)?);
        }
    }
    Ok(())
}

/// What is left to do for one file.
struct Steps {
    source: PathBuf,
    staged: PathBuf,
    output: Option<PathBuf>,
    backup: Option<PathBuf>,
}

fn steps(manifest: &Manifest, entry: &Entry) -> anyhow::Result<Steps> {
    let [source, backup, output] =
        [&entry.source, &entry.backup, &entry.output].map(|key| manifest.path_of(key));
    let holds = |path: &Path, hash: &String| sha256_of(path).as_ref() == Some(hash);
    let is_back = holds(&source, &entry.source_sha256);
    let has_output = is_taken(&output) && !(is_back && output == source);
    ensure!(
        !has_output || holds(&output, &entry.output_sha256),
        "{}: it was edited after the migration; move it away, and undo again",
        output.display()
    );
    if !is_back {
        ensure!(
            holds(&backup, &entry.source_sha256),
            "{}: this backup is missing or was edited",
            backup.display()
        );
        ensure!(
            output == source || !is_taken(&source),
            "{}: it exists again, and is not overwritten",
            source.display()
        );
    }
    let staged = with_ending(&output, STAGED_ENDING);
    Ok(Steps {
        source,
        staged,
        output: has_output.then_some(output),
        backup: (!is_back).then_some(backup),
    })
}

/// Undoes one migration from whatever state it is in, or refuses and changes nothing.
pub(super) fn revert(manifest: &mut Manifest, index: usize) -> anyhow::Result<Vec<PathBuf>> {
    let record = &manifest.migrations[index];
    let all: Vec<_> =
        record.files.iter().map(|entry| steps(manifest, entry)).collect::<anyhow::Result<_>>()?;
    if std::mem::take(&mut manifest.migrations[index].complete) {
        manifest.save()?;
    }
    for Steps { source, staged, output, backup } in &all {
        for path in output.iter().chain([staged]) {
            remove_if_present(path)
                .with_context(|| format!("{}: cannot remove it", path.display()))?;
        }
        backup.iter().try_for_each(|backup| rename(backup, source))?;
    }
    manifest.migrations.remove(index);
    manifest.save()?;
    Ok(all.into_iter().map(|steps| steps.source).collect())
}
