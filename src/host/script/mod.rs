//! Scripts: one Luau VM each, joined to the object model by the engine's two bridges.

mod convert;
mod dispatch;
mod loops;
mod lscript_globals;
mod objects;
mod proxy;
mod stack;
mod string_cache;
mod used_names;
mod vm;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::limits::{self, Limit};
use super::log::{Location, MessageKind};
use super::{Args, Host, Obj, Outcome, Thrown, Value};
use crate::catalog::{self, Dialect};
pub use dispatch::{Broadcast, CONTINUE, STOP};
pub use objects::{define, or_continue};
use used_names::{NameHash, UsedNames};
pub use vm::engine_function;

/// The class that wraps a Lua function once it is passed to the engine. Calling the wrapper does nothing.
pub const LUA_CALLBACK: &str = "llua.LuaCallback";

/// Each Haxe exception that unwinds a `.lua` leaks one of Luau's 200 C stack levels.
const EXCEPTIONS_UNTIL_OVERFLOW: u32 = 199;

/// The contents and paths of a script's file.
pub struct ScriptSource {
    pub dialect: Dialect,
    /// The path to show to the user.
    pub shown_path: String,
    /// The path as the engine has it: `mods/<mod>/scripts/x.lua`.
    pub engine_path: String,
    /// The bytes that the engine passes to Luau.
    pub bytes: Vec<u8>,
}

/// An exception's text, and the script's lines that were being executed, innermost first.
type Unwinding = (String, Vec<usize>);

/// The entry under "Not simulated" for a callback that was too slow to run to its end.
const REST_OF_CALLBACK: &str = "the rest of a callback that freezes the game";

pub struct Script {
    pub dialect: Dialect,
    pub shown_path: String,
    pub engine_path: String,
    /// The `FunkinLua` or `FunkinLScript`, which holds `paused` and `closed`.
    pub object: Obj,
    /// A `.lua` that runs as a `LuaSState`.
    pub menu_mode: bool,
    lua: mlua::Lua,
    caller: vm::Caller,
    globals: mlua::Table,
    bytes: Vec<u8>,
    used_names: UsedNames,
    ref_field: mlua::LuaString,
    /// The objects behind its proxies, by id.
    refs: RefCell<FxHashMap<u32, Obj>>,
    /// The engine functions that a `.lscript` has as globals.
    bindings: RefCell<FxHashMap<String, Value>>,
    /// The Haxe exception, or the limit, that is unwinding the current callback.
    unwinding: Rc<RefCell<Option<Unwinding>>>,
    exceptions: Cell<u32>,
    /// How many steps one of its callbacks may take.
    step_limit: Cell<u64>,
    strings: string_cache::StringCache,
    /// An empty argument list that each engine call reuses, to save an allocation.
    reusable_args: Cell<Args>,
    /// Its number in the watchdog's list of scripts.
    number: usize,
}

impl Script {
    /// A VM with the dialect's globals. The body has not run yet.
    pub fn new(host: &Host, source: ScriptSource, menu_mode: bool) -> Outcome<Rc<Self>> {
        host.scripts_made.set(host.scripts_made.get() + 1);
        if host.scripts_made.get() > limits::SCRIPTS {
            host.exceed(Limit::Scripts);
            return Err(Thrown::exception(Limit::Scripts.reason()));
        }
        let ScriptSource { dialect, shown_path, engine_path, bytes } = source;
        let unwinding = Rc::default();
        let lua = vm::new(host, &engine_path, &unwinding)?;
        let script = Rc::new(Self {
            object: objects::wrapper(host, dialect, &engine_path, menu_mode)?,
            caller: vm::Caller::new(&lua, &engine_path)?,
            globals: lua.globals(),
            ref_field: proxy::install(host, &lua, dialect)?,
            used_names: UsedNames::of(&bytes),
            refs: RefCell::default(),
            bindings: RefCell::default(),
            exceptions: Cell::new(0),
            step_limit: Cell::new(limits::STEPS),
            strings: Default::default(),
            reusable_args: Cell::default(),
            number: host.budget.heartbeat.register(&shown_path),
            dialect,
            shown_path,
            engine_path,
            menu_mode,
            lua,
            bytes,
            unwinding,
        });
        script.object.set_native(script.clone());
        match dialect {
            Dialect::Lua => {
                // The engine works for a `.lua` on every frame, even if it has no `onUpdate`.
                script.used_names.add(NameHash::of("onUpdate"));
                super::psych::install(host, &script)?;
            }
            Dialect::LScript => lscript_globals::install(host, &script)?,
        }
        Ok(script)
    }

