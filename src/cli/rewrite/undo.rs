//! `--undo`, and putting back what an interrupted run left half written.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::manifest::{self, Run};
use super::revert::{Outcome, follow_renamed_folders, revert};
use super::{Command, Manifest, Writer, is_taken};
use crate::cli::words::counted;
use crate::cli::{Exit, note_error, note_line, print};
use crate::project::{self, or_working_folder, walk};
use crate::source::{ShowPath, one_line};

pub(in crate::cli) struct Request<'a> {
    pub command: Command,
    pub paths: &'a [PathBuf],
    pub force: bool,
    pub wants_json: bool,
}

/// For `migrate`, takes back every run that touched the paths. For `check`, only the latest one
/// in each mod, since fixes pile up between the user's own edits.
pub(in crate::cli) fn run(request: &Request) -> anyhow::Result<Exit> {
    let (mut outcomes, mut errors) = (Vec::new(), Vec::new());
    for (folder, scope) in manifest_folders(request.paths) {
        errors.extend(undo_in(&folder, &scope, request, &mut outcomes).err());
    }
    let is_idle = outcomes.is_empty() && errors.is_empty();
    if let Some(missing) = request.paths.iter().find(|path| is_idle && !is_taken(path)) {
        return Err(project::Error::new(missing, "there is no such file or folder").into());
    }
    print(&match request.wants_json {
        false if is_idle => "There is nothing to undo.\n".to_owned(),
        false => text(&outcomes),
        true => {
            let mut report =
                json!({"version": 1, "restored": [], "removed": [], "set_aside": [], "left": []});
            for (word, subject) in outcomes.iter().map(describe) {
                report[word].as_array_mut().into_iter().for_each(|list| list.push(json!(subject)));
            }
            crate::cli::json::json_text(&report)
        }
    })?;
    errors.iter().for_each(note_error);
    Ok(match outcomes.iter().any(|outcome| matches!(outcome, Outcome::Left(_))) {
        _ if !errors.is_empty() => Exit::CouldNotRun,
        true => Exit::Findings,
        false => Exit::Fine,
    })
}

fn describe(outcome: &Outcome) -> (&'static str, String) {
    match outcome {
        Outcome::Restored(path) => ("restored", path.shown()),
        Outcome::Removed(path) => ("removed", path.shown()),
        Outcome::SetAside(path) => ("set_aside", path.shown()),
        Outcome::Left(why) => ("left", why.clone()),
    }
}

fn text(outcomes: &[Outcome]) -> String {
    let line = |(word, subject): (&str, String)| {
        format!("{:<9} {}\n", word.replace('_', " "), one_line(&subject))
    };
    let lines: String = outcomes.iter().map(describe).map(line).collect();
    let restored = outcomes.iter().filter(|outcome| matches!(outcome, Outcome::Restored(_)));
    format!("{lines}{} restored.\n", counted(restored.count(), "file"))
}

/// Files that were changed together go back together, and the newest run goes first.
fn undo_in(
    folder: &Path,
    scope: &Scope,
    request: &Request,
    outcomes: &mut Vec<Outcome>,
) -> anyhow::Result<()> {
    if let Scope::BehindLink = scope {
        note_line(&format!("{} is behind a link: name it to undo it.", folder.shown()));
        return Ok(());
    }
    let mut writer = Writer::open_to_undo(folder)?;
    let manifest = &mut writer.manifest;
    follow_renamed_folders(manifest);
    let root = manifest.folder.real.clone();
    let is_chosen = |run: &Run| {
        let is_covered = |key: &str| match scope {
            Scope::Paths(paths) => paths.iter().any(|path| covers(path, &root.join(key))),
            _ => true,
        };
        (run.command == request.command || !run.complete) && run.keys().any(is_covered)
    };
    while let Some(index) = manifest.runs.iter().rposition(is_chosen) {
        outcomes.extend(revert(manifest, index, request.force)?);
        if request.command == Command::Check {
            if manifest.runs.iter().any(is_chosen) {
                let folder = or_working_folder(folder).shown();
                note_line(&format!(
                    "{folder} has earlier fixes too: --undo again takes those back."
                ));
            }
            break;
        }
    }
    Ok(())
}

