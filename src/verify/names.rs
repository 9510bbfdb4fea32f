//! Words for the objects and values of a scene.

use super::capture::{Category, KEY};
use super::scene::{Reading, SceneObject};
use crate::host::{Host, Value};
use crate::source::{clip, quote};

const MAX_CHARACTERS: usize = 120;

/// The name that scripts know it by, if it has one.
pub(super) fn known_name(host: &Host, shown: &SceneObject) -> Option<String> {
    let fixed = match shown.category {
        Category::Song => "game",
        Category::Window => "window",
        Category::Mouse => "mouse",
        Category::Preferences => "ClientPrefs",
        Category::Save => "save",
        _ => return host.names().remove(&shown.object.id()),
    };
    Some(fixed.to_owned())
}

/// What it is, for one that has no name.
pub(super) fn description(SceneObject { object, category, .. }: &SceneObject) -> String {
    let detail = match category {
        Category::Text => Some(object.text("text")),
        Category::Sound => Some(object.text("name")),
        Category::Sprite => object.try_child("graphic").map(|graphic| graphic.text("key")),
        _ => None,
    };
    let class = object.shape().short_name();
    detail.map_or(class.to_owned(), |detail| format!("{class}({})", text(&detail)))
}

pub(super) fn name(host: &Host, shown: &SceneObject) -> String {
    known_name(host, shown).unwrap_or_else(|| description(shown))
}

/// The field of a reading, with the key of the table entry that it is in.
pub(super) fn field(readings: &[Reading], index: usize) -> String {
    let named = readings.iter().skip(index).find(|reading| reading.field != KEY);
    let field = named.map_or("", |reading| reading.field).trim_start_matches('_');
    let run = readings.iter().take(index + 1).rev();
    let run = run.take_while(|it| it.field == KEY || it.field.trim_start_matches('_') == field);
    let keys: Vec<_> = run.filter(|it| it.field == KEY).take(2).collect();
    keys.iter().rev().fold(field.to_owned(), |path, key| format!("{path}.{}", key.value))
}

pub(super) fn text(text: &str) -> String {
    quote(&clip(text, MAX_CHARACTERS), '"')
}

pub(super) fn value(reading: Option<&Reading>) -> String {
    let Some(Reading { field, value }) = reading else { return "absent".to_owned() };
    match value {
        Value::String(string) => text(string),
        Value::Number(_) if *field == "color" || field.ends_with("Color") => {
            format!("0x{:06X}", value.int())
        }
        Value::Null if *field == "camera" => "the default".to_owned(),
        _ => value.to_string(),
    }
}
