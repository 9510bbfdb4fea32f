//! A run's report, for people and as JSON.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::{fold, scene};
use crate::cli::words::counted;
use crate::host::{Change, End, Message, MessageKind, Report, Time};
use crate::render::listing::Listing;
use crate::source::{one_line, printable};

pub(super) const DIM: Style = Style::new().dimmed();

/// To four decimals, unless that would make it 0.
pub(super) fn rounded(number: f64) -> f64 {
    Some((number * 1e4).round() / 1e4).filter(|it| *it != 0.0 && it.is_finite()).unwrap_or(number)
}

fn short_value(text: &str) -> String {
    let fraction = text.parse().ok().filter(|number| rounded(*number) != *number);
    fraction.map_or(text.to_owned(), |number: f64| rounded(number).to_string())
}

/// `lamp.x = 1 ... 9`, with the lowest and highest value if they are not at the ends.
fn changes(changes: &[&Change]) -> String {
    let (first, last) = (changes[0], changes[changes.len() - 1]);
    let mut text = format!("{} = {}", first.expression, short_value(&first.value));
    if changes.len() > 1 {
        let _ = write!(text, " ... {}", short_value(&last.value));
    }
    let numbers: Vec<f64> =
        changes.iter().filter_map(|it| it.value.parse().ok()).map(rounded).collect();
    let [low, high] = [f64::min, f64::max].map(|pick| numbers.iter().copied().reduce(pick));
    let ends = [numbers.first().copied(), numbers.last().copied()];
    if let (Some(low), Some(high)) = (low, high)
        && [low, high].iter().any(|it| it.is_finite() && !ends.contains(&Some(*it)))
    {
        let _ = write!(text, ", between {low} and {high}");
    }
    text
}

fn writers(change: &Change) -> String {
    // Nobody wrote the value of a thing that does not exist yet.
    if change.value == "null" && change.writer.is_engine() && change.overwritten.is_none() {
        return String::new();
    }
    let lost = change.overwritten.as_ref().map_or(String::new(), |lost| {
        format!(", over the {} from {}", short_value(&lost.value), lost.writer)
    });
    format!("  {}", one_line(&format!("by {}{lost}", change.writer)))
}

fn line(fold: &[&Message]) -> String {
    let message = fold[0];
    let place = match message.location.script {
        Some(_) => format!("{}: ", message.location),
        None => String::new(),
    };
    let label = |colour: AnsiColor, word| {
        format!("{style}{word}:{style:#} ", style = colour.on_default().bold())
    };
    let label = match message.kind {
        MessageKind::Print => String::new(),
        MessageKind::Error => label(AnsiColor::Red, "error"),
        MessageKind::Warning => label(AnsiColor::Yellow, "warning"),
    };
    let watched: Vec<_> = fold.iter().filter_map(|it| it.change.as_deref()).collect();
    let (text, noun, writers) = match watched.first() {
        Some(first) => (changes(&watched), "changes", writers(first)),
        None => (message.text.clone(), "times", String::new()),
    };
    // The position starts anew after the song's end.
    let until = fold.iter().map(|it| it.song_time).fold(f64::MIN, f64::max);
    let repeats = match fold.iter().map(|it| it.count).sum::<u64>() {
        1 => String::new(),
        count if until == message.song_time => format!(" {DIM}({count} {noun}){DIM:#}"),
        count => format!(" {DIM}({count} {noun}, until {}){DIM:#}", Time::Song(until)),
    };
    // Later lines are indented, so that a script's text cannot pass for a line of ours.
    let text = printable(&text).replace('\n', "\n          ");
    format!(
        "{DIM}{:>8}  {}{DIM:#}{label}{text}{repeats}{writers}\n",
        Time::Song(message.song_time),
        printable(&place)
    )
}

pub(super) fn text(report: &Report, scenes: &[Listing], folder: &str) -> String {
    let messages = fold::fold(report).into_iter().map(|fold| line(&fold));
    messages
        .chain(scenes.iter().map(|it| scene::text(it, folder)))
        .chain([summary(report)])
        .collect()
}

/// A hint for each expression that never had a value.
pub(super) fn unknown_paths(report: &Report, expressions: &[String]) -> String {
    let had_value = |expression: &str| {
        let mut changes = report.messages.iter().filter_map(|it| it.change.as_deref());
        changes.any(|it| it.expression == expression && it.value != "null")
    };
    let hint = |expression: &String| {
        let expression = one_line(expression);
        format!(
            "--print {expression} was null all along: check its spelling, or see the names with --scene\n"
        )
    };
    expressions.iter().filter(|it| !had_value(it)).map(hint).collect()
}

/// How the run ended, and what it did not simulate.
pub(super) fn summary(report: &Report) -> String {
    let mut text = String::new();
    let end = match report.end {
        End::Finished => "Played to the end",
        End::TimeLimit => "Stopped at the time limit",
        End::GameOver => "Game over",
        End::Blocked => "Blocked",
        End::StateSwitch => "Left for another state",
        End::Crash => "The game crashed",
    };
    let cause = if report.cause.is_empty() {
        String::new()
    } else {
        format!(": {}", printable(&report.cause))
    };
    let [errors, warnings] = [(MessageKind::Error, "error"), (MessageKind::Warning, "warning")]
        .map(|(kind, noun)| counted(report.count(kind), noun));
    let frames = counted(report.frames as usize, "frame");
    let _ =
        writeln!(text, "{end}{cause}. {:.1} s, {frames}, {errors}, {warnings}.", report.seconds);
    for (affects_flow, heading) in [
        (true, "Not simulated, so the scripts may have taken another path"),
        (false, "Not simulated"),
    ] {
        let names = report.not_simulated.iter().filter(|entry| entry.affects_flow == affects_flow);
        let names: Vec<_> =
            names.map(|entry| format!("{} ({})", printable(&entry.name), entry.count)).collect();
        if !names.is_empty() {
            let _ = writeln!(text, "{heading}: {}", names.join(", "));
        }
    }
    text
}
