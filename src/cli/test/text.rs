//! The results of `test`, for people.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use rustc_hash::FxHashSet;

use super::Results;
use crate::cli::words::counted;
use crate::host::Time;
use crate::playtest::{ChartResult, Problem, Status};
use crate::source::{clip, one_line};

/// A longer name pushes only its own row to the right.
const WIDEST_NAME: usize = 36;
const LONGEST_TEXT: usize = 300;

pub fn label(status: Status) -> String {
    status.name().replace('-', " ")
}

/// `at 1:02.50 in Story Mode`, as far as it is known.
pub fn moment(problem: &Problem) -> String {
    // A death's own text has its time.
    let time = problem.song_time.filter(|_| problem.status != Status::GameOver);
    let parts = [
        time.map(|seconds| format!("at {}", Time::Song(seconds))),
        problem.mode.story.then(|| "in Story Mode".into()),
        problem.mode.practice.then(|| "with practice mode on".into()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// `file:line: text (at 1:02.50)`.
pub fn describe(problem: &Problem) -> String {
    let place = problem.location.script.as_ref().map(|_| format!("{}: ", problem.location));
    let mut text = clip(problem.text.lines().next().unwrap_or_default(), LONGEST_TEXT).into_owned();
    text.extend(problem.explanation.iter().map(|it| format!("; {}", clip(it, LONGEST_TEXT))));
    let moment = Some(moment(problem)).filter(|it| !it.is_empty()).map(|it| format!(" ({it})"));
    format!("{}{text}{}", place.unwrap_or_default(), moment.unwrap_or_default())
}

pub fn rows(results: &Results) -> String {
    let mut text = String::new();
    for charts in results.by_mod() {
        let _ = writeln!(text, "Songs of {}", one_line(&charts[0].mod_folder));
        let width = charts.iter().map(|chart| chart.name().chars().count()).max().unwrap_or(0);
        for chart in charts {
            text += &row(results, chart, width.min(WIDEST_NAME));
            if let Some(problem) = hidden_own_error(chart, charts) {
                let line = format!("only on {}: {}", chart.difficulty, describe(problem));
                let _ = writeln!(text, "{:18}{}", "", one_line(&line));
            }
        }
    }
    text
}

/// The first error that no other difficulty of the song has, if the row shows one that they share.
fn hidden_own_error<'a>(chart: &'a ChartResult, all: &[ChartResult]) -> Option<&'a Problem> {
    let is_sibling = |other: &&ChartResult| {
        other.song == chart.song && other.difficulty != chart.difficulty && other.seconds > 0.0
    };
    let shared: FxHashSet<_> =
        all.iter().filter(is_sibling).flat_map(|it| &it.problems).map(|it| &it.location).collect();
    let is_own = |it: &&Problem| it.status == Status::Error && !shared.contains(&it.location);
    chart
        .problems
        .iter()
        .find(is_own)
        .filter(|_| chart.first_problem().is_some_and(|first| shared.contains(&first.location)))
}

fn row(results: &Results, chart: &ChartResult, width: usize) -> String {
    let status = chart.status();
    let style = match status {
        _ if results.fails(status) => AnsiColor::Red.on_default().bold(),
        Status::Passed => AnsiColor::Green.on_default().bold(),
        Status::Skipped => Style::new().dimmed(),
        _ => AnsiColor::Yellow.on_default().bold(),
    };
    let mut problem = chart.first_problem().map(describe).unwrap_or_default();
    if chart.problems.len() > 1 {
        let _ = write!(problem, ", and {} more", chart.problems.len() - 1);
    }
    let rest = one_line(&format!("{:width$}  {problem}", chart.name()));
    format!("  {style}{:<13}{style:#} {}\n", label(status), rest.trim_end())
}

pub fn summary(results: &Results) -> String {
    let count = |is: &dyn Fn(Status) -> bool| {
        results.charts.iter().filter(|chart| is(chart.status())).count()
    };
    let (failed, skipped) = (count(&|it| results.fails(it)), count(&|it| it == Status::Skipped));
    let warned = count(&|it| it.is_warning() && !results.fails(it));
    let mut text = format!("{} passed", results.charts.len() - failed - skipped);
    if warned > 0 {
        let _ = write!(text, " ({warned} with warnings)");
    }
    for (number, word) in [(failed, "failed"), (skipped, "skipped")] {
        text.extend((number > 0).then(|| format!(", {number} {word}")));
    }
    let tests: FxHashSet<_> = results.charts.iter().flat_map(|it| &it.tests).collect();
    let tests = match tests.len() {
        0 => String::new(),
        number => format!(" with {}", counted(number, "test script")),
    };
    format!("Tested {}{tests}: {text}.\n", counted(results.charts.len(), "chart"))
}
