//! The list of the runs that changed a mod, from which `--undo` restores it.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::folder::{ModFolder, folders_around, remove_file};
use super::{Command, lock};
use crate::cli::atomic;
use crate::project::File;
use crate::source::ShowPath;

pub(in crate::cli) const NAME: &str = "lscriptc-manifest.json";
const BACKUP_ENDING: &str = ".bak";
/// Holds the backups of `check --fix`.
const BACKUP_FOLDER: &str = ".lscriptc";
/// Version 1 has the same keys, but only runs of `migrate` that rewrite scripts.
const VERSION: u64 = 2;

#[derive(Serialize, Deserialize)]
pub(in crate::cli) struct Manifest {
    version: u64,
    /// Oldest first.
    #[serde(rename = "migrations")]
    pub(super) runs: Vec<Run>,
    #[serde(skip)]
    pub folder: ModFolder,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Run {
    #[serde(default)]
    pub command: Command,
    /// False while files are being written or put back.
    pub complete: bool,
    pub files: Vec<Entry>,
    /// The folders that the run made.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub folders: Vec<String>,
    /// Folders that it gave another letter case, by their old and new keys, before any file changed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub respelt: Vec<[String; 2]>,
}

/// One file of a run, by its keys. A created file has no source, and a renamed one no backup.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Entry {
    pub source: Option<String>,
    pub source_sha256: Option<String>,
    pub backup: Option<String>,
    pub output: String,
    pub output_sha256: String,
}

pub(in crate::cli) fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Whether `path` is a file whose bytes have this digest.
pub(super) fn holds(path: &Path, digest: &str) -> bool {
    path.is_file() && File::outside(path).read().is_ok_and(|bytes| sha256(&bytes) == digest)
}

fn is_in_backup_folder(key: &str) -> bool {
    key.split('/').any(|name| name == BACKUP_FOLDER)
}

impl Entry {
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.source.iter().chain([&self.output]).chain(&self.backup).map(String::as_str)
    }
}

impl Run {
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.files
            .iter()
            .flat_map(Entry::keys)
            .chain(self.respelt.iter().flatten().map(String::as_str))
    }

    /// A mod may come from a stranger, so its manifest may name nothing outside its folder.
    pub fn validate(&self) -> anyhow::Result<()> {
        for key in self.keys().chain(self.folders.iter().map(String::as_str)) {
            let is_plain = |name: &str| {
                let parts: Vec<_> = Path::new(name).components().collect();
                matches!(parts[..], [Component::Normal(_)])
            };
            ensure!(key.split('/').all(is_plain), "{key} is not a path in this folder");
        }
        for Entry { source, source_sha256, backup, output, .. } in &self.files {
            let is_backup = |key: &String| source.is_some() && key.ends_with(BACKUP_ENDING);
            ensure!(
                source.is_some() == source_sha256.is_some() && backup.iter().all(is_backup),
                "its entry for {output} is damaged"
            );
        }
        Ok(())
    }
}

impl Manifest {
    /// An empty one if the folder has none.
    pub fn read(folder: &Path) -> anyhow::Result<Self> {
        let (path, folder) = (folder.join(NAME), ModFolder::new(folder)?);
        let runs = match path.is_file() {
            true => Self::parse(&File::outside(&path).read_text()?)
                .with_context(|| format!("{}: cannot use this manifest", path.shown()))?,
            false => Vec::new(),
        };
        Ok(Self { version: VERSION, runs, folder })
    }

    fn parse(text: &str) -> anyhow::Result<Vec<Run>> {
        let json: serde_json::Value = serde_json::from_str(text)?;
        if json["version"].as_u64().is_some_and(|version| version > VERSION) {
            bail!("a newer lscriptc wrote it");
        }
        let manifest: Self = serde_json::from_value(json)?;
        manifest.runs.iter().try_for_each(Run::validate)?;
        Ok(manifest.runs)
    }

    pub(super) fn path(&self) -> PathBuf {
        self.folder.path_of(NAME)
    }

    fn migrations(&self) -> impl DoubleEndedIterator<Item = &Run> {
        self.runs.iter().filter(|run| run.command == Command::Migrate)
    }

    /// Whether `migrate` wrote the file, and it has not been edited since.
    pub fn has_migrated(&self, key: &str) -> bool {
        let mut entries = self.migrations().flat_map(|run| &run.files);
        entries.any(|it| it.output == key && holds(&self.folder.path_of(key), &it.output_sha256))
    }

    /// Where the latest run put the old version of the file at `key`.
    pub fn latest_backup(&self, key: &str) -> Option<PathBuf> {
        let entry = self.runs.last()?.files.iter().find(|it| it.source.as_deref() == Some(key))?;
        Some(self.folder.path_of(entry.backup.as_ref()?))
    }

    /// Whether a file or folder, by its path below the mod, is only there for lscriptc's own use.
    pub fn is_bookkeeping(&self, below: &Path) -> bool {
        let name = below.file_name().unwrap_or_default().to_string_lossy();
        let entries = self.runs.iter().flat_map(|run| &run.files);
        [NAME, lock::NAME, BACKUP_FOLDER].contains(&&*name)
            || name.ends_with(atomic::STAGED_ENDING)
            || entries.flat_map(|entry| &entry.backup).any(|key| below == Path::new(key))
    }

    pub(super) fn names(&self, key: &str) -> bool {
        self.runs.iter().flat_map(Run::keys).any(|named| named == key)
    }

    /// A key for a new backup of the file at `key`, which no file and no earlier run has.
    pub(super) fn backup_key(&self, command: Command, key: &str) -> String {
        // The game lists a folder in `mods` as a mod, unless it has a name such as `images`.
        let is_mods = [&self.folder.real, &self.folder.path]
            .iter()
            .any(|path| path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("mods")));
        let place = match command {
            Command::Migrate => key.to_owned(),
            Command::Check if is_mods => format!("images/{BACKUP_FOLDER}/{key}"),
            Command::Check => format!("{BACKUP_FOLDER}/{key}"),
        };
        self.folder.free_key(&place, BACKUP_ENDING, |key| self.names(key))
    }

    /// Takes a run off the list, and removes the folders that it made if they are empty.
    pub(super) fn forget(&mut self, index: usize) -> anyhow::Result<()> {
        let run = self.runs.remove(index);
        let hidden = run.keys().flat_map(folders_around).filter(|key| is_in_backup_folder(key));
        let mut folders: Vec<_> = hidden.chain(run.folders.iter().map(String::as_str)).collect();
        folders.sort_by_key(|key| std::cmp::Reverse(key.len()));
        for folder in folders.into_iter().flat_map(|key| self.folder.inner_path(key)) {
            let _ = std::fs::remove_dir(folder);
        }
        self.save()
    }

    /// With no run left, removes the file.
    pub(super) fn save(&self) -> anyhow::Result<()> {
        let path = self.path();
        if self.runs.is_empty() {
            return remove_file(&path);
        }
        atomic::write(&path, (serde_json::to_string_pretty(self)? + "\n").as_bytes())
            .with_context(|| format!("{}: cannot write it", path.shown()))
    }
}
