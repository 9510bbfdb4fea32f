//! What `migrate` prints: a line for each file, the closing table, diffs, or JSON.

use std::fmt::Write;

use anstyle::AnsiColor;
use serde_json::{Value, json};

use super::{Arguments, Row, Table, print};
use crate::cli::words::{self, counted, line_list, share};
use crate::cli::{Format, note};
use crate::migrate::{Calls, FileOutcome, OLD_BUILDS, Status};
use crate::source::{Source, one_line};
use crate::verify::Verdict;

const LONE: &str =
    "A script outside any mod was taken for a song script whose tags no other script uses.\n";

pub(super) fn show(table: &Table, arguments: &Arguments) -> anyhow::Result<()> {
    match arguments.format {
        Format::Json => {
            let files: Vec<_> =
                table.rows.iter().map(|row| file_json(row, arguments.diff)).collect();
            print(&format!(
                "{:#}\n",
                json!({"version": 1, "files": files, "late_after_pause": table.is_late_after_pause})
            ))?;
        }
        Format::Text if arguments.diff => {
            print(&table.rows.iter().filter_map(diff).collect::<String>())?;
            note(&(text(table) + "Nothing was written.\n"));
        }
        Format::Text => print(&text(table))?,
    }
    if table.rows.iter().any(|row| row.file.status == Status::Migrated) {
        let notes = [
            (table.has_lone_script, LONE),
            (table.is_late_after_pause, words::LATE),
            (true, OLD_BUILDS),
        ];
        notes.into_iter().filter(|(applies, _)| *applies).for_each(|(_, text)| note(text));
    }
    Ok(())
}

fn diff(Row { file, .. }: &Row) -> Option<String> {
    let output = file.output.as_ref()?;
    let [before, after] = [&file.bytes, &output.bytes].map(|bytes| Source::decode(bytes).text);
    let [old, new] = [&file.script, &output.script].map(|script| script.path.display().to_string());
    Some(words::diff([&old, &new], &before, &after))
}

fn file_json(row @ Row { file, destination, backup }: &Row, with_diff: bool) -> Value {
    let reasons = file
        .reasons
        .iter()
        .map(|it| json!({"line": it.line, "kind": it.kind.name(), "message": it.message}));
    let repairs = file
        .repairs
        .iter()
        .map(|it| json!({"line": it.line, "rule": it.rule, "summary": it.summary}));
    let mut json = json!({
        "source": file.script.path.display().to_string(),
        "output": destination.as_ref().map(|path| path.display().to_string()),
        "backup": backup.as_ref().map(|path| path.display().to_string()),
        "status": file.status,
        "reasons": reasons.collect::<Value>(),
        "repairs": repairs.collect::<Value>(),
        "calls": file.calls,
        "verdict": file.verdict,
        "difference": file.difference,
        "never_ran": file.never_ran,
    });
    if with_diff {
        json["diff"] = json!(diff(row));
    }
    json
}

fn details(file: &FileOutcome) -> Vec<String> {
    let reasons =
        file.reasons.iter().map(|reason| format!("line {}: {}", reason.line, reason.message));
    let repairs = file
        .repairs
        .iter()
        .map(|it| format!("line {}: repaired {}: {}", it.line, it.rule, it.summary));
    let mut lines: Vec<_> = reasons.chain(repairs).collect();
    lines.extend(
        file.difference.iter().filter(|_| file.status == Status::Migrated).map(ToString::to_string),
    );
    if file.verdict == Verdict::Unproven && !file.never_ran.is_empty() {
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
    let (style, path) = (colour.on_default().bold(), file.script.path.display().to_string());
    let mut text = format!("{style}{word:<9}{style:#} {}", one_line(&path));
    if file.status == Status::Migrated {
        let Calls { total, exercised, .. } = file.calls;
        let _ = write!(
            text,
            "  ({}; {exercised} of {} ran)",
            file.verdict.name(),
            counted(total, "call")
        );
    }
    for detail in details(file) {
        let _ = write!(text, "\n            {}", one_line(&detail.replace('\n', " ")));
    }
    text + "\n"
}

fn text(table: &Table) -> String {
    let files = || table.rows.iter().map(|row| &row.file);
    let with = |status| files().filter(move |file| file.status == status);
    let mut text: String = files().map(file_text).collect();
    let verdicts = tally(with(Status::Migrated).map(|file| file.verdict.name()));
    let reasons =
        tally(with(Status::Kept).filter_map(|file| Some(file.reasons.first()?.kind.name())));
    let calls: Calls = files().map(|file| file.calls).sum();
    let _ = write!(
        text,
        "\nMigrated   {}{verdicts}\nKept       {}{reasons}\nUnchanged  {}\nRepairs    {}\nDirect     {} calls\nExercised  {} calls, in {}\n",
        with(Status::Migrated).count(),
        with(Status::Kept).count(),
        with(Status::Unchanged).count(),
        files().map(|file| file.repairs.len()).sum::<usize>(),
        share(calls.direct, calls.total),
        share(calls.exercised, calls.total),
        counted(table.scenarios, "scenario"),
    );
    text
}

/// ` (3 same, 1 unproven)`.
fn tally(words: impl Iterator<Item = &'static str>) -> String {
    let mut counts = std::collections::BTreeMap::<_, usize>::new();
    words.for_each(|word| *counts.entry(word).or_default() += 1);
    let parts: Vec<_> = counts.iter().map(|(word, count)| format!("{count} {word}")).collect();
    if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) }
}
