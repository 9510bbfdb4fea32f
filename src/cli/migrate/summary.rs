//! The text of a migration: a line for each file, the totals, and what to do next.

use std::collections::BTreeMap;
use std::fmt::Write;

use anstyle::AnsiColor;

use super::{Arguments, Row, Table};
use crate::catalog::Dialect;
use crate::cli::words::{counted, line_list};
use crate::migrate::{Calls, FileOutcome, Status};
use crate::source::{ShowPath, clip, one_line};
use crate::verify::Verdict;

/// Of one file. JSON has them all.
const MAX_REASONS: usize = 3;
/// With its indent and its kind, a message then fits two lines of 100 characters.
const MAX_MESSAGE_LENGTH: usize = 150;

fn short(message: &str) -> String {
    clip(&one_line(&message.replace('\n', " ")), MAX_MESSAGE_LENGTH).into_owned()
}

fn path_of(file: &FileOutcome) -> String {
    one_line(&file.script.path.shown())
}

fn stays_lua(file: &FileOutcome) -> bool {
    file.output.as_ref().is_some_and(|output| output.script.dialect == Dialect::Lua)
}

fn details(file: &FileOutcome) -> Vec<String> {
    let reasons = file.reasons.iter().take(MAX_REASONS);
    let mut lines: Vec<_> = reasons
        .map(|it| format!("line {}: {}: {}", it.line, it.kind.name(), short(&it.message)))
        .collect();
    let more = file.reasons.len() - lines.len();
    lines.extend((more > 0).then(|| format!("and {}", counted(more, "more reason"))));
    let repairs = file.repairs.iter();
    lines.extend(
        repairs.map(|it| format!("line {}: repaired {}: {}", it.line, it.rule, short(&it.summary))),
    );
    if file.status == Status::Migrated && file.verdict == Verdict::Differs {
        lines.extend(file.difference.iter().map(|it| short(&it.to_string())));
    } else if file.verdict == Verdict::Unproven && !file.never_ran.is_empty() {
        lines.push(format!("never ran: {}", line_list(&file.never_ran)));
    }
    lines
}

fn file_text(file: &FileOutcome) -> String {
    let (word, colour) = match (file.status, file.verdict) {
        (Status::Migrated, Verdict::Same) => ("migrated", AnsiColor::Green),
        (Status::Migrated, _) => ("migrated", AnsiColor::Yellow),
        (Status::Kept, _) => ("kept", AnsiColor::Red),
        (Status::Unchanged, _) => ("unchanged", AnsiColor::BrightBlack),
    };
    let style = colour.on_default().bold();
    let mut text = format!("{style}{word:<9}{style:#} {}", path_of(file));
    if let Some(output) = &file.output {
        let Calls { total, exercised, .. } = file.calls;
        let place = if output.script.key == file.script.key { "in place" } else { "to .lscript" };
        let _ = write!(text, "  ({place}; {}", file.verdict.name());
        if exercised < total {
            let _ = write!(text, "; replayed {exercised} of {}", counted(total, "call"));
        }
        text.push(')');
    }
    details(file).iter().for_each(|detail| _ = write!(text, "\n            {detail}"));
    text + "\n"
}

/// ` (3 same, 1 unproven)`.
fn tally(words: impl Iterator<Item = &'static str>) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    words.for_each(|word| *counts.entry(word).or_default() += 1);
    let parts: Vec<_> = counts.iter().map(|(word, count)| format!("{count} {word}")).collect();
    if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) }
}

