//! Effects that outlast the song: writes to preferences, saves, files and the window.

use crate::analysis::{Access, Act, Analysis, Form, Namespace, Pattern, Root, Ty, Usage};
use crate::catalog::{self, Changes};

/// Classes whose statics the engine sets afresh for each song.
const RESET_CLASSES: [&str; 3] = ["GameOverSubstate", "PauseSubState", "Conductor"];
/// Statics of `PlayState` and `FlxG` that lead to objects of this song alone.
const SONG_STATICS: [&str; 8] =
    ["instance", "SONG", "isPixelStage", "camera", "cameras", "state", "random", "keys"];
/// Statics of `FlxG` whose fields persist, but whose methods act only on this song.
const SONG_SERVICES: [&str; 7] =
    ["sound", "mouse", "gamepads", "bitmap", "log", "overlap", "collide"];
/// Classes of the save file, the window and the system.
const SYSTEM_CLASSES: [&str; 10] = [
    "Highscore",
    "Achievements",
    "Lib",
    "Application",
    "Window",
    "FlxSave",
    "Main",
    "Sys",
    "File",
    "FileSystem",
];

/// Whether a write to this static, or a call of it, can be felt after the song.
pub fn outlasts_song(class: &str, member: &str) -> bool {
    let class = class.rsplit('.').next().unwrap_or(class);
    match class {
        "PlayState" | "FlxG" => !SONG_STATICS.contains(&member),
        "ClientPrefs" | "WeekData" => true,
        _ if SYSTEM_CLASSES.contains(&class) => true,
        _ => {
            !RESET_CLASSES.contains(&class) && !class.starts_with("Flx") && class.ends_with("State")
        }
    }
}

fn is_persistent_use(class: &str, member: &str, is_call: bool) -> bool {
    let is_service = is_call && class.ends_with("FlxG") && SONG_SERVICES.contains(&member);
    outlasts_song(class, member) && !is_service
}

/// A `.lua` with none of these words has no persistent effect, and need not be parsed to know it.
pub fn telltale_words() -> impl Iterator<Item = &'static str> {
    let functions = catalog::functions().filter(|function| function.changes == Changes::Persistent);
    let others = ["setPropertyFromClass", "callMethodFromClass", "runHaxeCode", "this"];
    functions.map(|function| function.name).chain(others)
}

pub fn is_persistent_access(analysis: &Analysis, access: &Access) -> bool {
    let is_call = matches!(access.usage, Usage::Call(_));
    if !is_call && !matches!(access.usage, Usage::Write(_)) {
        return false;
    }
    let member = access.steps.first().and_then(|step| step.name()).unwrap_or_default();
    match access.root_type {
        Ty::Class(class) if class.path == "Reflect" => member.starts_with("set") || member == "callMethod",
        Ty::Class(class) => is_persistent_use(class.path, member, is_call),
        // A class that does not resolve takes no write until its own fix. An unknown one may be any.
        _ if access.root == Root::Class && access.form == Form::Path => {
            let classes = analysis.patterns(analysis.ast.args(access.expr)[0]);
            classes.iter().any(|class| class.exact().is_none_or(|class| {
                catalog::is_importable(class) && outlasts_song(class, member)
            }))
        }
        // As in `local save = FlxG.save`, and then `save.data.best = 1`.
        _ => access.steps.iter().any(|step| {
            matches!(step.owner, Ty::Object(class, _) if SYSTEM_CLASSES.contains(&class.short_name()))
        }),
    }
}

/// Whether any Haxe code of the script has a persistent effect. One snippet can call another's functions.
pub fn has_persistent_haxe(analysis: &Analysis) -> bool {
    let words = analysis.haxe_words();
    analysis.names(Namespace::Haxe, Act::Use).any(Pattern::is_anything)
        || SYSTEM_CLASSES.iter().chain(&["save", "window"]).any(|word| words.uses_member(word))
        || words.changes().any(|(class, member, is_call)| is_persistent_use(class, member, is_call))
}
