//! Scripted states: a `.lua` or `.lscript` in `states/` that stands in for one of the game's menus.

mod lscript;
mod lua;

use std::rc::Rc;

use super::script::{STOP, ScriptSource};
use super::{Definitions, Host, Obj, Outcome, Script, Thrown, Value, flixel};
use crate::catalog::Dialect;
use crate::project::{File, Files, state_override};

/// A menu has no end of its own, so without `--seconds` it is watched for this long.
pub const DEFAULT_SECONDS: f64 = 10.0;

/// The script that replaces a state. A `.lua` hides a `.lscript` of the same name.
pub fn script_for_state(files: &Files, name: &str) -> Option<(File, Dialect)> {
    let find = |dialect: Dialect| {
        Some((files.find_in_mods(&format!("states/{name}.{}", dialect.extension()))?, dialect))
    };
    [Dialect::Lua, Dialect::LScript].into_iter().find_map(find)
}

/// Switches to a scripted state. As in the game, its constructor runs while the old state is current.
pub fn enter(host: &Host, name: &str) -> Outcome {
    let files = host.files();
    let (_, dialect) = script_for_state(&files, name)
        .ok_or_else(|| Thrown::exception(format!("no script for the state {name}")))?;
    if let Some(key) = state_override(name, dialect, |key| files.find_in_mods(key).is_some()) {
        host.warn(format!("the game runs {key} in place of this script"));
    }
    flixel::enter_state(host, &host.allocate("backend.MusicBeatState")?)?;
    let state = host.construct(
        if dialect == Dialect::Lua { lua::STATE } else { lscript::STATE },
        &[name.into()],
    )?;
    flixel::enter_state(host, &state)?;
    host.invoke(&state, "create", &[]).map(drop)
}

/// Makes the state's script and puts it in `field`. Its body has not run yet.
fn load(host: &Host, state: &Obj, key: &str, dialect: Dialect) -> Outcome<Option<Rc<Script>>> {
    let Some(file) = host.files().find(key) else {
        host.error(format!("{}: State script not found: {key}", state.shape().short_name()));
        return Ok(None);
    };
    let Some(source) = ScriptSource::read(host, &file, dialect) else { return Ok(None) };
    let script = Script::new(host, source, dialect == Dialect::Lua)?;
    state.store(dialect.extension(), &script.object);
    Ok(Some(script))
}

fn script_of(state: &Obj) -> Option<Rc<Script>> {
    Script::of(&state.try_child("lua").or_else(|| state.try_child("lscript"))?)
}

/// Sends a callback to the state's script. Null stands for `Function_Continue`.
fn call(host: &Host, state: &Obj, name: &str, arguments: &[Value]) -> Value {
    script_of(state)
        .filter(|script| !script.is_paused())
        .map_or(Value::Null, |script| script.call(host, name, arguments))
}

fn stops(host: &Host, state: &Obj, name: &str, arguments: &[Value]) -> bool {
    call(host, state, name, arguments).as_str() == Some(STOP)
}

fn beat_if_due(host: &Host, state: &Obj) {
    if state.int("curStep") % 4 == 0 {
        call(host, state, "onBeatHit", &[]);
    }
}

fn destroy(host: &Host, state: &Obj) {
    if call(host, state, "onDestroy", &[]).differs_from(&STOP.into()) {
        call(host, state, "onDestroyPost", &[]);
    }
    script_of(state).inspect(|script| script.close());
}

pub fn define(classes: &mut Definitions) {
    lua::define(classes);
    lscript::define(classes);
    for (class, relay) in [(lua::STATE, "callOnLuas"), (lscript::STATE, "callOnLScript")] {
        classes
            .class(class)
            .action("beatHit", |host, this, _| drop(call(host, this, "onBeatHit", &[])))
            .action("destroy", |host, this, _| destroy(host, this))
            .method(relay, |host, this, args| {
                Ok(super::script::or_continue(call(host, this, args.str(0), &args[1].elements())))
            });
    }
}
