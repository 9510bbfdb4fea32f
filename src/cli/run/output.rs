//! A run's report, for people and as JSON.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use crate::cli::words::{clock, counted};
use crate::host::{End, Message, MessageKind, Report};
use crate::source::printable;

const DIM: Style = Style::new().dimmed();

fn line(message: &Message) -> String {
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
    let repeats = if message.count > 1 {
        format!(" {DIM}({} times){DIM:#}", message.count)
    } else {
        String::new()
    };
    // Later lines are indented, so that a script's text cannot pass for a line of ours.
    let text = printable(&message.text).replace('\n', "\n          ");
    format!(
        "{DIM}{:>8}  {}{DIM:#}{label}{text}{repeats}\n",
        clock(message.song_time),
        printable(&place)
    )
}

pub(super) fn text(report: &Report) -> String {
    report.messages.iter().map(line).chain([summary(report)]).collect()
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
