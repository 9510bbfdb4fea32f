//! `require`, as the engine's Luau binding has it.

use std::cell::RefCell;
use std::rc::Rc;

use mlua::{Table, Value as Lua};
use rustc_hash::FxHashMap;

use super::Functions;
use crate::catalog::Dialect;
use crate::host::script::{ScriptSource, engine_function};
use crate::host::{Host, Outcome, Script, Thrown};

const FOLDERS: [&str; 4] = ["./", "mods/", "scripts/", "data/"];
const ENDINGS: [&str; 3] = [".lua", ".luau", "/init.lua"];

/// What `require('math')` and the like give: reduced versions of the standard libraries.
const REDUCED_LIBRARIES: &str = include_str!("../../../runtime/bridge/require.luau");

/// The folders from `addRequirePath`, by script.
#[derive(Default)]
struct AddedFolders(RefCell<FxHashMap<u32, Vec<String>>>);

fn loaded(script: &Script) -> mlua::Result<Table> {
    script.vm().globals().raw_get::<Table>("package")?.raw_get("loaded")
}

fn source(host: &Host, script: &Script, module: &str) -> Option<ScriptSource> {
    let added = host
        .state::<AddedFolders>()
        .0
        .borrow()
        .get(&script.object.id())
        .cloned()
        .unwrap_or_default();
    let (files, stem) = (host.files(), module.replace('.', "/"));
    let mut folders = FOLDERS.into_iter().chain(added.iter().map(String::as_str));
    let file = folders.find_map(|folder| {
        ENDINGS.iter().find_map(|ending| files.file(&format!("{folder}{stem}{ending}")))
    })?;
    ScriptSource::read(host, &file, Dialect::Lua)
}

fn load(host: &Host, script: &Script, module: &str) -> mlua::Result<Lua> {
    let libraries: Table = script.compile("require", REDUCED_LIBRARIES.as_bytes())?.call(())?;
    if let stand_in @ Lua::Table(_) = libraries.raw_get(module)? {
        host.warn(format!("require('{module}') gives a reduced stand-in, not the real library"));
        return Ok(stand_in);
    }
    let source = source(host, script, module)
        .ok_or_else(|| mlua::Error::runtime(format!("module {module} not found")))?;
    match script.compile(module, &source.bytes)?.call(())? {
        Lua::Nil => Ok(Lua::Boolean(true)),
        result => Ok(result),
    }
}

pub fn install(host: &Host, script: &Rc<Script>) -> Outcome {
    let lua = script.vm();
    let require = engine_function(host, lua, |host, script, module: String| {
        let mut result: Lua = loaded(script)?.raw_get(&*module)?;
        if result.is_nil() {
            result = load(host, script, &module)?;
            loaded(script)?.raw_set(module, &result)?;
        }
        Ok(result)
    })?;
    lua.globals().raw_set("package", lua.create_table_from([("loaded", lua.create_table()?)])?)?;
    Ok(lua.globals().raw_set("require", require)?)
}

pub(super) fn register(functions: &mut Functions) {
    functions
        .add("addRequirePath", |host, call| {
            let folder = format!("{}/", call.str(0).trim_end_matches(['/', '\\']));
            let added = host.state::<AddedFolders>();
            let mut added = added.0.borrow_mut();
            let folders = added.entry(call.script.object.id()).or_default();
            folders.extend((!folders.contains(&folder)).then_some(folder));
            Ok(())
        })
        .add("clearRequireCache", |_, call| {
            let cache = loaded(call.script)?;
            call[0]
                .as_str()
                .map_or_else(|| cache.clear(), |module| cache.raw_remove(module))
                .map_err(Thrown::from)
        });
}
