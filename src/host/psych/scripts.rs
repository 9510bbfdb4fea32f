//! One `.lua` script reaching another.

use std::rc::Rc;

use super::{Call, Functions};
use crate::catalog::Dialect;
use crate::host::script::Broadcast;
use crate::host::{Host, Outcome, Script, Thrown};
use crate::project::File;

/// The file that the first argument names: in the mods, as it stands, or in the game's assets.
fn file(host: &Host, call: &Call) -> Option<File> {
    let name = format!("{}.lua", call.str(0).strip_suffix(".lua").unwrap_or(call.str(0)));
    let files = host.files();
    files.find_in_mods(&name).or_else(|| files.file(&name)).or_else(|| files.find(&name))
}

fn existing_file(host: &Host, call: &Call) -> Option<File> {
    let file = file(host, call);
    if file.is_none() {
        call.warn(format_args!("there is no .lua script '{}'", call.str(0)));
    }
    file
}

fn running(host: &Host, file: Option<&File>) -> Outcome<Vec<Rc<Script>>> {
    let Some(file) = file else { return Ok(Vec::new()) };
    host.game()?;
    Ok(host
        .scripts(Dialect::Lua)
        .into_iter()
        .filter(|script| script.engine_path == file.path)
        .collect())
}

fn require_arguments(call: &Call, count: usize) -> Outcome {
    match (0..count).find(|&index| call[index].is_null()) {
        Some(index) => Err(Thrown::LuaError(
            format!("bad argument #{} to '{}' (string expected, got nil)", index + 1, call.name)
                .into(),
        )),
        None => Ok(()),
    }
}

fn call_on_luas(host: &Host, call: &Call) -> Outcome {
    require_arguments(call, 1)?;
    let (own_name, mut exclusions) = (call.script.get(host, "scriptName"), call[4].elements());
    exclusions.extend(call.flag(3).then(|| own_name.clone()));
    if !call.scope.in_menu {
        let how = Broadcast { honours_stops: !call.flag(2), exclusions: &exclusions };
        host.broadcast(Dialect::Lua, call.str(0), &call[1].elements(), how);
    } else if !exclusions.contains(&own_name) {
        call.script.call(host, call.str(0), &call[1].elements());
    }
    Ok(())
}

fn add_script(host: &Host, call: &Call) -> Outcome {
    let Some(file) = existing_file(host, call) else { return Ok(()) };
    let is_running = !running(host, Some(&file))?.is_empty();
    if is_running && !call.flag(1) {
        Ok(())
    } else {
        host.nested(|| host.load_script(&file, Dialect::Lua))
    }
}

/// The script is only taken off the list: its tweens and timers go on.
fn remove_script(host: &Host, call: &Call) -> Outcome {
    let scripts = running(host, existing_file(host, call).as_ref())?;
    match scripts.first() {
        Some(_) if call.flag(1) => call.warn("with a true second argument nothing is removed"),
        Some(script) => drop(host.game()?.child("luaArray")?.remove_item(&(&script.object).into())),
        None => {}
    }
    Ok(())
}

pub(super) fn register(functions: &mut Functions) {
    for (name, paused) in [("pauseScript", true), ("resumeScript", false)] {
        functions.add(name, move |host, call| {
            host.invoke(&call.script.object, "setPaused", &[paused.into()])
        });
    }
    functions
        .add("setScriptPaused", |host, call| {
            if !call.scope.in_menu {
                return Ok(host.set_script_paused(call.str(0), call.flag(1)));
            }
            let is_own = call.script.matches_tag(call.str(0));
            is_own.then(|| call.script.object.store("paused", &call[1]));
            Ok(is_own)
        })
        .add("close", |_, call| {
            call.script.close();
            Ok(true)
        })
        .add("getRunningScripts", |host, _| {
            let scripts = host.game()?.child("luaArray")?.objects();
            Ok(host.array(scripts.iter().map(|script| script.field("scriptName"))))
        })
        .add("isRunning", |host, call| Ok(!running(host, file(host, call).as_ref())?.is_empty()))
        .add("addLuaScript", add_script)
        .add("removeLuaScript", remove_script)
        .add("callOnLuas", call_on_luas)
        .void("callScript", |host, call| {
            require_arguments(call, 2)?;
            let scripts = running(host, existing_file(host, call).as_ref())?;
            Ok(scripts.first().map(|script| script.call(host, call.str(1), &call[2].elements())))
        })
        .add("getGlobalFromScript", |_, call| {
            require_arguments(call, 2)?;
            call.warn("the engine loses the value, so this always gives 0");
            Ok(())
        })
        .add("setGlobalFromScript", |host, call| {
            let scripts = running(host, existing_file(host, call).as_ref())?;
            scripts.iter().for_each(|script| script.set(host, call.str(1), &call[2]));
            Ok(())
        });
}
