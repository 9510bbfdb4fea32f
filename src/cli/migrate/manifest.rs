//! The record of a mod's migrations, from which `--undo` restores it.

use std::io::{ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::below;
use super::kept::Kept;
use crate::catalog::Dialect;
use crate::cli::atomic;
use crate::project::File;

pub(super) const NAME: &str = "lscriptc-manifest.json";
pub(super) const BACKUP_ENDING: &str = ".bak";
pub(super) use atomic::STAGED_ENDING;
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    version: u64,
    /// Oldest first.
    pub migrations: Vec<Record>,
    #[serde(skip)]
    pub folder: PathBuf,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Record {
    /// False while files are being written or put back.
    pub complete: bool,
    pub files: Vec<Entry>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kept: Option<Kept>,
}

/// Paths are below the manifest's folder, with `/`.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Entry {
    pub source: String,
    pub source_sha256: String,
    pub backup: String,
    pub output: String,
    pub output_sha256: String,
}

pub(super) fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// `None` if there is no such file, or it cannot be a script.
pub(super) fn sha256_of(path: &Path) -> Option<String> {
    crate::source::read_script(path).ok().map(|bytes| sha256(&bytes))
}

impl Entry {
    /// A mod may come from a stranger, so its manifest may name nothing but its own scripts.
    fn is_plausible(&self) -> bool {
        let is_inside = |key: &str| {
            !key.contains('\\')
                && Path::new(key).components().all(|part| matches!(part, Component::Normal(_)))
        };
        is_inside(&self.source)
            && is_inside(&self.output)
            && self.backup == format!("{}{BACKUP_ENDING}", self.source)
            && Dialect::of_path(self.output.as_ref()) == Some(Dialect::LScript)
            && Path::new(&self.source).with_extension("")
                == Path::new(&self.output).with_extension("")
    }
}

impl Manifest {
    /// An empty one if the folder has none.
    pub fn read(folder: &Path) -> anyhow::Result<Self> {
        let (path, folder) = (folder.join(NAME), folder.to_owned());
        if !path.is_file() {
            return Ok(Self { version: VERSION, migrations: Vec::new(), folder });
        }
        let text = File::outside(&path).read_text()?;
        let manifest = Self::parse(&text)
            .with_context(|| format!("{}: cannot use this manifest", path.display()))?;
        Ok(Self { folder, ..manifest })
    }

    fn parse(text: &str) -> anyhow::Result<Self> {
        let json: serde_json::Value = serde_json::from_str(text)?;
        if json["version"].as_u64().is_some_and(|version| version > VERSION) {
            bail!("a newer lscriptc wrote it");
        }
        let manifest: Self = serde_json::from_value(json)?;
        for entry in manifest.migrations.iter().flat_map(|record| &record.files) {
            ensure!(
                entry.is_plausible(),
                "its entry for {} is not that of a script in this folder",
                entry.source
            );
        }
        Ok(manifest)
    }

    pub fn path_of(&self, key: &str) -> PathBuf {
        below(&self.folder, key)
    }

    /// Whether the file is an output that has not been edited since.
    pub fn wrote(&self, key: &str) -> bool {
        let mut entries = self.migrations.iter().flat_map(|record| &record.files);
        entries.any(|it| {
            it.output == key && sha256_of(&self.path_of(key)).as_ref() == Some(&it.output_sha256)
        })
    }

    /// What the last run kept, if the mod is still in the state that it left.
    pub fn kept(&self, state: impl FnOnce() -> Option<String>) -> Option<&Kept> {
        let kept = self.migrations.last()?.kept.as_ref()?;
        (state()? == kept.state_sha256).then_some(kept)
    }

    /// Replaces the file in one step. With nothing left to record, removes it.
    pub fn save(&self) -> anyhow::Result<()> {
        let path = self.folder.join(NAME);
        let saved = if self.migrations.is_empty() {
            remove_if_present(&path)
        } else {
            atomic::write(&path, (serde_json::to_string_pretty(self)? + "\n").as_bytes())
        };
        saved.with_context(|| format!("{}: cannot write it", path.display()))
    }
}

/// Writes a new file through to the disk, or leaves none.
pub(super) fn create(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let mut file = std::fs::File::create_new(path)?;
    let written = file.write_all(bytes).and_then(|()| file.sync_all());
    drop(file);
    written.inspect_err(|_| _ = std::fs::remove_file(path))
}

pub(super) fn remove_if_present(path: &Path) -> std::io::Result<()> {
    std::fs::remove_file(path)
        .or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