    /// The script that a `FunkinLua` or `FunkinLScript` object stands for.
    pub fn of(object: &Obj) -> Option<Rc<Self>> {
        object.native()
    }

    pub fn is_closed(&self) -> bool {
        self.object.flag("closed")
    }

    fn is_blank(&self) -> bool {
        self.bytes.iter().all(u8::is_ascii_whitespace)
    }

    pub fn is_paused(&self) -> bool {
        self.object.flag("paused")
    }

    /// No later callback reaches it. The one that is running goes on to its end.
    pub fn close(&self) {
        self.object.store("closed", true);
    }

    /// Runs the top level. A script whose body fails is closed.
    pub fn run_body(self: &Rc<Self>, host: &Host) {
        let path = &self.engine_path;
        let failure = format!("Failed to parse script at {path}");
        let ran = if self.bytes.is_empty() && self.dialect == Dialect::LScript {
            let text = format!("{failure}: the script is empty");
            host.report(MessageKind::Error, self.at(None), text);
            None
        } else {
            let body = self.protected(host, || failure, || self.compile(path, &self.bytes));
            body.iter().for_each(|body| host.trace_body(self, body));
            let failure = || format!("Failed to run script at {path}");
            body.and_then(|body| self.protected(host, failure, || body.call::<()>(())))
        };
        if ran.is_none() {
            self.close();
        }
    }

    /// Text only: a file that holds Luau bytecode could take the VM down.
    pub fn compile(&self, name: &str, code: &[u8]) -> mlua::Result<mlua::Function> {
        self.lua.load(code).set_name(name).set_mode(mlua::chunk::ChunkMode::Text).into_function()
    }

    pub fn vm(&self) -> &mlua::Lua {
        &self.lua
    }

