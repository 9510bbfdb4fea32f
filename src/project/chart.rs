//! Charts and `events.json`.

use std::sync::Arc;

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::Result;
use super::chart_format::{ChartFormat, NewerKeys};
use super::files::File;
use super::json::{self, flag, items, number, text};
use super::malformed::Parsed;
use super::songs::song_path;

/// What a note type that is given as a number stands for.
const NUMBERED_NOTE_TYPES: [&str; 6] =
    ["", "Alt Animation", "Hey!", "Hurt Note", "GF Sing", "No Animation"];

#[derive(Clone, Debug)]
pub struct Chart {
    /// Its path for messages; empty if it has no file.
    pub(super) file: String,
    /// The title.
    pub song: String,
    pub bpm: f64,
    /// 0 if the chart has none.
    pub speed: f64,

    pub needs_voices: bool,
    pub player1: String,
    pub player2: String,
    /// With the engine's default filled in, like `stage`.
    pub gf_version: String,
    pub stage: String,
    /// Empty for the game's own, like `splash_skin`.
    pub arrow_skin: String,
    pub splash_skin: String,

    pub sections: Vec<Section>,
    /// The events in the chart file, in file order; see [`super::Files::events`].
    pub events: Vec<ChartEvent>,
    pub format: ChartFormat,
    /// Why the game cannot read the file's bytes.
    pub encoding_fault: Option<super::Error>,
    pub newer_keys: NewerKeys,
    /// The text is kept, as its JSON tree takes ten times the memory.
    source: Arc<str>,
}

#[derive(Clone, Debug)]
pub struct Section {
    pub notes: Vec<ChartNote>,
    pub must_hit: bool,
    pub gf_section: bool,

