//! The findings in the other files of each open mod: charts, characters, atlases and so on.
//!
//! These files are read from disk, beside the loop, so that typing in a script never waits for them.

use std::sync::Arc;

use gen_lsp_types::{self as lsp, Uri};
use rustc_hash::FxHashMap;

use super::diagnostics::convert;
use super::position::{Positions, Unit};
use super::uri::uri_of;
use crate::analysis::ModIndex;
use crate::check::{self, SettingsCache};

pub type ByFile = FxHashMap<Uri, Vec<lsp::Diagnostic>>;

#[derive(Default)]
pub struct ModFiles {
    /// What the client has.
    published: ByFile,
    /// The disk, or the set of open mods, has changed since the last check began.
    pub is_stale: bool,
    pub is_running: bool,
}

impl ModFiles {
    /// Takes the result of a check, and gives what the client must be told.
    pub fn replace(&mut self, found: ByFile) -> Vec<lsp::PublishDiagnosticsParams> {
        self.is_running = false;
        let old = std::mem::replace(&mut self.published, found);
        let mended = old.keys().filter(|uri| !self.published.contains_key(uri));
        let changed = self.published.iter().filter(|(uri, new)| old.get(uri) != Some(new));
        let all =
            mended.map(|uri| (uri, Vec::new())).chain(changed.map(|(uri, new)| (uri, new.clone())));
        all.map(|(uri, diagnostics)| lsp::PublishDiagnosticsParams {
            uri: uri.clone(),
            version: None,
            diagnostics,
        })
        .collect()
    }
}

pub fn find(mods: &[Arc<ModIndex>], unit: Unit) -> ByFile {
    let files = mods.iter().flat_map(|index| {
        // A broken settings file is told of in the open script.
        let settings = SettingsCache::default().for_mod(index.game_mod()).unwrap_or_default();
        check::check_files(index, &settings).files
    });
    let converted = files.map(|file| {
        let (uri, positions) = (uri_of(&file.path), Positions::new(&file.source.text, unit));
        let findings = file.findings.iter().map(|it| convert(it, &uri, &positions)).collect();
        (uri, findings)
    });
    converted.collect()
}
