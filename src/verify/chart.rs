//! Short charts, built to reach what a mod's own songs miss.

use serde_json::{Value, json};

use crate::project::Chart;

const MIN_SECONDS: f64 = 12.0;
/// A beat then falls between any two built events.
const MIN_BPM: f64 = 210.0;
/// A step still takes more than one frame.
const MAX_BPM: f64 = 750.0;
/// Milliseconds from one note to the next, whatever the tempo.
const NOTE_GAP: f64 = 250.0;

/// A tapped key still stays down for a frame.
const MIN_FPS: f64 = 15.0;
const MAX_FPS: f64 = 60.0;
/// The room to spare, since a script may speed the song up.
const FRAMES_PER_STEP: f64 = 1.15;

/// The lowest frame rate at which every step has a frame. The engine skips a step that has none.
pub(super) fn fps(chart: &Chart) -> u32 {
    let bpm = chart.sections.iter().filter_map(|section| section.bpm).fold(chart.bpm, f64::max);
    (bpm / 15.0 * FRAMES_PER_STEP).ceil().clamp(MIN_FPS, MAX_FPS) as u32
}

/// A chart's fields without its notes and events.
pub(super) fn fields(chart: &Chart) -> Value {
    let mut fields = chart.raw();
    fields["notes"] = json!([]);
    fields["events"] = json!([]);
    fields
}

/// A chart with the [`fields`] of `model` that reaches `step` and lasts at least `seconds`.
/// Gives its length in seconds too.
pub(super) fn build(
    mut model: Value,
    step: u32,
    seconds: f64,
    note_types: &[&str],
) -> Option<(Chart, f64)> {
    let (steps, seconds) =
        (f64::from(step) + 32.0, seconds.max(MIN_SECONDS).max(note_types.len() as f64 * 2.0));
    let bpm = (steps * 15.0 / seconds).clamp(MIN_BPM, MAX_BPM).ceil();
    let (length, bar) = (seconds.max(steps * 15.0 / bpm) * 1000.0, 240_000.0 / bpm);
    let is_players_bar = |index: usize| index / 2 % 2 == 1;
    let mut bars = vec![Vec::new(); (length / bar) as usize + 1];
    for slot in 1..(length / NOTE_GAP) as usize {
        let time = slot as f64 * NOTE_GAP;
        let (index, turn) = ((time / bar) as usize, slot / 2);
        let other_side = usize::from((slot % 2 == 0) != is_players_bar(index));
        // Each type gets four turns in a row, which is one in every lane.
        let note_type = note_types.get(turn / 4 % (note_types.len() + 1)).unwrap_or(&"");
        // A hold of a type whose skin has no frames for one would crash the game.
        let hold = if turn % 5 == 4 && note_type.is_empty() { NOTE_GAP } else { 0.0 };
        bars[index].push(json!([time, turn % 4 + other_side * 4, hold, note_type]));
    }
    let sections = bars.into_iter().enumerate().map(|(index, notes)| {
        json!({
            "sectionNotes": notes, "mustHitSection": is_players_bar(index), "gfSection": index == 4,
            "altAnim": index == 5, "sectionBeats": 4, "changeBPM": false, "bpm": bpm,
        })
    });
    model["notes"] = sections.collect();
    model["bpm"] = json!(bpm);
    model["format"] = Value::Null;
    Some((Chart::parse(&json!({ "song": model }).to_string()).ok()?, length / 1000.0))
}
