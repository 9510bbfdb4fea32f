//! A check with the default flags, for the page of `lscriptc PATH`.

use std::path::PathBuf;

use super::{Arguments, examine, exit};
use crate::cli::Exit;
use crate::cli::game_guard::GameGuard;
use crate::project;
use crate::source::{Safety, Severity};

pub struct Findings {
    /// Each as the format `full` prints it.
    pub causes: Vec<(Severity, String)>,
    /// How many notes and findings in unused code are left out.
    pub hidden: usize,
    pub fixable: usize,
    pub has_lua: bool,
    /// One sentence.
    pub summary: String,
    pub failures: Vec<project::Error>,
    pub(in crate::cli) exit: Exit,
}

impl Findings {
    pub fn of(paths: Vec<PathBuf>, game: Option<PathBuf>) -> anyhow::Result<Self> {
        let arguments = Arguments { paths, game, ..Arguments::default() };
        let report = examine(&arguments, &mut GameGuard::new(None, false))?;
        Ok(Self {
            hidden: report.folded.count(),
            fixable: report.fixable(Safety::Safe),
            has_lua: report.files.iter().any(|file| file.path.ends_with(".lua")),
            summary: report.tally(&arguments),
            exit: exit(&report, &arguments),
            causes: report.causes,
            failures: report.failures,
        })
    }
}
