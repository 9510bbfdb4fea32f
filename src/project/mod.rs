//! A mods folder as the engine sees it: scripts and their roles, songs, charts and assets.

mod atlas;
mod charset;
mod chart;
mod chart_format;
mod chart_limits;
mod content;
mod data;
mod discover;
mod disk_names;
mod files;
mod font;
#[cfg(test)]
mod format_tests;
mod game;
mod json;
mod layout;
mod lookup;
mod malformed;
mod media;
mod mods;
mod role;
mod settings;
mod songs;
mod test_scripts;
#[cfg(test)]
mod tests;
pub mod walk;
mod xml;

pub use atlas::{Atlas, Frame};
pub use charset::{is_blank, list_characters};
pub use chart::{Chart, ChartEvent, ChartNote, Section};
pub use chart_format::{ChartFormat, relative_lane};
pub use chart_limits::{LATEST_TIME, MAX_NOTES};
pub use content::Content;
pub use data::{CharacterAnimation, CharacterData, STAGE_POSITIONS, StageData};
pub use discover::{Parts, Selection, discover, locate};
pub use disk_names::DiskNames;
pub use files::{File, Files, Overlay, normalize as normalize_path, or_working_folder, respelt};
pub use font::{FLIXEL_FONT, Font, GAME_FONT, Line, USUAL_ADVANCE};
pub use game::{GameBuild, ensure_game_folder, game_around};
pub use json::{
    parse as parse_json, parse_with_comments as parse_json_with_comments, read as read_json,
};
pub use lookup::{base_keys, is_base_asset};
pub use mods::{Mod, Script};
pub use role::{NeverLoaded, Role, state_override};
pub use songs::{Song, song_path};

use crate::source::{Position, ShowPath, one_line};

/// A file or folder that cannot be used, and why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}: {cause}", one_line(path), position.map_or(String::new(), |at| format!(":{}:{}", at.line, at.column)))]
pub struct Error {
    pub path: String,
    /// Where in the file, if its text is malformed.
    pub position: Option<Position>,
    pub cause: String,
}

impl Error {
    pub fn new(path: impl AsRef<std::path::Path>, cause: impl ToString) -> Self {
        Self { path: path.as_ref().shown(), position: None, cause: cause.to_string() }
    }
}

pub type Result<T> = std::result::Result<T, Error>;