    /// The new tempo, if `changeBPM` is set.
    pub bpm: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ChartNote {
    pub time: f64,
    /// 0 to 3 are on the side that the section focuses, higher lanes on the other.
    pub lane: u32,
    pub length: f64,
    pub note_type: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ChartEvent {
    pub time: f64,
    pub name: String,
    pub value1: String,
    pub value2: String,
}

impl Chart {
    /// A chart that the game refuses only for its byte order mark is read, so that its other faults are found.
    pub fn read(file: &File) -> Result<Self> {
        let chart = file.parse_as_game(Self::parse).or_else(|error| {
            if encoding_rs::Encoding::for_bom(&file.read()?).is_none() {
                return Err(error);
            }
            let mut chart = Self::parse(&file.read_text()?).map_err(|it| file.malformed(it))?;
            chart.encoding_fault = Some(error);
            Ok(chart)
        });
        Ok(Self { file: file.error("").path, ..chart? })
    }

    /// Parses the text of a chart file.
    pub fn parse(source: &str) -> Parsed<Self> {
        let (song, format) = song_object(source)?;
        if !song["notes"].is_array() {
            return Err("not a chart: it has no `notes` list".into());
        }
        let positive = |key: &str| number(&song[key]).filter(|value| *value > 0.0);
        let name = |key: &str| text(&song[key]).filter(|name| !name.is_empty());
        let title = text(&song["song"]).ok_or("the chart has no `song` title")?;
        let stage = name("stage").unwrap_or_else(|| default_stage(&song_path(&title)).to_owned());
        let sections: Vec<_> = items(&song["notes"]).iter().map(Section::of).collect();
        Ok(Self {
            bpm: positive("bpm").ok_or("the chart's `bpm` is not a number above 0")?,

            speed: number(&song["speed"]).unwrap_or(0.0),
            arrow_skin: name("arrowSkin").unwrap_or_default(),
            splash_skin: name("splashSkin").unwrap_or_default(),
            newer_keys: NewerKeys::of(&song),
            needs_voices: flag(&song["needsVoices"]),
            player1: name("player1").unwrap_or_else(|| "bf".to_owned()),
            player2: name("player2").unwrap_or_else(|| "dad".to_owned()),
            gf_version: name("gfVersion").unwrap_or_else(|| default_gf(&stage, &title).to_owned()),

            events: events_of(&song),
            file: String::new(),
            song: title,
            source: source.into(),
            stage,
            sections,
            format,
            encoding_fault: None,
        })
    }

    /// The chart for a script that has none: 100 BPM, 28 bars, notes on both sides.
    pub fn built_in() -> Self {
        let sections = (0..28_u32).map(|bar| {
            let notes = (0..8_u32).map(|slot| {
                let (beat, other_side) = (slot / 2, slot % 2);
                let time = f64::from(bar * 2400 + beat * 600 + other_side * 300);
                let length = if beat == 3 && bar % 4 == 3 { 300 } else { 0 };
                json!([time, (beat + bar) % 4 + other_side * 4, length])
            });
            json!({
                "sectionNotes": notes.collect::<Vec<_>>(), "mustHitSection": bar / 2 % 2 == 1,
                "gfSection": false, "altAnim": false, "sectionBeats": 4,
                "changeBPM": false, "bpm": 100,
            })
        });
        let chart = json!({"song": {
            "song": "Built-in", "bpm": 100, "speed": 1, "needsVoices": false,
            "player1": "bf", "player2": "dad", "gfVersion": "gf", "stage": "stage",
            "notes": sections.collect::<Vec<_>>(), "events": [],
        }});
        Self::parse(&chart.to_string()).expect("the built-in chart is valid")
    }

    /// The title in song path form: the folder of its scripts, events and audio.
    pub fn path(&self) -> String {
        song_path(&self.song)
    }

    /// The object that scripts see as `PlayState.SONG`. Parses the text again.
    pub fn raw(&self) -> Value {
        let mut song = song_object(&self.source).map_or_else(|_| json!({}), |(song, _)| song);
        song["stage"] = json!(self.stage);
        song["gfVersion"] = json!(self.gf_version);
        song["validScore"] = json!(true);
        song
    }

    /// The note types in use, in order of appearance.
    pub fn note_types(&self) -> IndexSet<&str> {
        let notes = self.sections.iter().flat_map(|section| &section.notes);
        notes.map(|note| note.note_type.as_str()).filter(|name| !name.is_empty()).collect()
    }
}

impl Section {
    fn of(section: &Value) -> Self {
        Self {
            notes: items(&section["sectionNotes"]).iter().filter_map(ChartNote::of).collect(),
            must_hit: flag(&section["mustHitSection"]),
            gf_section: flag(&section["gfSection"]),

            bpm: number(&section["bpm"]).filter(|bpm| *bpm > 0.0 && flag(&section["changeBPM"])),
        }
    }
}

impl ChartNote {
    fn of(note: &Value) -> Option<Self> {
        let numbered = |index: u64| NUMBERED_NOTE_TYPES.get(usize::try_from(index).ok()?).copied();
        let kind = &note[3];
        let index = kind.as_u64().or(kind.as_bool().map(u64::from));
        Some(Self {
            time: number(&note[0])?,
            lane: number(&note[1]).filter(|lane| *lane >= 0.0)? as u32,
            length: number(&note[2]).unwrap_or(0.0),
            note_type: kind.as_str().or(index.and_then(numbered)).unwrap_or("").to_owned(),
        })
    }
}

/// An `events.json`.
pub struct EventList {
    pub events: Vec<ChartEvent>,
    pub format: ChartFormat,
}

impl EventList {
    pub(super) fn read(file: &File) -> Result<Self> {
        let (song, format) = file.parse_as_game(song_object)?;
        Ok(Self { events: events_of(&song), format })
    }
}

fn events_of(song: &Value) -> Vec<ChartEvent> {
    let mut events = Vec::new();
    for group in items(&song["events"]) {
        let Some(time) = number(&group[0]) else { continue };
        events.extend(items(&group[1]).iter().map(|event| {
            let [name, value1, value2] = [0, 1, 2].map(|at| text(&event[at]).unwrap_or_default());
            ChartEvent { time, name, value1, value2 }
        }));
    }
    events
}

/// The song object of a file, brought to the engine's current format.
fn song_object(source: &str) -> Parsed<(Value, ChartFormat)> {
    // The game cuts a chart, and no other kind of file, back to its last `}`.
    let mut root = json::parse(source.rfind('}').map_or(source, |last| &source[..=last]))?;
    let format = ChartFormat::of(&root);
    let mut song = if format.is_wrapped { root["song"].take() } else { root };
    if !song["notes"].is_array() && !song["events"].is_array() {
        return Err("not a chart: it has no `notes` or `events` list".into());
    }
    if song["gfVersion"].is_null() {
        song["gfVersion"] = song["player3"].take();
    }
    if song["events"].is_null() {
        song["events"] = take_legacy_events(&mut song).into();
    }
    Ok((song, format))
}

fn take_legacy_events(song: &mut Value) -> Vec<Value> {
    let mut events = Vec::new();
    let sections = song.get_mut("notes").and_then(Value::as_array_mut).into_iter().flatten();
    for notes in sections.filter_map(|section| section.get_mut("sectionNotes")?.as_array_mut()) {
        let legacy = notes.extract_if(.., |note| number(&note[1]).is_some_and(|lane| lane < 0.0));
        events.extend(legacy.map(|note| json!([note[0], [[note[2], note[3], note[4]]]])));
    }
    events
}

fn default_stage(song: &str) -> &'static str {
    match song {
        "spookeez" | "south" | "monster" => "spooky",
        "pico" | "blammed" | "philly" | "philly-nice" => "philly",
        "milf" | "satin-panties" | "high" => "limo",
        "cocoa" | "eggnog" => "mall",
        "winter-horrorland" => "mallEvil",
        "senpai" | "roses" => "school",
        "thorns" => "schoolEvil",
        "ugh" | "guns" | "stress" => "tank",
        _ => "stage",
    }
}

fn default_gf(stage: &str, title: &str) -> &'static str {
    match stage {
        _ if song_path(title) == "stress" => "pico-speaker",
        "limo" => "gf-car",
        "mall" | "mallEvil" => "gf-christmas",
        "school" | "schoolEvil" => "gf-pixel",
        "tank" => "gf-tankmen",
        _ => "gf",
    }
}
