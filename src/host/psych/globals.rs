//! The first values of a `.lua` script's variables.

use std::rc::Rc;

use super::scope::{Scope, element, property};
use crate::catalog::{self, LuaGlobal};
use crate::host::{CLIENT_PREFS, CONDUCTOR, FLX_G, Host, Outcome, PLAY_STATE, Script, Value};
use crate::project::song_path;

pub fn install(host: &Host, script: &Rc<Script>) -> Outcome {
    let scope = Scope::of(host, Some(script));
    script.set_proxy("this", &scope.game().cloned().map_or_else(|| scope.target_state(), Ok)?)?;
    for global in catalog::lua_globals().filter(|global| !matches!(global.ty, "proxy" | "table")) {
        script.set(host, global.name, initial_value(&scope, script, global)?);
    }
    Ok(())
}

fn initial_value(scope: &Scope, script: &Script, global: &LuaGlobal) -> Outcome<Value> {
    let host = scope.host;
    let listed = |class, list, index, otherwise: &str| {
        let entry = element(&host.class(class).field(list), host.class(PLAY_STATE).int(index));
        entry.ok().filter(|entry| !entry.is_null()).unwrap_or_else(|| otherwise.into())
    };
    let difficulty = || listed("backend.CoolUtil", "difficulties", "storyDifficulty", "Normal");
    let monitor = || super::object_at(host, &host.window()?, &["display", "bounds"]);
    Ok(match global.name {
        "scriptName" => script.object.field("scriptName"),
        "songLength" => host.music().map_or(0.0, |music| music.num("length")).into(),
        "songPath" => song_path(&evaluate(scope, "PlayState.SONG.song; ''")?.text()).into(),
        "difficultyName" => difficulty(),
        "difficultyPath" => song_path(&difficulty().text()).into(),
        "week" => listed("backend.game.WeekData", "weeksList", "storyWeek", ""),
        "version" => {
            host.class("states.menu.MainMenuState").text("psychEngineVersion").trim().into()
        }
        "buildTarget" => if host.is_android() { "android" } else { "windows" }.into(),
        "monitorWidth" => monitor()?.field("width"),
        "monitorHeight" => monitor()?.field("height"),
        _ => evaluate(scope, global.initial)?,
    })
}

/// The catalog's `initial`: a literal, or `Class.path` with the value to use outside a song after a `;`.
fn evaluate(scope: &Scope, initial: &str) -> Outcome<Value> {
    let (expression, outside_song) = initial.split_once("; ").unwrap_or((initial, ""));
    let mut path = expression.split('.');
    let classes = [PLAY_STATE, CONDUCTOR, CLIENT_PREFS, FLX_G, super::PATHS];
    let root = path.next();
    let Some(class) = classes.into_iter().find(|class| class.rsplit('.').next() == root) else {
        return Ok(literal(expression));
    };
    let host = scope.host;
    match path.try_fold(host.class(class).into(), |parent, name| property(host, &parent, name))? {
        Value::Null => Ok(literal(outside_song)),
        _ if scope.in_menu && expression.starts_with("PlayState.instance") => {
            Ok(literal(outside_song))
        }
        value => Ok(value),
    }
}

/// The literal that a text starts with, or null.
fn literal(text: &str) -> Value {
    match text.split(' ').next().unwrap_or_default() {
        quoted if quoted.starts_with('\'') => quoted.trim_matches('\'').into(),
        word => word.parse::<bool>().map_or_else(|_| word.parse::<f64>().ok().into(), Value::from),
    }
}
