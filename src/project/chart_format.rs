//! How a chart file is laid out, as far as that decides whether Parker can load it.

use serde_json::Value;

use super::json::{items, number};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChartFormat {
    /// The chart is the value of `song`, and not the file's top object.
    pub is_wrapped: bool,
    /// Its lanes 0 to 3 are always the player's.
    pub is_psych_v1: bool,
    /// The first section that has no list of notes.
    pub broken_section: Option<usize>,
    /// The section and place of the first event among the notes, in a file that has an `events`
    /// list. Without that list the game takes such events out; with it, it makes notes of them.
    pub stray_event: Option<[usize; 2]>,
}

impl ChartFormat {
    pub(super) fn of(root: &Value) -> Self {
        let is_wrapped = root["song"].is_object();
        let song = if is_wrapped { &root["song"] } else { root };
        let sections = || items(&song["notes"]).iter().map(|section| &section["sectionNotes"]);
        let is_event = |note: &Value| number(&note[1]).is_some_and(|lane| lane % 4.0 <= -1.0);
        let mut strays = sections().enumerate().filter(|_| !song["events"].is_null());
        Self {
            is_wrapped,
            is_psych_v1: song["format"].as_str().is_some_and(|it| it.starts_with("psych_v1")),
            broken_section: sections().position(|notes| !notes.is_array()),
            stray_event: strays
                .find_map(|(at, notes)| Some([at, items(notes).iter().position(is_event)?])),
        }
    }
}

/// Parker's lane for a lane of Psych 1.0 in a section that focuses the opponent. `None` for an event.
pub fn relative_lane(lane: f64) -> Option<u32> {
    (lane >= 0.0).then(|| if lane < 4.0 { lane as u32 + 4 } else { lane as u32 % 4 })
}

/// Keys of a Psych 0.7 or 1.0 chart that Parker ignores.
#[derive(Clone, Debug, Default)]
pub struct NewerKeys {
    /// Milliseconds by which the notes come earlier.
    pub offset: f64,
    pub disables_rgb: bool,
    /// The first game-over key that changes something, the field of `GameOverSubstate` that does
    /// the same, and the value.
    pub game_over: Option<(&'static str, &'static str, String)>,
}

impl NewerKeys {
    pub(super) fn of(song: &Value) -> Self {
        const GAME_OVER: [[&str; 3]; 4] = [
            ["gameOverChar", "characterName", "bf-dead"],
            ["gameOverSound", "deathSoundName", "fnf_loss_sfx"],
            ["gameOverLoop", "loopSoundName", "gameOver"],
            ["gameOverEnd", "endSoundName", "gameOverEnd"],
        ];
        let changed = |[key, field, default]: [&'static str; 3]| {
            let value = song[key].as_str().filter(|it| !it.trim().is_empty() && *it != default)?;
            Some((key, field, value.to_owned()))
        };
        Self {
            offset: number(&song["offset"]).unwrap_or(0.0),
            disables_rgb: song["disableNoteRGB"] == true,
            game_over: GAME_OVER.into_iter().find_map(changed),
        }
    }
}
