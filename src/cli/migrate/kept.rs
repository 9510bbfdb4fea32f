//! What a run kept, remembered for as long as the mod stays as that run left it.
//!
//! Scenarios are chosen for the files of a run. A second run has fewer files, so it may leave out
//! the one scenario in which a file differed or failed.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use walkdir::DirEntry;

use crate::cli::rewrite::{MANIFEST_NAME, Manifest, sha256};
use crate::lower::{Reason, ReasonKind};
use crate::migrate::{FileOutcome, Status};
use crate::project::{or_working_folder, walk};

/// Files with other endings are media, which count by their size.
const TEXT_ENDINGS: [&str; 7] = ["lua", "lscript", "hx", "json", "txt", "xml", "toml"];

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Kept {
    /// See [`state_of`].
    state_sha256: String,
    /// Each script's first reason.
    files: BTreeMap<String, StoredReason>,
}

#[derive(Clone, Serialize, Deserialize)]
struct StoredReason {
    line: usize,
    kind: String,
    message: String,
}

impl Kept {
    /// `None` if nothing was kept.
    pub fn of(files: &[FileOutcome], state: impl FnOnce() -> Option<String>) -> Option<Self> {
        let kept = files.iter().filter(|file| file.status == Status::Kept).filter_map(|file| {
            let Reason { line, kind, message } = file.reasons.first()?.clone();
            Some((
                file.script.key.clone(),
                StoredReason { line, kind: kind.name().to_owned(), message },
            ))
        });
        let files = Some(kept.collect::<BTreeMap<_, _>>()).filter(|files| !files.is_empty())?;
        Some(Self { state_sha256: state()?, files })
    }

    /// What the last run kept, if the mod is still in the state that it left.
    pub fn if_unchanged(
        manifest: &Manifest,
        state: impl FnOnce() -> Option<String>,
    ) -> Option<Self> {
        let kept = Self::deserialize(manifest.kept()?).ok()?;
        (state()? == kept.state_sha256).then_some(kept)
    }

    pub fn reason(&self, key: &str) -> Option<Reason> {
        let StoredReason { line, kind, message } = self.files.get(key)?;
        // A file that could move but for the replay's findings was kept by another file.
        let kind = [ReasonKind::Differs, ReasonKind::Fails]
            .into_iter()
            .find(|it| it.name() == kind)
            .unwrap_or(ReasonKind::HeldBack);
        let message = format!("{message} (found by an earlier run on this same mod)");
        Some(Reason { line: *line, kind, message })
    }
}

/// A digest of the mod's files, our version and the flags of a run.
pub(super) fn state_of(folder: &Path, flags: &str) -> String {
    let folder = or_working_folder(folder);
    let counts = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        !name.starts_with('.') && !name.starts_with(MANIFEST_NAME)
    };
    let entries = walk::entries_below(folder, counts);
    let files = entries.flatten().filter(|entry| entry.path().is_file()).map(|entry| {
        let path = entry.path();
        let is_text = path
            .extension()
            .is_some_and(|ending| TEXT_ENDINGS.iter().any(|it| ending.eq_ignore_ascii_case(it)));
        let content = is_text.then(|| std::fs::read(path).ok().map(|bytes| sha256(&bytes)));
        let size = path.metadata().ok().map(|it| it.len());
        format!("{:?} {size:?} {content:?}\n", path.strip_prefix(folder).unwrap_or(path))
    });
    let files: String = files.collect();
    sha256(format!("{} {flags}\n{files}", env!("CARGO_PKG_VERSION")).as_bytes())
}
