//! An installed game: where it is, and whether its executable has Parker Engine's proxy bridges.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::files::{or_working_folder, read_folder};
use super::layout::{child, is_game_folder, name};
use super::{Error, Result};
use crate::source::ShowPath;

/// Texts that stand in the executable only if it has the `.lscript` and the `.lua` proxy bridge.
const BRIDGE_MARKS: [&str; 2] = ["__lscript_ref", "__pklua_ref"];
/// lscriptc holds those texts too, and users put it beside the game. This one tells it apart.
const OWN_MARK: &str = "lscriptc-manifest.json";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GameBuild {
    /// The folder has no executable that can be read.
    Unknown,
    WithProxies,
    /// With the largest executable, which is most likely the game's.
    WithoutProxies(PathBuf),
}

impl GameBuild {
    pub fn of(game: &Path) -> Self {
        // In a macOS app, the game's files are in `Resources`, and its executable is in `MacOS`.
        let in_app = (name(game) == "Resources").then(|| game.with_file_name("MacOS"));
        let entries = read_folder(game).chain(in_app.iter().flat_map(|it| read_folder(it)));
        let mut executables: Vec<_> =
            entries.map(|entry| entry.path()).filter(|path| is_executable(path)).collect();
        executables
            .sort_by_cached_key(|path| (path.metadata().map_or(0, |it| it.len()), path.clone()));
        let mut build = Self::Unknown;
        for path in executables {
            match contains(&path, [BRIDGE_MARKS[0], BRIDGE_MARKS[1], OWN_MARK]) {
                Ok([_, _, true]) | Err(_) => {}
                Ok([true, true, _]) => return Self::WithProxies,
                Ok(_) => build = Self::WithoutProxies(path),
            }
        }
        build
    }
}

/// Checks the folder that `--game` names.
pub fn ensure_game_folder(game: &Path) -> Result<()> {
    if !game.is_dir() {
        return Err(Error::new(game, "no such game folder"));
    }
    if child(game, "assets").is_some_and(|assets| assets.is_dir()) || is_game_folder(game) {
        return Ok(());
    }
    let hint = game_around(game).map(|around| format!("; did you mean {}?", around.shown()));
    let cause =
        "not a game folder: --game needs the folder that holds the game's `assets` and `mods`";
    Err(Error::new(game, format!("{cause}{}", hint.unwrap_or_default())))
}

/// The folder that holds the `mods` or `assets` folder in which a mod or script lies.
pub fn game_around(folder: &Path) -> Option<PathBuf> {
    let folder = or_working_folder(folder);
    // A mod may be linked into `mods`, or be reached through a link to its place there.
    let spellings = [std::path::absolute(folder), folder.canonicalize()];
    let spellings =
        spellings.into_iter().flatten().map(|path| super::discover::without_dots(&path));
    spellings.into_iter().find_map(|path| {
        let is_content = |it: &&Path| {
            ["mods", "assets"].iter().any(|known| name(it).eq_ignore_ascii_case(known))
        };
        let mut games = path.ancestors().filter(is_content).filter_map(Path::parent);
        games.find(|game| is_game_folder(game)).map(Path::to_owned)
    })
}

fn is_executable(path: &Path) -> bool {
    const ELF_AND_MACH_O: [&[u8; 4]; 3] = [b"\x7FELF", b"\xCF\xFA\xED\xFE", b"\xCA\xFE\xBA\xBE"];
    let name = name(path).to_lowercase();
    let is_library = name.split('.').skip(1).any(|it| ["so", "ndll", "dylib"].contains(&it));
    let has_header = || {
        let mut header = [0; 4];
        let read = std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut header));
        read.is_ok() && ELF_AND_MACH_O.contains(&&header)
    };
    path.is_file() && (name.ends_with(".exe") || !is_library && has_header())
}

/// Which of the texts are in a file. It is read in pieces, since a game is about 100 MB.
fn contains<const N: usize>(path: &Path, texts: [&str; N]) -> io::Result<[bool; N]> {
    const PIECE_BYTES: u64 = 1 << 20;
    let overlap = texts.iter().map(|text| text.len()).max().unwrap_or(0);
    let (mut file, mut piece, mut found) = (std::fs::File::open(path)?, Vec::new(), [false; N]);
    while file.by_ref().take(PIECE_BYTES).read_to_end(&mut piece)? > 0 {
        let readable = String::from_utf8_lossy(&piece);
        for (text, found) in texts.iter().zip(&mut found) {
            *found |= readable.contains(text);
        }
        piece.drain(..piece.len().saturating_sub(overlap));
    }
    Ok(found)
}
