//! `PlayState` and the objects of a song.

mod beats;
mod camera;
mod character;
mod conductor;
mod countdown;
mod create;
mod ending;
mod events;
mod frame;
mod game_over;
mod generate;
mod health;
mod hits;
mod hud;
pub mod keys;
mod keystrokes;
mod loading;
mod note;
mod paths;
mod pause;
mod pop_ups;
pub mod prefs;
mod receptor;
mod score;
mod small_sprites;
mod transition;

use super::{Definitions, Host, Obj, Outcome, PLAY_STATE, Value};
pub use beats::update_music_beat_state;
pub use camera::camera_point;
pub use character::CHARACTER;
pub use create::{Song, create};
pub use events::Fired;
pub use frame::sustain_shift;
pub use health::Death;
pub use note::NOTE;
pub use receptor::RECEPTOR;
pub use small_sprites::{ICON, SPLASH};

/// The three characters: the field of each, of its group and of its cache, in the order of their slot numbers.
const CHARACTER_FIELDS: [[&str; 3]; 3] = [
    ["boyfriend", "boyfriendGroup", "boyfriendMap"],
    ["dad", "dadGroup", "dadMap"],
    ["gf", "gfGroup", "gfMap"],
];

const PIXEL_ZOOM: f64 = 6.0;
pub const LANE_WIDTH: f64 = 112.0;

pub fn define(classes: &mut Definitions) {
    let parts = [
        beats::define,
        camera::define,
        character::define,
        conductor::define,
        countdown::define,
        create::define,
        ending::define,
        events::define,
        frame::define,
        game_over::define,
        health::define,
        hits::define,
        hud::define,
        keystrokes::define,
        note::define,
        paths::define,
        pause::define,
        prefs::define,
        small_sprites::define,
        receptor::define,
        score::define,
        transition::define,
    ];
    parts.iter().for_each(|define| define(classes));
}

impl Host {
    /// `PlayState.SONG`: the chart as scripts see it, and may change it.
    fn chart(&self) -> Outcome<Obj> {
        self.class(PLAY_STATE).child("SONG")
    }

    fn chart_section(&self, index: i32) -> Option<Obj> {
        let sections = self.chart().ok()?.try_child("notes")?;
        sections.item(usize::try_from(index).ok()?).as_object().cloned()
    }

    fn is_pixel_stage(&self) -> bool {
        self.class(PLAY_STATE).flag("isPixelStage")
    }

    fn is_tutorial(&self) -> bool {
        self.chart().is_ok_and(|chart| chart.text("song").eq_ignore_ascii_case("tutorial"))
    }

    fn add(&self, group: &Obj, member: &Obj) -> Outcome {
        self.invoke(group, "add", &[member.into()]).map(drop)
    }

    /// Puts `member` just behind the member of the song that `field` holds.
    fn insert_before(&self, game: &Obj, field: &'static str, member: &Obj) -> Outcome {
        let index = game.child("members")?.index_of(&game.field(field));
        self.invoke(game, "insert", &[index.map_or(-1, |index| index as i32).into(), member.into()])
            .map(drop)
    }

    /// Calls a method of the player's vocals, and of the opponent's if they have their own.
    fn on_vocals(&self, game: &Obj, method: &str) -> Outcome {
        let vocals =
            ["vocals", "opponentVocals"].into_iter().filter_map(|field| game.try_child(field));
        vocals.into_iter().try_for_each(|sound| self.invoke(&sound, method, &[]).map(drop))
    }
}

pub fn store_all<const N: usize>(object: &Obj, fields: [(&'static str, Value); N]) {
    fields.into_iter().for_each(|(field, value)| object.store(field, value));
}

fn strings(host: &Host, texts: &[&str]) -> Obj {
    host.array(texts.iter().map(|&text| text.into()))
}
