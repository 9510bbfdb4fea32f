//! Typed view of `runtime/catalog`: the one list of the engine's names.
//!
//! Each table is parsed on first use and borrows from the embedded text.

mod arguments;
mod base_game;
mod callbacks;
mod classes;
mod forms;
mod functions;
mod globals;
mod modifiers;
mod other_versions;
mod signature;
mod table;
#[cfg(test)]
mod tests;
mod words;

pub use arguments::{Meaning, meanings};
pub use base_game::{
    base_character, base_font_characters, base_frames, base_image_size, base_scenery,
    base_sound_length, base_stage, keys, stage_of_event,
};
pub use callbacks::{Callback, Reach, callback, callbacks};
pub use classes::{
    Class, ClassKind, Member, MemberKind, Reflect, class, class_paths, classes, is_importable,
    may_resolve,
};
pub use forms::{Form, Passed, form};
pub use functions::{Changes, Function, function, functions, is_android_only};
pub use globals::{
    Given, LScriptGlobal, LScriptGlobalKind, Lag, LuaGlobal, Refresh, lscript_global,
    lscript_globals, lua_global, lua_globals,
};
pub use modifiers::{Modifier, modifier, modifiers};
pub use other_versions::{NewerName, newer_name, newer_names, parker_class_for};
pub use signature::Param;
pub use words::{Moment, eases, exists_from, timed_fields, tween_type, words};

/// The two kinds of script that the engine loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Dialect {
    /// Psych-style `.lua`: functions that take string paths.
    Lua,
    /// `.lscript`: live proxies of engine objects.
    LScript,
}

impl Dialect {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Lua => "lua",
            Self::LScript => "lscript",
        }
    }

    /// The dialect that a file name asks for, in any letter case.
    pub fn of_path(path: &std::path::Path) -> Option<Self> {
        let extension = path.extension()?;
        [Self::Lua, Self::LScript]
            .into_iter()
            .find(|dialect| extension.eq_ignore_ascii_case(dialect.extension()))
    }
}

/// Files that ship with the game, relative to its `assets/` folder.
pub fn base_assets() -> impl Iterator<Item = &'static str> {
    include_str!("../../runtime/catalog/base-assets.txt").lines()
}
