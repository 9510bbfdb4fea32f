//! What a script is to the engine, from where it lies in its mod.

use super::layout::{TESTS_FOLDER, intended_folder};
use super::lookup::scanned_dialect;
use super::songs::song_path;
use crate::catalog::Dialect;

/// The variants that a song loads are in load order. Names are spelt as on disk.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Role {
    Global,
    Stage(String),
    Character(String),
    /// The engine loads a note type's script twice.
    NoteType(String),
    Event(String),
    /// Holds the name of its folder in `data`.
    Song(String),
    /// Outside any mod: counts as a song script on its own.
    Lone,
    State(String),
    /// Only `addLuaScript`, `require` or the like can run it.
    NeverLoaded(NeverLoaded),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, thiserror::Error)]
pub enum NeverLoaded {
    #[error("the engine loads no .lscript for a character")]
    CharacterLScript,
    #[error("the engine does not look into the subfolders of `{0}`")]
    Nested(String),
    #[error("the engine looks for scripts in `{meant}`, not in `{folder}`")]
    MisspeltFolder { folder: String, meant: &'static str },
    #[error("the engine looks for this song's scripts in `data/{0}`")]
    SongFolder(String),
    #[error("the extension must be in lower case")]
    ExtensionCase,
    #[error("its name ends in .txt")]
    TextExtension,
    #[error("`{0}` takes its place")]
    HiddenBy(String),
    /// Holds the name of its folder in `tests`, if it is in one.
    #[error("it is a test, which only `lscriptc test` runs")]
    Test(Option<String>),
    #[error("it is in no folder that the engine loads scripts from")]
    Elsewhere,
}

impl Role {
    pub fn is_test(&self) -> bool {
        matches!(self, Self::NeverLoaded(NeverLoaded::Test(_)))
    }
}

/// The dialect of `x.lua`, `x.LUA` or `x.lua.txt`.
pub(super) fn script_dialect(name: &str) -> Option<Dialect> {
    Dialect::of_path(without_txt(name).unwrap_or(name).as_ref())
}

fn without_txt(name: &str) -> Option<&str> {
    name.rsplit_once('.').filter(|(_, last)| last.eq_ignore_ascii_case("txt")).map(|(rest, _)| rest)
}

/// The role of the script at `key`. `exists` tells whether a key finds a file in the mods.
pub(super) fn role_of(key: &str, dialect: Dialect, exists: impl Fn(&str) -> bool) -> Role {
    loaded_role(key, dialect, exists).unwrap_or_else(Role::NeverLoaded)
}

fn loaded_role(
    key: &str,
    dialect: Dialect,
    exists: impl Fn(&str) -> bool,
) -> Result<Role, NeverLoaded> {
    let (folder, below) = key.split_once('/').ok_or(NeverLoaded::Elsewhere)?;
    let names: Vec<_> = below.split('/').collect();
    let stem = below.rsplit_once('.').map_or(below, |(stem, _)| stem).to_owned();
    let role = match (folder.to_lowercase().as_str(), &names[..]) {
        ("scripts", [_]) => Role::Global,
        ("stages", [_]) => Role::Stage(stem),
        ("characters", [_]) if dialect == Dialect::Lua => Role::Character(stem),
        ("characters", [_]) => return Err(NeverLoaded::CharacterLScript),
        ("custom_notetypes", [_]) => Role::NoteType(stem),
        ("custom_events", [_]) => Role::Event(stem),
        ("states", [_]) => match state_override(&stem, dialect, exists) {
            Some(winner) => return Err(NeverLoaded::HiddenBy(winner)),
            None => Role::State(stem),
        },
        (TESTS_FOLDER, [_] | [_, _]) if without_txt(key).is_some() => {
            return Err(NeverLoaded::TextExtension);
        }
        (TESTS_FOLDER, [_]) => return Err(NeverLoaded::Test(None)),
        (TESTS_FOLDER, [song, _]) => return Err(NeverLoaded::Test(Some((*song).into()))),
        ("data", [_]) => return Err(NeverLoaded::Elsewhere),
        ("data", [song, _]) if song_path(song) == song.to_lowercase() => Role::Song((*song).into()),
        ("data", [song, _]) => return Err(NeverLoaded::SongFolder(song_path(song))),
        ("data", [song, ..]) => return Err(NeverLoaded::Nested(format!("{folder}/{song}"))),
        (known, _) if super::layout::SCRIPT_FOLDERS.contains(&known) => {
            return Err(NeverLoaded::Nested(folder.to_owned()));
        }
        _ => {
            let misspelt = |meant| NeverLoaded::MisspeltFolder { folder: folder.to_owned(), meant };
            return Err(intended_folder(folder).map_or(NeverLoaded::Elsewhere, misspelt));
        }
    };
    if without_txt(key).is_some() {
        Err(NeverLoaded::TextExtension)
    } else if matches!(role, Role::Global | Role::Song(_)) && scanned_dialect(key).is_none() {
        Err(NeverLoaded::ExtensionCase)
    } else {
        Ok(role)
    }
}

/// The file that the engine prefers to a state script.
pub fn state_override(
    name: &str,
    dialect: Dialect,
    exists: impl Fn(&str) -> bool,
) -> Option<String> {
    let haxe = ["hx", "hscript", "hsc", "hxs"].map(|ext| format!("states/globals/{name}.{ext}"));
    let lua = (dialect == Dialect::LScript).then(|| format!("states/{name}.lua"));
    haxe.into_iter().chain(lua).find(|key| exists(key))
}
