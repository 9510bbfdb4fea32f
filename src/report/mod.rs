//! Figures over many mods: what the checker finds, how songs play, and how scripts migrate.

mod checks;
mod migrations;
mod songs;

use std::collections::BTreeMap;

use serde::Serialize;

pub use checks::Checks;
pub use migrations::Migrations;
pub use songs::Songs;

use crate::migrate;
use crate::project::Selection;
use crate::source::{ShowPath, contain_panic};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Part {
    /// Findings for each rule
    Check,
    /// Every song, played once
    Run,
    /// Migration, with the replay
    Migrate,
    /// Migration with --unsafe
    Unsafe,
}

pub struct Request<'a> {
    pub parts: &'a [Part],
    pub verify: bool,
    /// Faults to plant in each mod's migrated files.
    pub mutants: usize,
    pub seed: u64,
    /// Called each time one part of one mod is done.
    pub progress: &'a (dyn Fn(&Selection) + Sync),
}

#[derive(Default, Serialize)]
pub struct Report {
    pub mods: usize,
    pub check: Option<Checks>,
    pub run: Option<Songs>,
    pub migrate: Option<Migrations>,
    #[serde(rename = "unsafe")]
    pub migrate_unsafe: Option<Migrations>,
    /// Folders that could not be read, and faults in lscriptc.
    pub problems: Vec<String>,
}

/// Counts by name. Serialises with the largest first.
#[derive(Default)]
pub struct Tally(BTreeMap<String, usize>);

impl Tally {
    fn add(&mut self, name: impl Into<String>, count: usize) {
        *self.0.entry(name.into()).or_default() += count;
    }

    pub fn of(&self, name: &str) -> usize {
        self.0.get(name).copied().unwrap_or(0)
    }

    pub fn largest_first(&self) -> Vec<(&str, usize)> {
        let mut all: Vec<_> = self.0.iter().map(|(name, count)| (name.as_str(), *count)).collect();
        all.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        all
    }
}

impl Serialize for Tally {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.largest_first())
    }
}

impl Report {
    pub fn of(selections: &[Selection], request: &Request) -> Self {
        let unreadable = selections.iter().flat_map(|it| &it.unreadable).map(ToString::to_string);
        let mut report =
            Self { mods: selections.len(), problems: unreadable.collect(), ..Self::default() };
        for part in request.parts {
            let options = migrate::Options {
                unsafe_repairs: *part == Part::Unsafe,
                verify: request.verify,
                ..Default::default()
            };
            let mut migrations =
                || {
                    Migrations::sum(report.of_each(selections, request, |it| {
                        migrations::measure(it, options, request)
                    }))
                };
            match part {
                Part::Migrate => report.migrate = Some(migrations()),
                Part::Unsafe => report.migrate_unsafe = Some(migrations()),
                Part::Check => {
                    report.check =
                        Some(Checks::sum(report.of_each(selections, request, checks::measure)))
                }
                Part::Run => {
                    report.run =
                        Some(Songs::sum(report.of_each(selections, request, songs::measure)))
                }
            }
        }
        report
    }

    /// Runs a job on each mod. A panic in one mod is recorded, and the other mods still run.
    fn of_each<T: Send>(
        &mut self,
        selections: &[Selection],
        request: &Request,
        measure: impl Fn(&Selection) -> T + Sync,
    ) -> Vec<T> {
        let one = |selection: &Selection| {
            let result = contain_panic(|| measure(selection));
            (request.progress)(selection);
            result.map_err(|cause| {
                format!("{}: a fault in lscriptc: {cause}", selection.game_mod.folder().shown())
            })
        };
        let results: Vec<_> = selections.iter().map(one).collect();
        results
            .into_iter()
            .filter_map(|result| result.map_err(|cause| self.problems.push(cause)).ok())
            .collect()
    }
}