/// A migrated `.lua` is gone, so the disk no longer tells how its name was spelt.
fn covers(path: &Path, file: &Path) -> bool {
    file.starts_with(path)
        || !is_taken(path) && file.shown().to_uppercase() == path.shown().to_uppercase()
}

/// Puts back the runs that were killed while they wrote. One that cannot be put back stays in its
/// manifest, and [`Writer::open`] then refuses that mod.
pub(in crate::cli) fn revert_interrupted(paths: &[PathBuf]) {
    let interrupted = |manifest: &Manifest| manifest.runs.iter().rposition(|run| !run.complete);
    for (folder, scope) in manifest_folders(paths) {
        if !matches!(scope, Scope::BehindLink)
            && Manifest::read(&folder).is_ok_and(|manifest| interrupted(&manifest).is_some())
            // The run may only be busy. Once it has released the lock, its record is complete.
            && let Ok(mut writer) = Writer::open_to_undo(&folder)
            && let Some(index) = interrupted(&writer.manifest)
            && let Ok(outcomes) = revert(&mut writer.manifest, index, false)
        {
            let files = counted(outcomes.len(), "file");
            note_line(&format!("An earlier run was interrupted; {files} put back first."));
        }
    }
}

/// How much of a manifest's folder the user's paths cover.
#[derive(Clone)]
enum Scope {
    Whole,
    /// The files at or below these absolute paths.
    Paths(Vec<PathBuf>),
    /// Nothing: a link leads to it from within a mod, which may be a stranger's.
    BehindLink,
}

/// The folders above and below the paths that hold a manifest, each once.
fn manifest_folders(paths: &[PathBuf]) -> Vec<(PathBuf, Scope)> {
    let real_paths: Vec<_> = paths.iter().map(|path| real_path(path)).collect();
    let mut folders = Vec::new();
    for path in paths {
        let entries = walk::visible_entries_below(path).flatten();
        for entry in entries.filter(|entry| entry.file_name() == manifest::NAME) {
            let mut above = entry.path().ancestors().skip(1);
            let folder = above.clone().next().unwrap_or(path).to_owned();
            // A link in `mods` is how a mod that lies elsewhere is installed.
            let is_in_mods = |link: &Path| {
                let parent = link.parent().map(|it| real_path(or_working_folder(it)));
                parent.is_some_and(|it| {
                    it.file_name().is_some_and(|it| it.eq_ignore_ascii_case("mods"))
                })
            };
            let is_behind_link =
                above.by_ref().take(entry.depth() - 1).any(|it| it.is_symlink() && !is_in_mods(it));
            folders.push((folder, if is_behind_link { Scope::BehindLink } else { Scope::Whole }));
        }
    }
    for (path, real) in paths.iter().zip(&real_paths) {
        let above = path.ancestors().chain(real.ancestors());
        let above = above.filter(|folder| folder.join(manifest::NAME).is_file());
        folders.extend(above.map(|folder| (folder.to_owned(), Scope::Paths(real_paths.clone()))));
    }
    folders.sort_by_key(|(_, scope)| matches!(scope, Scope::BehindLink));
    let mut seen = BTreeSet::new();
    folders.retain(|(folder, _)| seen.insert(or_working_folder(folder).canonicalize().ok()));
    folders
}

/// The absolute path, also of a file that is gone. A link to a file is not followed.
fn real_path(path: &Path) -> PathBuf {
    let in_parent = || {
        let parent = or_working_folder(path.parent()?).canonicalize().ok()?;
        Some(parent.join(path.file_name()?))
    };
    let folder = path.canonicalize().ok().filter(|_| path.is_dir());
    folder.or_else(in_parent).unwrap_or_else(|| path.to_owned())
}
