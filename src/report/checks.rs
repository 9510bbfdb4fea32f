//! What the checker finds.

use serde::Serialize;

use super::Tally;
use crate::check::{self, Input};
use crate::project::{Mod, Script, Selection};
use crate::source::{Diagnostic, Source};

#[derive(Default, Serialize)]
pub struct Checks {
    pub files: usize,
    pub files_with_findings: usize,
    pub severities: Tally,
    pub rules: Tally,
}

/// With the default settings, so that mods can be compared. An unreadable file counts as empty.
pub(super) fn findings<'a>(
    home: &Mod,
    scripts: impl Iterator<Item = &'a Script>,
) -> Vec<Vec<Diagnostic>> {
    let input = |script: &Script| Input {
        script: script.clone(),
        source: Source::decode(&home.read(script).unwrap_or_default()),
        settings: Default::default(),
    };
    check::check(home, &scripts.map(input).collect::<Vec<_>>())
}

pub(super) fn study(selection: &Selection) -> Vec<Vec<Diagnostic>> {
    findings(&selection.home, selection.scripts.iter())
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
