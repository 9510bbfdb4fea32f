//! One HTML page about a run.

mod plot;
mod recording;

use std::fmt::{self, Write};

use super::html::{self, escape};
use crate::host::{Fired, Message, MessageKind, Report};
use crate::source::clip;
use plot::Axis;
pub use recording::Recording;

/// The limit is for each kind of row, so that many prints cannot push an error off the page.
const MAX_ROWS: usize = 1_000;
const HEALTH_RANGE: (f64, f64) = (0.0, 2.0);
/// The kinds of row. Each has a lane in the timeline and a class in the style sheet.
const KINDS: [&str; 4] = ["error", "warning", "event", "print"];

pub struct Page<'a> {
    pub title: &'a str,
    /// How the run ended and what it left out, a paragraph each.
    pub remarks: Vec<String>,
    pub report: &'a Report,
    pub recording: &'a Recording,
}

/// A message or an event.
struct Row {
    kind: &'static str,
    time: f64,
    song_time: f64,
    place: String,
    text: String,
}

impl Row {
    fn of_message(message: &Message) -> Self {
        let kind = match message.kind {
            MessageKind::Error => "error",
            MessageKind::Warning => "warning",
            MessageKind::Print => "print",
        };
        let repeats =
            if message.count > 1 { format!(" ({} times)", message.count) } else { String::new() };
        let (place, text) = (message.location.to_string(), format!("{}{repeats}", message.text));
        Self { kind, time: message.time, song_time: message.song_time, place, text }
    }

    fn of_event(event: &Fired) -> Self {
        let [name, first, second] = &event.name_and_values;
        let text = format!("{name} ('{first}', '{second}')");
        Self {
            kind: "event",
            time: event.time,
            song_time: event.song_time,
            place: String::new(),
            text,
        }
    }
}

impl Page<'_> {
    pub fn to_html(&self) -> anyhow::Result<String> {
        let mut page = html::start(self.title, include_str!("style.css"));
        self.remarks.iter().try_for_each(|remark| writeln!(page, "<p>{}</p>", escape(remark)))?;
        let (rows, counts) = self.rows();
        self.write_frames(&mut page)?;
        self.write_timeline(&mut page, &rows)?;
        write_table(&mut page, &rows, counts)?;
        Ok(page + "</html>\n")
    }

    /// Whether the message is a change of a `--print` value that a plot already shows.
    fn is_plotted(&self, message: &Message) -> bool {
        let value_of = |name: &str| message.text.strip_prefix(name)?.strip_prefix(" = ");
        let mut values = self.recording.watched.iter().filter_map(|series| value_of(&series.name));
        message.location.script.is_none() && values.any(|text| recording::number_in(text).is_some())
    }

    /// The first rows of each kind in the order of time, and how many there are of each.
    fn rows(&self) -> (Vec<Row>, [usize; KINDS.len()]) {
        let messages = self.report.messages.iter().filter(|message| !self.is_plotted(message));
        let all =
            self.recording.events.iter().map(Row::of_event).chain(messages.map(Row::of_message));
        let (mut rows, mut counts) = (Vec::new(), [0; KINDS.len()]);
        for row in all {
            let count = &mut counts[KINDS.iter().position(|kind| *kind == row.kind).unwrap_or(0)];
            *count += 1;
            rows.extend(Some(row).filter(|_| *count <= MAX_ROWS));
        }
        rows.sort_by(|a, b| a.time.total_cmp(&b.time));
        (rows, counts)
    }

    fn write_frames(&self, page: &mut String) -> anyhow::Result<()> {
        writeln!(page, "<h2>Frames</h2>\n<div class=\"frames\">")?;
        for (index, (time, frame)) in self.recording.frames.iter().enumerate() {
            let image = html::image(frame, &format!("The screen at {time:.2} s"))?;
            write!(page, "<figure id=\"frame{index}\" tabindex=\"0\">{image}")?;
            writeln!(page, "<figcaption>{time:.2} s</figcaption></figure>")?;
        }
        Ok(writeln!(page, "</div>")?)
    }

    fn write_timeline(&self, page: &mut String, rows: &[Row]) -> fmt::Result {
        const MOST_LETTERS_IN_TIP: usize = 120;
        let axis = Axis { seconds: self.report.seconds };
        let mark = |time: f64, target: String, tip: &str| {
            let (left, tip) = (axis.percent(time), escape(&clip(tip, MOST_LETTERS_IN_TIP)));
            format!(
                "<a href=\"#{target}\" style=\"left:{left:.2}%\" title=\"{time:.2} s: {tip}\"></a>"
            )
        };
        let lane = |kind: &str, marks: String| {
            format!("<div class=\"name\">{kind}s</div><div class=\"lane {kind}\">{marks}</div>\n")
        };
        writeln!(page, "<h2>Timeline</h2>\n<div class=\"timeline\">")?;
        axis.write_scale(page)?;
        let frames = self.recording.frames.iter().enumerate();
        let frames = frames.map(|(index, (time, _))| mark(*time, format!("frame{index}"), "frame"));
        *page += &lane("frame", frames.collect());
        for kind in KINDS {
            let own = rows.iter().enumerate().filter(|(_, row)| row.kind == kind);
            let marks = own.map(|(index, row)| mark(row.time, format!("row{index}"), &row.text));
            *page += &lane(kind, marks.collect());
        }
        let Recording { health, watched, .. } = self.recording;
        let is_health = |name: &str| health.as_ref().is_some_and(|health| health.name == name);
        health.iter().try_for_each(|health| axis.write_plot(page, health, Some(HEALTH_RANGE)))?;
        for series in watched.iter().filter(|series| !is_health(&series.name)) {
            axis.write_plot(page, series, None)?;
        }
        writeln!(page, "</div>")
    }
}

fn write_table(page: &mut String, rows: &[Row], counts: [usize; KINDS.len()]) -> fmt::Result {
    writeln!(page, "<h2>Messages</h2>")?;
    if rows.is_empty() {
        return writeln!(page, "<p>There were no messages and no events.</p>");
    }
    for (kind, count) in KINDS.into_iter().zip(counts) {
        let cut =
            if count > MAX_ROWS { format!("the first {MAX_ROWS} of ") } else { String::new() };
        write!(page, "<input type=\"checkbox\" id=\"{kind}s\" checked>")?;
        writeln!(page, "<label for=\"{kind}s\" class=\"{kind}\">{kind}s ({cut}{count})</label>")?;
    }
    writeln!(page, "<table>\n<tr><th>Run (s)<th>Song (s)<th>Kind<th>Script<th>Text")?;
    for (index, Row { kind, time, song_time, place, text }) in rows.iter().enumerate() {
        write!(page, "<tr id=\"row{index}\" class=\"{kind}\"><td>{time:.2}<td>{song_time:.2}")?;
        writeln!(page, "<td>{kind}<td>{}<td><samp>{}</samp>", escape(place), escape(text))?;
    }
    writeln!(page, "</table>")
}
