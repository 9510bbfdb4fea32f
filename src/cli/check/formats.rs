//! The output formats of `check`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::report::{Finding, Report};
use super::songs::ModSongs;
use crate::check::{RULES, Rule};
use crate::cli::annotation::annotation;
use crate::cli::json::json_text;
use crate::source::{Safety, Severity, clip, one_line, uri};

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Each cause once, with its source line and help
    #[default]
    Full,
    /// One line for each finding
    Concise,
    Json,
    /// Annotations for GitHub Actions
    Github,
    Sarif,
}

pub fn render(report: &Report, format: Format, statistics: bool) -> String {
    let lines = |line: fn(&str, &Finding) -> String| {
        report.findings().map(|(path, finding)| line(path, finding) + "\n").collect()
    };
    match format {
        Format::Json => json_text(&json_report(report, statistics)),
        Format::Sarif => json_text(&sarif(report)),
        _ if statistics => counts(report)
            .iter()
            .map(|(rule, all, fixable)| {
                format!(
                    "{all:6}  {rule}{}\n",
                    if *fixable > 0 { format!(" ({fixable} fixable)") } else { String::new() }
                )
            })
            .collect(),
        Format::Full => {
            let songs: Vec<_> = report.songs.iter().map(ModSongs::text).collect();
            let causes: String = report.causes.iter().map(|(_, text)| text.as_str()).collect();
            causes + &report.folded.text() + &songs.join("\n")
        }
        Format::Concise => lines(concise),
        Format::Github => lines(github),
    }
}

/// Each rule with its number of findings and of safe fixes, the most frequent first.
fn counts(report: &Report) -> Vec<(&'static str, usize, usize)> {
    let mut by_rule = BTreeMap::<_, (usize, usize)>::new();
    for (_, finding) in report.findings() {
        let (all, fixable) = by_rule.entry(finding.rule).or_default();
        *all += 1;
        *fixable += usize::from(finding.fix == Some(Safety::Safe));
    }
    let mut counts: Vec<_> =
        by_rule.into_iter().map(|(rule, (all, fixable))| (rule, all, fixable)).collect();
    counts.sort_by_key(|&(_, all, _)| std::cmp::Reverse(all));
    counts
}

fn concise(path: &str, finding: &Finding) -> String {
    let Finding { start, rule, message, .. } = finding;
    one_line(&format!(
        "{path}:{}:{}: {}[{rule}]: {message}",
        start.line,
        start.column,
        finding.severity.name()
    ))
}

fn github(path: &str, finding: &Finding) -> String {
    let level = if finding.severity == Severity::Note { "notice" } else { finding.severity.name() };
    let Finding { start, end, rule, .. } = finding;
    // GitHub takes columns only within one line.
    let columns = if start.line == end.line {
        format!(",col={},endColumn={}", start.column, end.column)
    } else {
        String::new()
    };
    let place = format!(",line={},endLine={}{columns},title=lscriptc {rule}", start.line, end.line);
    annotation(level, path, &place, &format!("{}\nhelp: {}", finding.message, finding.help))
}

fn json_report(report: &Report, statistics: bool) -> Value {
    let diagnostic = |(path, finding): (&str, &Finding)| {
        json!({
            "rule": finding.rule,
            "severity": finding.severity.name(),
            "path": path,
            "line": finding.start.line,
            "column": finding.start.column,
            "end_line": finding.end.line,
            "end_column": finding.end.column,
            "message": finding.message,
            "help": finding.help,
            "fixable": finding.fix.is_some(),
            "fix_safety": finding.fix.map(|safety| if safety == Safety::Safe { "safe" } else { "unsafe" }),
            "breaks_song": finding.breaks_song,
        })
    };
    let mut value =
        json!({ "version": 1, "files": report.script_count, "other_files": report.other_count });
    value["diagnostics"] = report.findings().map(diagnostic).collect();
    value["songs"] = report.songs.iter().flat_map(ModSongs::json).collect();
    if statistics {
        value["statistics"] = counts(report)
            .into_iter()
            .map(|(rule, count, _)| json!({ "rule": rule, "count": count }))
            .collect();
    }
    value
}

/// SARIF reads `{0}` in a message as a placeholder, and `[a](b)` as a link.
fn sarif_text(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}").replace("](", "] (")
}

/// The prose before a rule's first example or table. GitHub takes 1,024 characters at most.
fn full_description(rule: &Rule) -> String {
    let page = rule.documentation();
    let prose = page
        .split("\n\n")
        .take_while(|part| !part.starts_with(['|', '-']) && !part.starts_with("```"));
    let words: Vec<_> = prose.flat_map(str::split_whitespace).collect();
    sarif_text(&clip(&words.join(" "), 900))
}

fn sarif(report: &Report) -> Value {
    let rules = RULES.iter().map(|rule| {
        let help = sarif_text(&rule.documentation());
        json!({
            "id": rule.name,
            "shortDescription": { "text": sarif_text(&rule.summary()) },
            "fullDescription": { "text": full_description(rule) },
            "help": { "text": help, "markdown": help },
            "defaultConfiguration": { "level": rule.levels[0].name() },
        })
    });
    let results = report.findings().map(|(path, finding)| {
        let Finding { start, end, .. } = finding;
        let region = json!({ "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column });
        json!({
            "ruleId": finding.rule,
            "level": finding.severity.name(),
            "message": { "text": sarif_text(&format!("{}\nhelp: {}", finding.message, finding.help)) },
            "locations": [{ "physicalLocation": { "artifactLocation": { "uri": uri::from_path(path.as_ref()) }, "region": region } }],
        })
    });
    let driver = json!({ "name": "lscriptc", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Value>() });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": results.collect::<Value>() }],
    })
}
