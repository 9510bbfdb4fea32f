//! The results of a check, ready to print.

use std::path::Path;

use super::formats::Format;
use super::{Arguments, excerpt};
use crate::check::{Fixed, Input, Repair};
use crate::cli::words::{counted, diff};
use crate::project;
use crate::source::{LineIndex, Position, Safety, Severity, one_line};

#[derive(Default)]
pub struct Report {
    pub files: Vec<FileReport>,
    /// Files that could not be read or written.
    pub failures: Vec<project::Error>,
}

pub struct FileReport {
    pub path: String,
    pub findings: Vec<Finding>,
    pub repairs: Vec<Repair>,
    /// The findings with their source lines, in the format `full`.
    pub excerpts: String,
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
}

/// With forward slashes on every platform.
pub fn shown_path(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

impl FileReport {
    /// `before` is the text to show a difference from.
    pub fn new(
        input: &Input,
        result: Fixed,
        before: Option<&String>,
        arguments: &Arguments,
    ) -> Self {
        let (path, text) = (shown_path(&input.script.path), &input.source.text);
        let wants_excerpts =
            arguments.format == Format::Full && !arguments.statistics && !arguments.diff;
        let excerpts = if wants_excerpts {
            excerpt::render(&path, text, &result.remaining)
        } else {
            String::new()
        };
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
        });
        Self { path, findings: findings.collect(), repairs: result.repairs, excerpts, diff }
    }
}

impl Report {
    pub fn findings(&self) -> impl Iterator<Item = (&str, &Finding)> {
        self.files
            .iter()
            .flat_map(|file| file.findings.iter().map(|finding| (&file.path[..], finding)))
    }

    pub fn repairs(&self) -> String {
        let lines = self.files.iter().flat_map(|file| {
            file.repairs.iter().map(|repair| {
                format!("{}:{}: fixed[{}]: {}", file.path, repair.line, repair.rule, repair.summary)
            })
        });
        lines.map(|line| one_line(&line) + "\n").collect()
    }

    pub fn summary(&self, arguments: &Arguments) -> String {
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
        let mut text = match (self.files.len(), repairs) {
            (0, _) => "Found no `.lua` or `.lscript` file to check.".into(),
            (files, 0) => format!("Checked {}: {found}.", counted(files, "file")),
            (files, _) if arguments.diff => format!(
                "Checked {}: `--fix` would make {}, leaving {found}.",
                counted(files, "file"),
                counted(repairs, "fix")
            ),
            (files, _) => format!(
                "Checked {} and made {}, leaving {found}.",
                counted(files, "file"),
                counted(repairs, "fix")
            ),
        };
        for (safety, flags) in [(Safety::Safe, "--fix"), (Safety::Unsafe, "--fix --unsafe")] {
            match self.findings().filter(|(_, finding)| finding.fix == Some(safety)).count() {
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
        text + "\n"
    }
}
