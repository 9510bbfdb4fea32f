//! Stage and character files.

use std::sync::Arc;

use serde_json::Value;

use super::Result;
use super::files::{File, Files};
use super::json::{self, flag, items, number, pair, text};

/// The lists without which a stage's file crashes the game.
pub const STAGE_POSITIONS: [&str; 3] = ["boyfriend", "girlfriend", "opponent"];

#[derive(Clone, Debug, PartialEq)]
pub struct StageData {
    /// The asset library; see [`Files::with_library`].
    pub directory: String,
    pub default_zoom: f64,
    pub is_pixel_stage: bool,
    pub boyfriend: [f64; 2],
    pub girlfriend: [f64; 2],
    pub opponent: [f64; 2],
    pub hide_girlfriend: bool,
    pub camera_boyfriend: [f64; 2],
    pub camera_girlfriend: [f64; 2],
    pub camera_opponent: [f64; 2],
    pub camera_speed: f64,
}

impl StageData {
    /// What is missing gets the value that the engine uses for a stage without a file.
    fn of(stage: &Value) -> Self {
        let position =
            |key: &str, default| if stage[key].is_array() { pair(&stage[key]) } else { default };
        Self {
            directory: text(&stage["directory"]).unwrap_or_default(),
            default_zoom: number(&stage["defaultZoom"]).unwrap_or(0.9),
            is_pixel_stage: flag(&stage["isPixelStage"]),
            boyfriend: position("boyfriend", [770.0, 100.0]),
            girlfriend: position("girlfriend", [400.0, 130.0]),
            opponent: position("opponent", [100.0, 100.0]),
            hide_girlfriend: flag(&stage["hide_girlfriend"]),
            camera_boyfriend: pair(&stage["camera_boyfriend"]),
            camera_girlfriend: pair(&stage["camera_girlfriend"]),
            camera_opponent: pair(&stage["camera_opponent"]),
            camera_speed: number(&stage["camera_speed"]).unwrap_or(1.0),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct CharacterData {
    pub image: String,
    pub scale: f64,
    /// `scale_x` and `scale_y`. Each replaces `scale` on its axis.
    pub axis_scales: [f64; 2],
    pub angle: f64,
    pub sing_duration: f64,
    pub health_icon: String,
    pub position: [f64; 2],
    pub camera_position: [f64; 2],
    pub flip_x: bool,
    pub flip_y: bool,
    pub no_antialiasing: bool,
    pub healthbar_colors: [i32; 3],
    pub vocals_file: String,
    pub animations: Vec<CharacterAnimation>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CharacterAnimation {
    /// The name that scripts play: `singLEFT`.
    pub name: String,
    /// What its frames' names start with in the atlas.
    pub prefix: String,
    pub fps: f64,
    pub looped: bool,
    pub indices: Vec<i32>,
    pub offsets: [f64; 2],
}

impl CharacterData {
    fn of(character: &Value) -> Self {
        let string = |key: &str| text(&character[key]).unwrap_or_default();
        let scale = number(&character["scale"]).unwrap_or(1.0);
        Self {
            image: string("image"),
            scale,
            axis_scales: ["scale_x", "scale_y"].map(|key| number(&character[key]).unwrap_or(scale)),
            angle: number(&character["angle"]).unwrap_or(0.0),
            sing_duration: number(&character["sing_duration"]).unwrap_or(4.0),
            // The game finds no icon for null, and falls back to `face`.
            health_icon: text(&character["healthicon"]).unwrap_or_else(|| "face".to_owned()),
            position: pair(&character["position"]),
            camera_position: pair(&character["camera_position"]),
            flip_x: flag(&character["flip_x"]),
            flip_y: flag(&character["flip_y"]),
            no_antialiasing: flag(&character["no_antialiasing"]),
            healthbar_colors: match integers(&character["healthbar_colors"])[..] {
                [red, green, blue, ..] => [red, green, blue],
                _ => [255, 0, 0],
            },
            vocals_file: string("vocals_file"),
            animations: items(&character["animations"])
                .iter()
                .map(CharacterAnimation::of)
                .collect(),
        }
    }
}

impl CharacterAnimation {
    fn of(animation: &Value) -> Self {
        Self {
            name: text(&animation["anim"]).unwrap_or_default(),
            prefix: text(&animation["name"]).unwrap_or_default(),
            fps: number(&animation["fps"]).unwrap_or(0.0).trunc(),
            looped: flag(&animation["loop"]),
            indices: integers(&animation["indices"]),
            offsets: pair(&animation["offsets"]),
        }
    }
}

fn integers(list: &Value) -> Vec<i32> {
    items(list).iter().map(|item| number(item).unwrap_or(0.0) as i32).collect()
}

fn read_object(file: &File) -> Result<Value> {
    Some(json::read(file)?).filter(Value::is_object).ok_or_else(|| file.error("not a JSON object"))
}

impl Files {
    /// `stages/<name>.json`, or the engine's defaults if there is none.
    pub fn stage(&self, name: &str) -> Result<StageData> {
        match self.find(&format!("stages/{name}.json")) {
            Some(file) => self.parse_once(&file, |file| Ok(StageData::of(&read_object(file)?))),
            None => Ok(StageData::of(&Value::Null)),
        }
    }

    /// `characters/<name>.json`, if there is one.
    pub fn character(&self, name: &str) -> Option<Result<Arc<CharacterData>>> {
        let file = self.find(&format!("characters/{name}.json"))?;
        Some(self.parse_once(&file, |file| Ok(Arc::new(CharacterData::of(&read_object(file)?)))))
    }
}
