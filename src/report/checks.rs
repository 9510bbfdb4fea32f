//! What the checker finds.

use serde::Serialize;

use super::Tally;
use crate::project::Selection;
use crate::source::Diagnostic;

#[derive(Default, Serialize)]
pub struct Checks {
    pub files: usize,
    pub files_with_findings: usize,
    pub severities: Tally,
    pub rules: Tally,
}

pub(super) fn measure(selection: &Selection) -> Vec<Vec<Diagnostic>> {
    crate::migrate::findings(&selection.game_mod, selection.scripts.iter())
}

impl Checks {
    pub(super) fn sum(mods: Vec<Vec<Vec<Diagnostic>>>) -> Self {
        let mut sum = Self::default();
        for file in mods.into_iter().flatten() {
            sum.files += 1;
            sum.files_with_findings += usize::from(!file.is_empty());
            for finding in file {
                sum.severities.add(finding.severity.name(), 1);
                sum.rules.add(finding.rule, 1);
            }
        }
        sum
    }
}
