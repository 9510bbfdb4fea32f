//! The results of `test`, for programs.

use std::fmt::Write;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::Results;
use super::text::{describe, label, moment};
use crate::cli::annotation::annotation;
use crate::playtest::{ChartResult, Mode, Problem, Status};
use crate::source::printable;

/// How many charts an annotation names.
const MOST_NAMES: usize = 6;

pub fn json(results: &Results) -> anyhow::Result<String> {
    let mode = |mode: &Mode| json!({ "story": mode.story, "practice": mode.practice });
    let problem = |problem: &Problem| {
        json!({
            "kind": problem.status.name(),
            "path": problem.location.script,
            "line": problem.location.line,
            "song_time": problem.song_time,
            "message": problem.text,
            "explanation": problem.explanation,
            "mode": mode(&problem.mode),
        })
    };
    let songs = results.charts.iter().map(|chart| {
        json!({
            "mod": chart.mod_folder,
            "song": chart.song,
            "difficulty": chart.difficulty,
            "chart": chart.song.as_ref().map(|_| &chart.chart),
            "listed": chart.is_listed,
            "status": chart.status().name(),
            "failed": results.fails(chart.status()),
            "modes": chart.modes.iter().map(mode).collect::<Value>(),
            "seconds": chart.seconds,
            "tests": chart.tests,
            "problems": chart.problems.iter().map(problem).collect::<Value>(),
        })
    });
    crate::cli::versioned_json(&json!({ "songs": songs.collect::<Value>() }))
}

/// A problem that several charts share is annotated once.
pub fn annotations(results: &Results) -> String {
    let mut shared = IndexMap::<_, (&Problem, Vec<String>)>::new();
    for chart in &results.charts {
        for problem in chart.problems.iter().filter(|it| it.status != Status::Skipped) {
            let file = problem.location.script.as_ref().unwrap_or(&chart.chart);
            let key = (file, problem.location.line, &problem.text);
            shared.entry(key).or_insert((problem, Vec::new())).1.push(chart.name());
        }
    }
    let lines = shared.into_iter().map(|((file, line, text), (problem, mut names))| {
        if names.len() > MOST_NAMES {
            let more = format!("and {} more", names.len() - MOST_NAMES);
            names.splice(MOST_NAMES.., [more]);
        }
        let level = if results.fails(problem.status) { "error" } else { "warning" };
        let line = line.map(|line| format!(",line={line}")).unwrap_or_default();
        let properties = format!("{line},title=lscriptc test {}", problem.status.name());
        let text = format!("{text}\nin {} {}", names.join(", "), moment(problem));
        annotation(level, file, &properties, text.trim_end()) + "\n"
    });
    lines.collect()
}

/// XML cannot hold control characters, nor U+FFFE and U+FFFF, even as references.
fn xml(text: &str) -> String {
    quick_xml::escape::escape(printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).into()
}

pub fn junit(results: &Results) -> String {
    let counts = |charts: &[ChartResult]| {
        let failures = charts.iter().filter(|chart| results.fails(chart.status())).count();
        let skipped = charts.iter().filter(|chart| chart.status() == Status::Skipped).count();
        format!(r#"tests="{}" failures="{failures}" errors="0" skipped="{skipped}""#, charts.len())
    };
    let mut text = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    let _ = writeln!(text, r#"<testsuites name="lscriptc test" {}>"#, counts(&results.charts));
    for charts in results.by_mod() {
        let name = xml(&charts[0].mod_folder);
        let _ = writeln!(text, r#"  <testsuite name="{name}" {}>"#, counts(charts));
        text.extend(charts.iter().map(|chart| test_case(results, chart)));
        text += "  </testsuite>\n";
    }
    text + "</testsuites>\n"
}

fn test_case(results: &Results, chart: &ChartResult) -> String {
    let first = xml(&chart.first_problem().map(describe).unwrap_or_default());
    let line = |problem: &Problem| format!("{}: {}\n", label(problem.status), describe(problem));
    let all = xml(&chart.problems.iter().map(line).collect::<String>());
    let body = match chart.status() {
        Status::Passed => String::new(),
        Status::Skipped => format!(r#"<skipped message="{first}"/>"#),
        status if results.fails(status) => {
            format!(r#"<failure type="{}" message="{first}">{all}</failure>"#, status.name())
        }
        _ => format!("<system-out>{all}</system-out>"),
    };
    let [name, class, file] = [&chart.name(), &chart.mod_folder, &chart.chart].map(|it| xml(it));
    format!(
        "    <testcase name=\"{name}\" classname=\"{class}\" file=\"{file}\">{body}</testcase>\n"
    )
}
