//! What `check` knows about a line that fails. Luau says "attempt to call a nil value", and not
//! which function is missing.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::analysis::ModIndex;
use crate::check::{self, Input, Settings};
use crate::host::Location;
use crate::source::{LineIndex, Severity, ShowPath};

/// The message of the first error on each line of a mod's scripts.
#[derive(Default)]
pub(super) struct Explanations(FxHashMap<Location, String>);

impl Explanations {
    pub fn of(index: &ModIndex) -> Self {
        let settings = Arc::<Settings>::default();
        let read = |script| Input::read(script, settings.clone()).ok();
        let inputs: Vec<_> = index.game_mod().scripts().iter().filter_map(read).collect();
        let mut explanations = Self::default();
        for (input, findings) in inputs.iter().zip(check::check_indexed(index, &inputs)) {
            let lines = LineIndex::new(&input.source.text);
            for error in findings.into_iter().filter(|it| it.severity == Severity::Error) {
                let line = Some(lines.line(error.span.start()));
                let location = Location { script: Some(input.script.path.shown()), line };
                explanations.0.entry(location).or_insert(error.message);
            }
        }
        explanations
    }

    pub fn at(&self, location: &Location) -> Option<String> {
        self.0.get(location).cloned()
    }
}