    /// Whether its code can get at a global of this name.
    pub fn may_use(&self, name: &str) -> bool {
        self.used_names.has(NameHash::of(name))
    }

    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }

    pub fn has_global(&self, name: &str) -> bool {
        self.globals.raw_get(name).is_ok_and(|value: mlua::Value| !value.is_nil())
    }

    pub fn has_function(&self, name: &str) -> bool {
        !self.is_closed() && self.function(name).is_some()
    }

    fn function(&self, name: &str) -> Option<mlua::Function> {
        match self.globals.raw_get(name) {
            Ok(mlua::Value::Function(function)) => Some(function),
            _ => None,
        }
    }

    /// Calls a global function. Null stands for `Function_Continue`, and for no result.
    pub fn call(self: &Rc<Self>, host: &Host, name: &str, arguments: &[Value]) -> Value {
        if self.is_closed() {
            return Value::Null;
        }
        if !self.accepts(host, name) || (self.dialect == Dialect::LScript && self.is_paused()) {
            return Value::Null;
        }
        let function = self.function(name);
        let is_polled = self.dialect == Dialect::Lua && name == "onUpdate" && !self.is_blank();
        if function.is_none() && !is_polled {
            return Value::Null;
        }
        let failure = || format!("Failed to call function \"{name}\" at {}", self.engine_path);
        let result = self.protected(host, failure, || {
            if self.dialect == Dialect::Lua {
                super::psych::before_callback(host, self, name, arguments)
                    .map_err(mlua::Error::runtime)?;
            }
            function.map_or(Ok(Value::Null), |function| self.apply(host, &function, arguments))
        });
        result.filter(|result| result.as_str() != Some(CONTINUE)).unwrap_or_default()
    }

    /// Runs a Lua function that this script passed to the engine, which only `stepEvent` ever does.
    pub fn call_wrapped(self: &Rc<Self>, host: &Host, callback: &Obj) {
        let wrapped =
            callback.native::<convert::WrappedFunction>().filter(|h| h.owner == self.object.id());
        if let Some(wrapped) = wrapped {
            let failure = || format!("Failed to call a function at {}", self.engine_path);
            self.protected(host, failure, || self.apply(host, &wrapped.function, &[]));
        }
    }

    fn accepts(&self, host: &Host, name: &str) -> bool {
        let accepted = is_dispatchable(self.dialect, name);
        if !accepted {
            host.error(format!("\"{name}\" is not a dispatchable callback, skipping it"));
        }
        accepted
    }

    fn apply(
        &self,
        host: &Host,
        function: &mlua::Function,
        arguments: &[Value],
    ) -> mlua::Result<Value> {
        if self.exceptions.get() >= EXCEPTIONS_UNTIL_OVERFLOW {
            return Err(mlua::Error::runtime("C stack overflow (after 199 engine exceptions)"));
        }
        let result = match arguments {
            [] => self.caller.call(function, ()),
            [only] => self.caller.call(function, self.push(host, only)?),
            _ => {
                let all = arguments.iter().map(|argument| self.push(host, argument));
                self.caller.call(function, all.collect::<mlua::Result<mlua::MultiValue>>()?)
            }
        }?;
        self.pull_quietly(host, &result)
    }

    /// Sets a global as the engine does: a copy in a `.lua`, a new proxy or a bound function in a `.lscript`.
    pub fn set(&self, host: &Host, name: &str, value: impl Into<Value>) {
        if self.is_closed() {
            return;
        }
        let value = value.into();
        if matches!(value, Value::Function(_)) {
            self.used_names.add(NameHash::of(name));
        }
        let converted = match (value, self.dialect) {
            (function @ Value::Function(_), Dialect::LScript) => self.bind(name, function),
            (value, _) => self.push(host, &value),
        };
        // Fails only where the script has used up its memory or frozen its own globals.
        let _ = converted.and_then(|value| self.globals.raw_set(name, value));
    }

    /// Sets a global to a live proxy, which is how a `.lua` gets `this`.
    pub fn set_proxy(&self, name: &str, object: &Obj) -> Outcome {
        Ok(self.globals.raw_set(name, self.fresh_proxy(object)?)?)
    }

    pub fn get(&self, host: &Host, name: &str) -> Value {
        let value = self.globals.raw_get(name);
        value.and_then(|value| self.pull_quietly(host, &value)).unwrap_or_default()
    }

    fn push(&self, host: &Host, value: &Value) -> mlua::Result<mlua::Value> {
        match (value, self.dialect) {
            (Value::Object(object), Dialect::LScript) => self.fresh_proxy(object),
            _ => self.copy_to_lua(host, value),
        }
    }

    /// Runs Lua code, and reports its failure after the words that `failure` gives.
    fn protected<T>(
        self: &Rc<Self>,
        host: &Host,
        failure: impl FnOnce() -> String,
        run: impl FnOnce() -> mlua::Result<T>,
    ) -> Option<T> {
        host.sample_watches();
        host.running.borrow_mut().push(self.clone());
        host.budget.heartbeat.enter(self.number);
        // Only while the script runs: under a limit, mlua guards each access to its globals, slowly.
        let outer_limit = self.lua.set_memory_limit(limits::SCRIPT_MEMORY).unwrap_or(0);
        let spent = host.budget.spent();
        let result = host.budget.within(self.step_limit.get(), run);
        let _ = self.lua.set_memory_limit(outer_limit);
        host.running.borrow_mut().pop();
        let exception = self.unwinding.take();
        if let Err(error) = &result
            && vm::is_out_of_memory(error)
        {
            host.exceed(Limit::Memory);
        }
        let failed = result.as_ref().err().map(|error| vm::explain(error, &self.engine_path));
        match (host.budget.exceeded(), exception, failed) {
            // Another script used up the steps, and this one was only called from its loop.
            (Some(Limit::Steps), ..) if !host.budget.was_used_up_since(spent) => {}
            (Some(limit), exception, failed) => {
                let stack = exception.map(|(_, stack)| stack).unwrap_or_default();
                let line = stack.first().copied().or(failed.and_then(|(_, line)| line));
                match limit == Limit::Steps && self.would_end_by_itself(host, &stack) {
                    true => self.skip_rest_of_callback(host, line),
                    false => self.stop(host, limit, line),
                }
                let is_its_own_caller = host.running.borrow().iter().any(|it| Rc::ptr_eq(it, self));
                if limit == Limit::Steps && !is_its_own_caller && host.current_script().is_some() {
                    host.budget.go_back_to(spent);
                }
            }
            (_, Some((exception, stack)), _) => {
                self.exceptions.set(self.exceptions.get() + 1);
                let text = format!("{}: engine exception: {exception}", failure());
                host.report(MessageKind::Error, self.at(stack.first().copied()), text);
            }
            (_, _, Some((text, line))) => {
                let text = self.name_android_function(host, text, line);
                host.report(MessageKind::Error, self.at(line), format!("{}: {text}", failure()));
            }
            _ => {}
        }
        if host.running.borrow().is_empty() {
            host.budget.renew();
        }
        result.ok()
    }

    /// Luau's error does not say which function was nil, so this looks for an Android one in the line.
    fn name_android_function(&self, host: &Host, error: String, line: Option<usize>) -> String {
        if host.is_android() || !error.ends_with("attempt to call a nil value") {
            return error;
        }
        let code =
            line.and_then(|line| self.bytes.split(|&byte| byte == b'\n').nth(line.checked_sub(1)?));
        let is_android_only = |name: &&str| catalog::is_android_only(self.dialect, name);
        match used_names::names_in(code.unwrap_or_default()).find(is_android_only) {
            Some(name) => {
                format!("{error} (`{name}` exists only on Android: try --platform android)")
            }
            None => error,
        }
    }

    /// Runs Haxe code of this script that the engine calls by itself, such as a tween's `onComplete`.
    /// Nothing catches an exception there, so it closes the game.
    pub fn run_for_engine<T>(
        self: &Rc<Self>,
        host: &Host,
        run: impl FnOnce() -> Outcome<T>,
    ) -> Outcome<T> {
        host.sample_watches();
        host.running.borrow_mut().push(self.clone());
        host.budget.heartbeat.enter(self.number);
        let result = run();
        host.running.borrow_mut().pop();
        host.budget.renew();
        result.map_err(|thrown| {
            host.blame(&self.at(None));
            Thrown::exception(format!("{thrown}, in a Haxe function of {}", self.shown_path))
        })
    }

    /// Whether a callback that ran out of steps is slow and not endless. Never in a replay, where the
    /// original and the migrated script would be stopped at different places.
    fn would_end_by_itself(&self, host: &Host, stack: &[usize]) -> bool {
        !host.is_traced()
            && !host.budget.ran_out_in_haxe()
            && loops::are_all_counted(&self.bytes, stack)
    }

    fn skip_rest_of_callback(&self, host: &Host, line: Option<usize>) {
        let text = "these loops do so much at once that the game freezes until they end; \
                    the rest of this callback is skipped here";
        host.report(MessageKind::Warning, self.at(line), text.to_owned());
        host.not_simulated(REST_OF_CALLBACK, &[], true);
        self.step_limit.set(limits::STEPS_AFTER_A_CUT);
    }

    fn stop(&self, host: &Host, limit: Limit, line: Option<usize>) {
        if !self.is_closed() {
            let text = format!("the script was stopped: {}", limit.reason());
            host.report(MessageKind::Error, self.at(line), text);
            self.close();
            self.refs.take();
        }
    }

    pub fn at(&self, line: Option<usize>) -> Location {
        Location { script: Some(self.shown_path.clone()), line }
    }

    /// The line of this script that called the engine function now running, if `is_wanted` accepts it.
    pub fn calling_line(&self, is_wanted: impl FnOnce(usize) -> bool) -> Option<usize> {
        let line = |frame: &mlua::debug::Debug| {
            frame
                .current_line()
                .filter(|&line| is_wanted(line) && vm::is_in(frame, &self.engine_path))
        };
        self.lua.inspect_stack(1, line).flatten()
    }

    /// The lines of this script that are being executed, innermost first.
    pub fn lines(&self) -> impl Iterator<Item = usize> {
        vm::lines(&self.lua, &self.engine_path)
    }
}

fn is_dispatchable(dialect: Dialect, name: &str) -> bool {
    dialect == Dialect::Lua || catalog::callback(name).is_some_and(|callback| callback.whitelisted)
}

impl Host {
    /// The script whose code is running.
    #[inline]
    pub fn current_script(&self) -> Option<Rc<Script>> {
        self.running.borrow().last().cloned()
    }

    pub fn location(&self) -> Location {
        self.current_script().map(|script| script.at(script.lines().next())).unwrap_or_default()
    }
}

impl From<mlua::Error> for Thrown {
    fn from(error: mlua::Error) -> Self {
        Self::LuaError(vm::explain(&error, "").0.into())
    }
}
