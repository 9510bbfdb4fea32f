//! Paths below a mod's folder, and moves that overwrite nothing.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use crate::project::or_working_folder;
use crate::source::ShowPath;

/// The folder of a mod, or of a script outside any mod. A *key* is a path below it, with `/`.
#[derive(Clone, Default)]
pub(in crate::cli) struct ModFolder {
    /// As the user gave it.
    pub path: PathBuf,
    /// Absolute, with every link resolved.
    pub real: PathBuf,
}

impl ModFolder {
    pub fn new(path: &Path) -> anyhow::Result<Self> {
        let real = or_working_folder(path).canonicalize();
        let real = real.with_context(|| format!("{}: cannot open it", path.shown()))?;
        Ok(Self { path: path.to_owned(), real })
    }

    pub fn path_of(&self, key: &str) -> PathBuf {
        key.split('/').fold(self.path.clone(), |path, name| path.join(name))
    }

    /// The path of a file that may be changed. Refuses one whose folder is a link out of the mod.
    pub(super) fn inner_path(&self, key: &str) -> anyhow::Result<PathBuf> {
        let path = self.path_of(key);
        let existing = path.ancestors().skip(1).map(or_working_folder).find(|it| is_taken(it));
        let real = existing.and_then(|folder| folder.canonicalize().ok());
        ensure!(
            real.is_some_and(|real| real.starts_with(&self.real)),
            "{}: its folder is a link that leads out of the mod",
            path.shown()
        );
        Ok(path)
    }

    /// The key of the file that `path` leads to through links, which must be in the mod.
    pub fn real_key(&self, path: &Path) -> anyhow::Result<String> {
        let real = path.canonicalize()?;
        let Ok(below) = real.strip_prefix(&self.real) else {
            bail!("it is a link to {}, which is outside this mod", real.shown())
        };
        let names: Option<Vec<_>> = below.iter().map(|name| name.to_str()).collect();
        Ok(names.context("it is a link to a name that is not UTF-8")?.join("/"))
    }

    /// The first of `key.ending`, `key.2.ending`, `key.3.ending`... that no file has and that
    /// `is_reserved` lets pass.
    pub(super) fn free_key(
        &self,
        key: &str,
        ending: &str,
        is_reserved: impl Fn(&str) -> bool,
    ) -> String {
        let (mut free, mut number) = (format!("{key}{ending}"), 1);
        while is_reserved(&free) || is_taken(&self.path_of(&free)) {
            number += 1;
            free = format!("{key}.{number}{ending}");
        }
        free
    }
}

/// The keys of the folders around a file, innermost first.
pub(super) fn folders_around(key: &str) -> impl Iterator<Item = &str> {
    key.rmatch_indices('/').map(|(at, _)| &key[..at])
}

/// A link that leads nowhere counts too.
pub(in crate::cli) fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Whether a file is at `path` and is not just `other` under another spelling. Windows also finds
/// `sky.PNG` as `sky.png`, so for such a pair only the folder's listing tells which one exists.
pub(super) fn is_taken_apart_from(path: &Path, other: &Path) -> bool {
    let name = |path: &Path| path.file_name().map(|name| name.to_string_lossy().to_uppercase());
    match path.parent() {
        Some(folder)
            if path != other && other.parent() == Some(folder) && name(path) == name(other) =>
        {
            let mut entries = std::fs::read_dir(or_working_folder(folder)).into_iter().flatten();
            entries.any(|entry| entry.is_ok_and(|it| Some(&*it.file_name()) == path.file_name()))
        }
        _ => is_taken(path),
    }
}

pub(super) fn ensure_free(path: &Path, other: &Path) -> anyhow::Result<()> {
    let is_free = !is_taken_apart_from(path, other);
    ensure!(is_free, "{}: it exists, and is not overwritten", path.shown());
    Ok(())
}

/// Never moves over another file. Makes the folder if it is missing.
pub(in crate::cli) fn move_file(from: &Path, to: &Path) -> anyhow::Result<()> {
    ensure_free(to, from)?;
    to.parent()
        .map_or(Ok(()), std::fs::create_dir_all)
        .and_then(|()| rename(from, to))
        .with_context(|| format!("{}: cannot rename it to {}", from.shown(), to.shown()))
}

/// Wine, and Linux on a FAT disk, do nothing if only the letter case changes. It then takes two steps.
fn rename(from: &Path, to: &Path) -> std::io::Result<()> {
    std::fs::rename(from, to)?;
    if is_taken_apart_from(to, from) {
        return Ok(());
    }
    let mut aside = to.as_os_str().to_owned();
    aside.push(".lscriptc-renaming");
    if is_taken(aside.as_ref()) {
        return Err(ErrorKind::AlreadyExists.into());
    }
    std::fs::rename(from, &aside)?;
    std::fs::rename(&aside, to).inspect_err(|_| _ = std::fs::rename(&aside, from))
}

/// Moves a file over another in one step.
pub(super) fn replace_file(from: &Path, to: &Path) -> anyhow::Result<()> {
    // Windows does not replace a read-only file.
    if cfg!(windows) && to.metadata().is_ok_and(|old| old.permissions().readonly()) {
        remove_file(to)?;
    }
    std::fs::rename(from, to).with_context(|| format!("{}: cannot replace it", to.shown()))
}

/// A file that is gone already is no error.
pub(super) fn remove_file(path: &Path) -> anyhow::Result<()> {
    // On a disk such as a FAT stick, Windows does not delete a read-only file.
    #[cfg(windows)]
    if let Ok(mut permissions) = path.symlink_metadata().map(|it| it.permissions())
        && permissions.readonly()
    {
        #[allow(clippy::permissions_set_readonly_false, reason = "that warning is for Unix")]
        permissions.set_readonly(false);
        let _ = std::fs::set_permissions(path, permissions);
    }
    match std::fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        outcome => outcome.with_context(|| format!("{}: cannot remove it", path.shown())),
    }
}
