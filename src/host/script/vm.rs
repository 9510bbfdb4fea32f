//! A Luau VM as the engine has it, inside our limits, and the text of its errors.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::OnceLock;

use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Function, IntoLuaMulti, Lua, VmState};

use super::Script;
use crate::host::{EPOCH_SECONDS, Edge, Host, limits};

/// What mlua, or a Luau newer than the engine's, adds to the globals.
const NOT_IN_THE_ENGINE: [&str; 5] =
    ["collectgarbage", "loadstring", "require", "integer", "class"];

pub(super) fn new<T: 'static>(
    host: &Host,
    engine_path: &str,
    unwinding: &Rc<RefCell<Option<T>>>,
) -> mlua::Result<Lua> {
    static SANDBOX: OnceLock<Vec<u8>> = OnceLock::new();
    let lua = Lua::new();
    if host.is_traced() {
        lua.set_compiler(Compiler::new().set_coverage_level(1));
    }
    let globals = lua.globals();
    for name in NOT_IN_THE_ENGINE {
        globals.raw_remove(name)?;
    }
    globals.raw_set("_VERSION", "Luau")?;

    // Without the extension, so that a migrated script draws the numbers that its source drew.
    let stem = engine_path.rsplit_once('.').map_or(engine_path, |(stem, _)| stem);
    let seed = rustc_hash::FxBuildHasher.hash_one((stem, host.options.seed)) as u32 >> 1;
    let clock = engine_function(host, &lua, |host, _, ()| Ok(host.read_clock()))?;
    let code = include_str!("../../../runtime/bridge/sandbox.luau");
    embedded(&lua, code, &SANDBOX)?.call::<()>((globals, clock, EPOCH_SECONDS, seed))?;

    let (budget, unwinding) = (host.budget.clone(), unwinding.clone());
    lua.set_interrupt(move |_| match budget.spend(1) {
        Ok(()) if unwinding.borrow().is_none() => Ok(VmState::Continue),
        _ => Err(mlua::Error::runtime("the callback is being ended")),
    });
    Ok(lua)
}

/// The function that a file of `runtime/bridge` returns. It is compiled once.
pub(super) fn embedded(
    lua: &Lua,
    code: &str,
    bytecode: &OnceLock<Vec<u8>>,
) -> mlua::Result<Function> {
    let bytecode = bytecode.get_or_init(|| Compiler::new().compile(code).unwrap_or_default());
    lua.load(&bytecode[..]).set_name("bridge").set_mode(ChunkMode::Binary).call(())
}

/// A Lua function that runs `body` with the host and the calling script.
pub fn engine_function<A: mlua::FromLuaMulti, R: IntoLuaMulti>(
    host: &Host,
    lua: &Lua,
    body: impl Fn(&Host, &Rc<Script>, A) -> mlua::Result<R> + 'static,
) -> mlua::Result<Function> {
    let host = host.this.clone();
    lua.create_function(move |_, arguments| {
        let caller = host.upgrade().and_then(|host| Some((host.current_script()?, host)));
        let (script, host) = caller.ok_or_else(|| mlua::Error::runtime("no script is running"))?;
        host.engine_calls.set(host.engine_calls.get() + 1);
        host.spend(limits::ENGINE_CALL_STEPS).map_err(mlua::Error::runtime)?;
        host.trace_edge(Edge::Entering);
        let result = body(&host, &script, arguments);
        host.trace_edge(Edge::Leaving);
        result
    })
}

pub(super) fn is_out_of_memory(error: &mlua::Error) -> bool {
    match error {
        mlua::Error::CallbackError { cause, .. } => is_out_of_memory(cause),
        _ => matches!(error, mlua::Error::MemoryError(_)),
    }
}

/// The message as the game shows it, and the innermost line of the script at `path`.
pub(super) fn explain(error: &mlua::Error, path: &str) -> (String, Option<usize>) {
    let line_in = |text: &str| {
        let (_, rest) = text.split_once(&format!("[string \"{path}\"]:"))?;
        rest.split(':').next()?.parse().ok()
    };
    let whole = match error {
        mlua::Error::CallbackError { cause, traceback } => {
            return (explain(cause, path).0, line_in(traceback));
        }
        mlua::Error::SyntaxError { message, .. } | mlua::Error::RuntimeError(message) => {
            message.clone()
        }
        other => other.to_string(),
    };
    let message = whole.split("\nstack traceback:").next().unwrap_or_default().trim();
    let is_text = !message.is_empty() && !message.starts_with("table: 0x");
    (if is_text { message } else { "unknown error" }.to_owned(), line_in(&whole))
}
