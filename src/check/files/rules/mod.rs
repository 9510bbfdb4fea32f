//! One file for each rule about files. A rule's doc comment is its page in the manual.

/// Declares the file's rule, which its function `check` carries out.
macro_rules! rule {
    ($(#[doc = $doc:literal])+ $name:literal: $($level:ident)|+) => {
        pub const RULE: crate::check::Rule = crate::check::Rule::for_files(
            $name,
            &[$(crate::source::Severity::$level),+],
            &[$($doc),+],
            check,
        );
    };
}

pub mod android_path;
pub mod bad_data;
pub mod bad_media;
pub mod bad_shader;
pub mod hscript_file;
pub mod invalid_atlas;
pub mod invalid_json;
pub mod large_image;
pub mod missing_animation;
pub mod missing_chart;
pub mod missing_file;
pub mod newer_format;
pub mod note_skin;
pub mod stage_event;
pub mod unhandled_name;

use super::findings::Effect;
use super::inventory::{Inventory, Kind, Reach, Used};
use crate::project::File;

/// What follows when the engine throws on reading this file, in words and for songs.
fn failure_of(inventory: &Inventory, file: &File) -> (&'static str, Effect) {
    let Some(Used { kind, usage, .. }) = inventory.used.get(&file.path) else {
        return ("the game cannot read it", Effect::None);
    };
    match kind {
        Kind::Pack => ("the game crashes when the Mods menu opens", Effect::Crash),
        Kind::Week => ("the game crashes when Freeplay or Story Mode opens", Effect::Crash),
        _ if !usage.songs.is_empty() => {
            ("the game crashes while the song loads", Effect::CannotLoad)
        }
        _ if usage.reach == Reach::Menu => ("the game crashes in Story Mode", Effect::Crash),
        Kind::Dialogue | Kind::Portrait => ("the dialogue does not start", Effect::None),
        _ if usage.reach == Reach::Script => ("a script that loads it stops there", Effect::None),
        _ => ("the game would crash on loading it", Effect::None),
    }
}
