//! The results of a check, ready to print.

use std::path::Path;

use super::formats::Format;
use super::full::{self, Folded};
use super::songs::{self, ModSongs};
use super::whole_mod::ModReport;
use super::{Arguments, excerpt};
use crate::check::{Fixed, Repair};
use crate::cli::port::repair_line;
use crate::cli::words::{counted, diff};
use crate::project;
use crate::source::{LineIndex, Position, Safety, Severity, ShowPath};

#[derive(Default)]
pub struct Report {
    /// The scripts, and the other files that have findings or fixes.
    pub files: Vec<FileReport>,
    pub script_count: usize,
    pub other_count: usize,
    pub songs: Vec<ModSongs>,
    /// The findings in the format `full`, and those that it leaves out.
    pub causes: Vec<(Severity, String)>,
    pub folded: Folded,
    /// Files that could not be read or written.
    pub failures: Vec<project::Error>,
}

#[derive(Default)]
pub struct FileReport {
    pub path: String,
    pub findings: Vec<Finding>,
    pub repairs: Vec<Repair>,
    pub diff: String,
}

pub struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    pub start: Position,
    pub end: Position,
    pub message: String,
    pub help: String,
    pub fix: Option<Safety>,
    pub breaks_song: bool,
    /// It is in a script that no song loads, or in a function that nothing calls.
    pub is_unused: bool,
    /// With its source lines, if the format is `full`.
    pub excerpt: String,
}

impl FileReport {
    /// `before` is the text to show a difference from.
    pub fn new(
        path: &Path,
        text: &str,
        result: Fixed,
        before: Option<&String>,
        arguments: &Arguments,
    ) -> Self {
        let path = path.shown();
        let wants_excerpts =
            arguments.format == Format::Full && !arguments.statistics && !arguments.diff;
        let excerpts = if wants_excerpts {
            excerpt::render(&path, text, &result.remaining)
        } else {
            Vec::new()
        };
        let mut excerpts = excerpts.into_iter();
        let diff = before
            .filter(|before| *before != text)
            .map(|before| diff([&path, &path], before, text))
            .unwrap_or_default();
        let lines = LineIndex::new(if result.remaining.is_empty() { "" } else { text });
        let findings = result.remaining.into_iter().map(|found| Finding {
            rule: found.rule,
            severity: found.severity,
            start: lines.position(found.span.start()),
            end: lines.position(found.span.end()),
            message: found.message,
            help: found.help,
            fix: found.fix.map(|fix| fix.safety),
            breaks_song: found.breaks_song,
            is_unused: false,
            excerpt: excerpts.next().unwrap_or_default(),
        });
        Self { path, findings: findings.collect(), repairs: result.repairs, diff }
    }
}

impl Report {
    pub fn add(&mut self, mut part: ModReport, arguments: &Arguments) {
        self.script_count += part.scripts.len();
        self.other_count += part.other_count;
        part.scripts.append(&mut part.others);
        part.scripts.sort_by(|a, b| a.path.cmp(&b.path));
        self.causes.extend(full::render(&part.scripts, arguments, &mut self.folded));
        self.files.extend(part.scripts);
        self.songs.extend(part.songs);
        self.failures.extend(part.failures);
    }

    pub fn findings(&self) -> impl Iterator<Item = (&str, &Finding)> {
        self.files
            .iter()
            .flat_map(|file| file.findings.iter().map(|finding| (&file.path[..], finding)))
    }

    pub fn repairs(&self) -> String {
        self.files
            .iter()
            .flat_map(|file| file.repairs.iter().map(|it| repair_line(&file.path, it)))
            .collect()
    }

    pub fn fixable(&self, safety: Safety) -> usize {
        self.findings().filter(|(_, finding)| finding.fix == Some(safety)).count()
    }

    /// What was checked and found, in one sentence.
    pub fn tally(&self, arguments: &Arguments) -> String {
        let of_level = |level: Severity| {
            self.findings().filter(|(_, finding)| finding.severity == level).count()
        };
        let levels = [Severity::Error, Severity::Warning, Severity::Note]
            .into_iter()
            .filter(|&level| of_level(level) > 0);
        let mut found: Vec<_> =
            levels.map(|level| counted(of_level(level), level.name())).collect();
        if !self.failures.is_empty() {
            found.push(format!("{} to read or write", counted(self.failures.len(), "failure")));
        }
        let found = if found.is_empty() { "no problems".into() } else { found.join(", ") };
        let repairs: usize = self.files.iter().map(|file| file.repairs.len()).sum();
        let files = match (self.script_count, self.other_count) {
            (0, others) | (others, 0) => counted(others, "file"),
            (scripts, others) => {
                format!("{} and {}", counted(scripts, "script"), counted(others, "other file"))
            }
        };
        let fixes = counted(repairs, "fix");
        match repairs {
            _ if self.script_count + self.other_count == 0 => {
                "Found no `.lua` or `.lscript` file to check.".into()
            }
            0 => format!("Checked {files}: {found}."),
            _ if arguments.diff => {
                format!("Checked {files}: `--fix` would make {fixes}, leaving {found}.")
            }
            _ => format!("Checked {files} and made {fixes}, leaving {found}."),
        }
    }

    pub fn summary(&self, arguments: &Arguments) -> String {
        let mut text = self.tally(arguments);
        for (safety, flags) in [(Safety::Safe, "--fix"), (Safety::Unsafe, "--fix --unsafe")] {
            match self.fixable(safety) {
                0 => {}
                fixable => {
                    text += &format!(
                        " `{flags}` can fix {fixable}{}.",
                        if safety == Safety::Unsafe && text.contains("can fix") {
                            " more"
                        } else {
                            ""
                        }
                    )
                }
            }
        }
        text + "\n" + &songs::summary(&self.songs)
    }
}
