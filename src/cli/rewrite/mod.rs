//! The one way in which `check --fix` and `migrate` change a mod, and `--undo` changes it back.
//!
//! A [`Writer`] locks the mod. Each run is then listed in the manifest before any file changes,
//! keeps a backup of what it replaces, and is written whole or not at all.

mod apply;
mod folder;
mod lock;
mod manifest;
mod revert;
#[cfg(test)]
mod tests;
pub(super) mod undo;

use std::path::Path;

use anyhow::ensure;
use serde::{Deserialize, Serialize};

pub(super) use folder::{ModFolder, is_taken, move_file};
use lock::Lock;
pub(super) use manifest::Manifest;
use manifest::sha256;

use crate::source::ShowPath;

/// The command that made a run. It decides where backups go and which `--undo` takes the run back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Command {
    /// Backups lie beside their files, and stay until they are put back.
    #[default]
    Migrate,
    /// Backups lie in a hidden folder, and only the latest runs are kept.
    Check,
}

impl Command {
    fn name(self) -> &'static str {
        match self {
            Self::Migrate => "migrate",
            Self::Check => "check",
        }
    }
}

/// A file's path below the mod, with `/`, and its bytes.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Version {
    pub key: String,
    pub bytes: Vec<u8>,
}

/// One file to write. With no `old` it is created. If only the key differs, it is renamed.
#[derive(PartialEq, Eq)]
pub(super) struct Change {
    /// The file as it was read. If it holds other bytes by now, nothing is written.
    pub old: Option<Version>,
    pub new: Version,
}

/// A locked mod. Other runs of lscriptc wait until it is dropped.
pub(super) struct Writer {
    pub manifest: Manifest,
    _lock: Lock,
}

impl Writer {
    /// Refuses a mod that an interrupted run left half written.
    pub fn open(folder: &Path) -> anyhow::Result<Self> {
        let writer = Self::open_to_undo(folder)?;
        ensure!(
            writer.manifest.runs.iter().all(|run| run.complete),
            "{}: an earlier run was interrupted; use --undo to put its files back first",
            writer.manifest.path().shown()
        );
        Ok(writer)
    }

    fn open_to_undo(folder: &Path) -> anyhow::Result<Self> {
        let lock = Lock::take(folder)?;
        Ok(Self { manifest: Manifest::read(folder)?, _lock: lock })
    }
}