fn totals(files: &[&FileOutcome], table: &Table) -> String {
    let with = |status| files.iter().filter(move |file| file.status == status);
    let verdicts = tally(with(Status::Migrated).map(|file| file.verdict.name()));
    let (written, lua) =
        (with(Status::Migrated).count(), files.iter().filter(|it| stays_lua(it)).count());
    let mut text = format!("Migrated   {written}{verdicts}");
    if written > 0 {
        let _ = write!(text, ": {} as .lscript, {lua} as .lua", written - lua);
    }
    let reasons = with(Status::Kept).filter_map(|file| Some(file.reasons.first()?.kind.name()));
    let _ = write!(text, "\nKept       {}{}", with(Status::Kept).count(), tally(reasons));
    let _ = write!(text, "\nUnchanged  {}", with(Status::Unchanged).count());
    let repairs =
        files.iter().map(|file| file.repairs.len()).sum::<usize>() + table.port.repairs.len();
    let _ = writeln!(text, "\nRepairs    {repairs}");
    let Calls { total, left, exercised, .. } = files.iter().map(|file| file.calls).sum();
    let _ = writeln!(text, "Lowered    {} of {}", total - left, counted(total, "call"));
    if table.scenarios > 0 {
        let (calls, scenarios) = (counted(total, "call"), counted(table.scenarios, "scenario"));
        let _ = writeln!(text, "Replayed   {exercised} of {calls}, in {scenarios}");
    }
    text
}

/// Nothing if there are no lines.
fn section(heading: &str, lines: impl Iterator<Item = String>) -> String {
    let lines: String = lines.map(|line| format!("  {line}\n")).collect();
    if lines.is_empty() { lines } else { format!("\n{heading}\n{lines}") }
}

fn advice(files: &[&FileOutcome], arguments: &Arguments) -> String {
    let written = || files.iter().filter(|file| file.status == Status::Migrated);
    let has = |verdict| written().any(|file| file.verdict == verdict);
    let kinds = files.iter().flat_map(|file| &file.reasons).map(|reason| reason.kind.name());
    let explain = kinds.min_by_key(|kind| *kind == "never-loaded").map(|kind| {
        format!("A file that is kept or stays .lua works as it did before. To learn why: lscriptc explain {kind}\n")
    });
    let warnings = [
        (
            has(Verdict::Unproven),
            "An unproven file showed no difference, but too little of it was replayed: try it in the game.\n",
        ),
        (
            has(Verdict::Differs),
            "A file that differs was written, because of --force: try it in the game.\n",
        ),
    ];
    let warnings =
        warnings.into_iter().filter(|(applies, _)| *applies).map(|(_, it)| it.to_owned());
    let next = next_command(files, arguments, written().next().is_some());
    explain.into_iter().chain(warnings).chain([next]).collect()
}

fn next_command(files: &[&FileOutcome], arguments: &Arguments, has_output: bool) -> String {
    let moved = |path: &std::path::Path| {
        let file = files.iter().find(|it| it.script.path == path && arguments.is_in_place());
        file.and_then(|it| it.output.as_ref()).map_or(path, |it| &it.script.path).to_owned()
    };
    let paths = arguments.out.as_ref().map_or(&arguments.paths[..], std::slice::from_ref);
    let quoted = paths.iter().map(|it| format!("\"{}\"", one_line(&moved(it).shown())));
    let paths = quoted.collect::<Vec<_>>().join(" ");
    match () {
        () if has_output && arguments.diff => {
            "Nothing was written. Next: run this command again without --diff.\n".to_owned()
        }
        () if has_output && arguments.is_in_place() => format!(
            "Next: lscriptc check {paths}\nTo get the originals back: lscriptc migrate {paths} --undo\n"
        ),
        () if has_output => format!("Next: lscriptc check {paths}\n"),
        () => format!("Nothing was written. Next: lscriptc check {paths}\n"),
    }
}

pub(super) fn text(table: &Table, arguments: &Arguments) -> String {
    let files: Vec<_> = table.rows.iter().map(|row| &row.file).collect();
    let bugs = table.rows.iter().filter_map(|Row { file, destination, .. }| {
        let error = file.own_error.as_ref()?;
        let written = destination.as_ref().zip(error.line_after).filter(|_| !arguments.diff);
        let (path, line) = written.unwrap_or((&file.script.path, error.line));
        let message = short(&format!("{} (in {})", error.text, error.scenario));
        Some(format!("{}:{line}: {message}", one_line(&path.shown())))
    });
    let charts = table.unreadable_charts.iter().map(|it| one_line(&it.to_string()));
    format!(
        "{}\n{}{}{}\n{}",
        files.iter().map(|file| file_text(file)).collect::<String>(),
        totals(&files, table),
        section("These scripts have a bug of their own, which they had before:", bugs),
        section("These charts cannot be read, so their songs were not replayed:", charts),
        advice(&files, arguments),
    )
}
