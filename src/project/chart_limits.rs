//! Numbers in a chart that are too large, or too small, to play.

use super::{Chart, ChartNote, Error, Result};

/// Notes and pieces of held notes. The game makes a sprite for each before the song starts.
pub const MAX_NOTES: usize = 100_000;
/// These would take many gigabytes.
const FATAL_NOTES: f64 = 2e6;
/// A day, in milliseconds. No song is as long.
pub const LATEST_TIME: f64 = 86_400_000.0;
/// Below this, the countdown alone takes five minutes.
const MIN_BPM: f64 = 1.0;
/// At this tempo, each frame passes some 70 sections.
const MAX_BPM: f64 = 1e6;

/// Why a chart is not played.
pub struct Excess {
    /// The path of keys below the song object, such as `notes/3/bpm`.
    pub key: String,
    pub cause: String,
    pub help: &'static str,
    /// Whether no computer could load the song.
    pub is_fatal: bool,
}

impl Chart {
    pub fn excess(&self) -> Option<Excess> {
        self.excess_of_tempo().or_else(|| self.excess_of_notes())
    }

    /// Refuses a chart that has an [`Excess`].
    pub fn ensure_within_limits(&self) -> Result<()> {
        self.excess().map_or(Ok(()), |excess| Err(Error::new(&self.file, excess.cause)))
    }

    /// Each note with the number of its section.
    pub fn notes(&self) -> impl Iterator<Item = (usize, &ChartNote)> {
        let sections = self.sections.iter().enumerate();
        sections.flat_map(|(at, section)| section.notes.iter().map(move |note| (at, note)))
    }

    /// A high tempo does no harm if a later section ends it, so only the last one counts.
    fn excess_of_tempo(&self) -> Option<Excess> {
        let mut sections = self.sections.iter().enumerate().rev();
        let change = sections.find_map(|(at, it)| Some((format!("notes/{at}/bpm"), it.bpm?)));
        let (key, bpm) = change.filter(|_| self.bpm >= MIN_BPM).unwrap_or(("bpm".into(), self.bpm));
        (self.bpm < MIN_BPM || bpm > MAX_BPM).then(|| Excess {
            key,
            cause: format!(
                "a tempo of {} BPM is outside the limits of {MIN_BPM} to {MAX_BPM}",
                short(bpm)
            ),
            help: "write the song's real tempo",
            is_fatal: false,
        })
    }

    /// A held note has one piece for each step, at the chart's first tempo.
    fn excess_of_notes(&self) -> Option<Excess> {
        let sprites = |note: &ChartNote| match (note.length * self.bpm / 15_000.0).floor() {
            ..1.0 => 1.0,
            steps => steps + 2.0,
        };
        let total: f64 = self.notes().map(|(_, note)| sprites(note)).sum();
        let notes = self.notes().filter(|_| total > MAX_NOTES as f64);
        let (section, longest) = notes.max_by(|a, b| a.1.length.total_cmp(&b.1.length))?;
        let (key, blame, help) = if sprites(longest) > total / 100.0 {
            let (time, length) = (short(longest.time), short(longest.length));
            let blame = format!(": the note at {time} ms is held for {length} ms");
            (
                format!("notes/{section}/sectionNotes"),
                blame,
                "shorten it: a note's third number is its length in milliseconds",
            )
        } else {
            ("notes".into(), String::new(), "use fewer notes, or split the song")
        };
        let cause = format!(
            "the chart's notes take {} sprites, and the limit is {MAX_NOTES}{blame}",
            short(total)
        );
        Some(Excess { key, cause, help, is_fatal: total > FATAL_NOTES })
    }
}

fn short(number: f64) -> String {
    match number.abs() {
        0.0 | 0.001..1e9 => ((number * 1000.0).round() / 1000.0).to_string(),
        _ => format!("{number:.0e}"),
    }
}
