//! What `migrate` prints: the summary, diffs, or JSON.

use serde_json::{Value, json};

use super::{Arguments, Row, Table, print, summary};
use crate::cli::{Format, note, words};
use crate::migrate::OLD_BUILDS;
use crate::source::{ShowPath, Source};

const LONE: &str =
    "A script outside any mod was taken for a song script whose tags no other script uses.\n";

pub(super) fn show(table: &Table, arguments: &Arguments) -> anyhow::Result<()> {
    note(&table.port.notes);
    match arguments.format {
        Format::Json => {
            let files: Vec<_> =
                table.rows.iter().map(|row| file_json(row, arguments.diff)).collect();
            let charts: Vec<_> = table.unreadable_charts.iter().map(ToString::to_string).collect();
            let report = json!({"version": 1, "files": files, "other_repairs": table.port.repairs, "unreadable_charts": charts, "late_after_pause": false});
            print(&crate::cli::json::json_text(&report))?;
        }
        Format::Text if arguments.diff => {
            print(&table.port.diffs)?;
            print(&table.rows.iter().filter_map(diff).collect::<String>())?;
            note(&summary::text(table, arguments));
        }
        Format::Text => print(&summary::text(table, arguments))?,
    }
    if table.rows.iter().any(|row| row.file.output.is_some()) {
        note(if table.has_lone_script { LONE } else { "" });
        note(OLD_BUILDS);
    }
    Ok(())
}

fn diff(Row { file, .. }: &Row) -> Option<String> {
    let output = file.output.as_ref()?;
    let [before, after] = [&file.bytes, &output.bytes].map(|bytes| Source::decode(bytes).text);
    let [old, new] = [&file.script, &output.script].map(|script| script.path.shown());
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
    let error = file.own_error.as_ref().map(|it| {
        json!({"line": it.line, "output_line": it.line_after, "message": it.text, "scenario": it.scenario})
    });
    let mut json = json!({
        "source": file.script.path.shown(),
        "output": destination.as_ref().map(|path| path.shown()),
        "backup": backup.as_ref().map(|path| path.shown()),
        "status": file.status,
        "target": file.output.as_ref().map(|output| output.script.dialect.extension()),
        "reasons": reasons.collect::<Value>(),
        "repairs": repairs.collect::<Value>(),
        "calls": file.calls,
        "verdict": file.verdict,
        "difference": file.difference,
        "never_ran": file.never_ran,
        "error": error,
    });
    if with_diff {
        json["diff"] = json!(diff(row));
    }
    json
}
