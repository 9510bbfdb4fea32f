//! The checks of a mod's other files: weeks, charts, characters, art, audio, shaders and HScript.
//!
//! [`inventory`] follows the engine from the weeks to every file that a song loads. The rules read
//! that, so each finding knows which songs it is about.

mod findings;
mod glsl;
mod inventory;
mod near_miss;
pub(super) mod places;
mod references;
pub(super) mod rules;
mod songs;
#[cfg(test)]
pub(super) mod testing;

use std::path::PathBuf;
use std::sync::Arc;

pub(super) use findings::{Effect, Extra, Finding, Findings};
pub(super) use inventory::Inventory;
pub(super) use songs::SongEntry;

use super::Settings;
use super::rules::{Check, RULES};
use super::verdict::{self, SongVerdict};
use crate::analysis::ModIndex;
use crate::project::Script;
use crate::source::{Diagnostic, Severity, Source};

/// What is wrong with a mod outside its Luau scripts, and whether its songs play.
#[derive(Default)]
pub struct ModCheck {
    /// The files that have findings, sorted by path.
    pub files: Vec<CheckedFile>,
    /// The keys of the mod's files that were looked into.
    pub checked: Vec<String>,
    /// In the order of the weeks, then the charts that no week lists.
    pub songs: Vec<SongVerdict>,
}

pub struct CheckedFile {
    /// Its path below the mod, or its engine path if it belongs to another mod.
    pub key: String,
    pub path: PathBuf,
    /// Empty for an image, a sound or a font.
    pub source: Arc<Source>,
    /// In order of position.
    pub findings: Vec<Diagnostic>,
}

impl ModCheck {
    /// Marks the errors of a script that a listed song loads.
    pub fn mark_breaking(&self, script: &Script, findings: &mut [Diagnostic]) {
        let loads = |song: &SongVerdict| song.scripts.contains(&script.engine_path);
        if self.songs.iter().any(|song| song.is_listed && loads(song)) {
            findings.iter_mut().for_each(|it| it.breaks_song = it.severity == Severity::Error);
        }
    }
}

/// Checks the files of the index's mod. `settings` choose the findings, but change no verdict.
pub fn check_files(index: &ModIndex, settings: &Settings) -> ModCheck {
    let inventory = Inventory::of(index);
    let mut found = find(&inventory);
    let songs = verdict::of_songs(&inventory, &found);
    found.retain_mut(|finding| finding.is_admitted(&inventory, settings));
    let found = sorted(findings::merged(found));
    let files = found.chunk_by(|a, b| a.file.path == b.file.path).map(|of_file| {
        let Finding { file, source, .. } = &of_file[0];
        CheckedFile {
            key: inventory.name_of(file).to_owned(),
            path: inventory.disk_path(file),
            source: source.clone(),
            findings: of_file.iter().map(|finding| finding.diagnostic.clone()).collect(),
        }
    });
    let checked = inventory.used.values().filter_map(|used| inventory.key_of(&used.file));
    ModCheck { files: files.collect(), checked: checked.map(str::to_owned).collect(), songs }
}

/// The findings of every rule, sorted by file and position.
pub(super) fn find(inventory: &Inventory) -> Vec<Finding> {
    let mut found = Vec::new();
    for rule in RULES {
        if let Check::Files(check) = rule.check {
            check(inventory, &mut Findings::new(rule.name, inventory, &mut found));
        }
    }
    sorted(findings::graded(inventory, found))
}

fn sorted(mut found: Vec<Finding>) -> Vec<Finding> {
    found.sort_by(|a, b| (&a.file.path, a.diagnostic.span).cmp(&(&b.file.path, b.diagnostic.span)));
    found
}
