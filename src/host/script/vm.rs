//! A Luau VM as the engine has it, inside our limits, and the text of its errors.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::rc::{Rc, Weak};
use std::sync::OnceLock;

use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Function, IntoLuaMulti, Lua, VmState};

use super::{Script, Unwinding};
use crate::host::library::random::FAIR_EVERY;
use crate::host::{EPOCH_SECONDS, Edge, Host, Luck, limits};

/// What mlua, or a Luau newer than the engine's, adds to the globals.
const NOT_IN_THE_ENGINE: [&str; 5] =
    ["collectgarbage", "loadstring", "require", "integer", "class"];

/// How many stack lines to keep of a callback that is stopped. Each deeper line takes longer to find.
const LINES_KEPT: usize = 100;

const OUT_OF_MEMORY: &str = "not enough memory";

pub(super) fn new(
    host: &Host,
    engine_path: &str,
    unwinding: &Rc<RefCell<Option<Unwinding>>>,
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
    let is_high = host.options.luck.map(|luck| luck == Luck::High);
    let arguments = (globals, clock, EPOCH_SECONDS, seed, is_high, FAIR_EVERY);
    embedded(&lua, code, &SANDBOX)?.call::<()>(arguments)?;

    let (budget, unwinding) = (host.budget.clone(), unwinding.clone());
    let path = engine_path.to_owned();
    lua.set_interrupt(move |lua| match budget.spend(1) {
        Ok(()) if unwinding.borrow().is_none() => Ok(VmState::Continue),
        _ => {
            unwinding.borrow_mut().get_or_insert_with(|| {
                (String::new(), lines(lua, &path).take(LINES_KEPT).collect())
            });
            Err(mlua::Error::runtime("the callback is being ended"))
        }
    });
    Ok(lua)
}

pub(super) fn is_in(frame: &mlua::debug::Debug, path: &str) -> bool {
    frame.source().source.as_deref() == Some(path)
}

/// The lines of the file at `path` that are being executed, innermost first.
pub(super) fn lines(lua: &Lua, path: &str) -> impl Iterator<Item = usize> {
    let line =
        move |frame: &mlua::debug::Debug| frame.current_line().filter(|_| is_in(frame, path));
    (0..).map_while(move |level| lua.inspect_stack(level, line)).flatten()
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

/// Calls a script's functions. mlua's own call searches all globals to describe each error, which
/// slows a script that fails on every frame by half.
pub(super) struct Caller {
    xpcall: Function,
    locate: Function,
}

impl Caller {
    pub fn new(lua: &Lua, engine_path: &str) -> mlua::Result<Self> {
        static LOCATE: OnceLock<Vec<u8>> = OnceLock::new();
        let code = include_str!("../../../runtime/bridge/locate.luau");
        let locate = embedded(lua, code, &LOCATE)?.call(engine_path)?;
        Ok(Self { xpcall: lua.globals().raw_get("xpcall")?, locate })
    }

    pub fn call(
        &self,
        function: &Function,
        arguments: impl IntoLuaMulti,
    ) -> mlua::Result<mlua::Value> {
        match self.xpcall.call((function, &self.locate, arguments))? {
            (true, result) => Ok(result),
            (false, mlua::Value::Error(error)) => Err(*error),
            (false, thrown) => Err(match thrown.to_string()? {
                text if text.starts_with(OUT_OF_MEMORY) => mlua::Error::MemoryError(text),
                text => mlua::Error::RuntimeError(text),
            }),
        }
    }
}

/// A Lua function that runs `body` with the host and the calling script.
pub fn engine_function<A: mlua::FromLuaMulti, R: IntoLuaMulti>(
    host: &Host,
    lua: &Lua,
    body: impl Fn(&Host, &Rc<Script>, A) -> mlua::Result<R> + 'static,
) -> mlua::Result<Function> {
    let host = host.this.clone();
    lua.create_function(move |_, arguments| {
        enter_engine(&host, |host, script| body(host, script, arguments))
    })
}

/// Counts and traces a call of the running script.
#[inline(always)]
pub(super) fn enter_engine<R>(
    host: &Weak<Host>,
    body: impl FnOnce(&Host, &Rc<Script>) -> mlua::Result<R>,
) -> mlua::Result<R> {
    let caller = host.upgrade().and_then(|host| Some((host.current_script()?, host)));
    let (script, host) = caller.ok_or_else(|| mlua::Error::runtime("no script is running"))?;
    host.engine_calls.set(host.engine_calls.get() + 1);
    host.spend(limits::ENGINE_CALL_STEPS).map_err(mlua::Error::runtime)?;
    host.trace_edge(Edge::Entering);
    let result = body(&host, &script);
    host.trace_edge(Edge::Leaving);
    host.sample_watches();
    result
}

pub(super) fn is_out_of_memory(error: &mlua::Error) -> bool {
    match error {
        mlua::Error::CallbackError { cause, .. } => is_out_of_memory(cause),
        _ => matches!(error, mlua::Error::MemoryError(_)),
    }
}

/// The error's message as the game words it, and the innermost line of the script at `path`.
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
