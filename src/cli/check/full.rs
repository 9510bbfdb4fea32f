//! The format `full`: each cause once, with what breaks a song first.

use std::fmt::Write;

use indexmap::IndexMap;

use super::Arguments;
use super::report::{FileReport, Finding};
use crate::cli::words::counted;
use crate::source::{Severity, one_line};

/// How many other files, and how many lines of each, are named for one cause.
const MOST_PLACES: usize = 8;
/// Rules whose findings cannot be understood without their own source lines.
const NEVER_GROUPED: [&str; 2] = ["syntax-error", "haxe-syntax"];

/// The findings that are only counted.
#[derive(Default)]
pub struct Folded {
    notes: usize,
    in_unused_code: usize,
}

impl Folded {
    pub fn count(&self) -> usize {
        self.notes + self.in_unused_code
    }

    pub fn text(&self) -> String {
        let parts = [
            (self.notes, counted(self.notes, "note")),
            (
                self.in_unused_code,
                counted(self.in_unused_code, "finding") + " in code that nothing uses",
            ),
        ];
        let parts: Vec<_> = parts.into_iter().filter(|it| it.0 > 0).map(|it| it.1).collect();
        match parts.is_empty() {
            true => String::new(),
            false => format!("Not shown: {}. `--all` shows them.\n", parts.join(", and ")),
        }
    }
}

type Place<'r> = (&'r str, &'r Finding);

/// The findings of one mod. Those that are left out are added to `folded`.
pub fn render(
    files: &[FileReport],
    arguments: &Arguments,
    folded: &mut Folded,
) -> Vec<(Severity, String)> {
    let mut causes = IndexMap::<_, Vec<Place>>::new();
    let all = files.iter().flat_map(|file| file.findings.iter().map(move |it| (file, it)));
    for (number, (file, finding)) in all.enumerate() {
        let is_asked_for = arguments.all || !arguments.select.is_empty();
        if !is_asked_for && finding.severity == Severity::Note {
            folded.notes += 1;
        } else if !is_asked_for && finding.is_unused && finding.rule != "never-loaded" {
            folded.in_unused_code += 1;
        } else {
            // A message is a cause and then its effect, which may differ from place to place.
            let cause = match finding.rule {
                // Tags that one script lacks were left behind together, when it was copied.
                "unknown-tag" => Some(file.path.as_str()),
                _ => finding.message.split(", so ").next(),
            };
            let alone = (arguments.all || NEVER_GROUPED.contains(&finding.rule)).then_some(number);
            let key = (finding.rule, finding.severity.name(), cause, &finding.help, alone);
            causes.entry(key).or_default().push((file.path.as_str(), finding));
        }
    }
    let mut causes: Vec<_> = causes.into_values().collect();
    causes.iter_mut().for_each(|places| places.sort_by_key(|(_, it)| !it.breaks_song));
    causes.sort_by_key(|places| !places[0].1.breaks_song);
    causes.iter().map(|it| (it[0].1.severity, with_other_places(it[0].1, &it[1..]))).collect()
}

fn with_other_places(first: &Finding, others: &[Place]) -> String {
    if others.is_empty() {
        return first.excerpt.clone();
    }
    let mut by_file = IndexMap::<&str, Vec<String>>::new();
    for &(path, finding) in others {
        by_file.entry(path).or_default().push(finding.start.line.to_string());
    }
    let mut text = first.excerpt.trim_end().to_owned();
    let _ = writeln!(text, "\n  The same in {}:", counted(others.len(), "other place"));
    for (path, lines) in by_file.iter().take(MOST_PLACES) {
        let more = if lines.len() > MOST_PLACES { ", ..." } else { "" };
        let lines = lines[..lines.len().min(MOST_PLACES)].join(", ");
        let _ = writeln!(text, "    {}:{lines}{more}", one_line(path));
    }
    if by_file.len() > MOST_PLACES {
        let more = counted(by_file.len() - MOST_PLACES, "more file");
        let _ = writeln!(text, "    and {more}, which `--all` shows");
    }
    text + "\n"
}
