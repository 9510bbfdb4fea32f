//! The line of a script that a run's problem names.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use crate::host::Location;
use crate::project::Selection;
use crate::source::{LineIndex, ShowPath, Source, clip, read_script};

const LONGEST_LINE: usize = 200;

/// The mods' scripts by their shown path. A problem's path is looked up here and never opened
/// itself, since a script can put any text into an error.
pub(super) struct SourceLines(FxHashMap<String, PathBuf>);

impl SourceLines {
    pub fn of(selections: &[Selection]) -> Self {
        let scripts = selections.iter().flat_map(|it| it.game_mod.scripts());
        Self(scripts.map(|script| (script.path.shown(), script.path.clone())).collect())
    }

    /// `12 │ the code`.
    pub fn at(&self, location: &Location) -> Option<String> {
        let (path, line) = (self.0.get(location.script.as_ref()?)?, location.line?);
        let text = Source::decode(&read_script(path).ok()?).text;
        Some(format!(
            "{line} │ {}",
            clip(LineIndex::new(&text).line_text(line).trim(), LONGEST_LINE)
        ))
    }
}
