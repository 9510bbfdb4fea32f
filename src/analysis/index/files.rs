//! Finding the scripts that can run while a mod is played, anywhere in the game folder.

use crate::analysis::Words;
use crate::project::{File, Mod, Role, Script};
use crate::source::Source;

/// Folders from which the engine loads a script when a chart names it.
const NAMED_FOLDERS: [&str; 4] = ["stages", "characters", "custom_events", "custom_notetypes"];

/// The files that the engine finds in the folders that it loads scripts from, each with its key.
fn engine_files(game_mod: &Mod) -> impl Iterator<Item = (String, File)> {
    let files = game_mod.files();
    let songs = files.list(&game_mod.engine_path("data")).into_iter().filter(|it| it.is_folder);
    let folders = NAMED_FOLDERS.into_iter().chain(["scripts"]).map(String::from);
    folders.chain(songs.map(|song| format!("data/{}", song.name))).flat_map(move |folder| {
        let found = files.scan(&folder, is_code).into_iter();
        found.map(move |file| (format!("{folder}/{}", file.name()), file))
    })
}

fn extension(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, extension)| extension)
}

fn is_code(name: &str) -> bool {
    matches!(extension(name), "lua" | "lscript" | "hx" | "hscript" | "hsc" | "hxs" | "py")
}

/// The mod's own scripts, then those of `mods`, the global mods and `assets`. Those keep their whole
/// engine path as their key. The second list has the HScript and Python files.
pub(super) fn find(game_mod: &Mod) -> (Vec<Script>, Vec<File>) {
    let (mut scripts, mut other_languages) = (game_mod.scripts().to_vec(), Vec::new());
    for (key, file) in engine_files(game_mod) {
        let Some(script) = game_mod.script(&key) else {
            other_languages.push(file);
            continue;
        };
        // Around a lone script, every key has the role `Lone`.
        let role = if key.starts_with("scripts/") && game_mod.is_lone() {
            Role::Global
        } else {
            script.role
        };
        if !script.engine_path.eq_ignore_ascii_case(&file.path) && role != Role::Lone {
            let path = file.disk_path().map_or(script.path, Into::into);
            scripts.push(Script {
                path,
                key: file.path.clone(),
                engine_path: file.path,
                role,
                ..script
            });
        }
    }
    (scripts, other_languages)
}

pub(super) fn text_of(game_mod: &Mod, script: &Script) -> Option<String> {
    Some(Source::decode(&game_mod.read(script).ok()?).text)
}

/// Python's strings and names are near enough to Haxe's for one lexer to find them.
pub(super) fn words_of(other_languages: &[File]) -> Words {
    let mut words = Words::default();
    for file in other_languages {
        let text = Source::decode(&file.read_script().unwrap_or_default()).text;
        match extension(file.name()) {
            "py" => text.lines().for_each(|it| words.add_haxe(it.split('#').next().unwrap_or(it))),
            _ => words.add_haxe(&text),
        }
    }
    words
}
