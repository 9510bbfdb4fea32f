//! The engine's side of the proxy bridges. A failure is reported, and the script goes on.

use std::rc::Rc;
use std::sync::OnceLock;

use mlua::{MultiValue, Table, Value as Lua};

use super::convert::lossy;
use super::{Script, vm};
use crate::catalog::{Dialect, Reflect};
use crate::host::model::{number_text, parse_int};
use crate::host::{Host, Kind, Obj, Outcome, Value};

/// What the bridge's Lua side is told of a value: its kind, and then the value itself or an object's id.
type Description = (u8, Lua);

const NOTHING: Description = (0, Lua::Nil);
const VALUE: u8 = 1;
const FUNCTION: u8 = 2;
const REFERENCE: u8 = 3;

fn prefix(dialect: Dialect) -> &'static str {
    match dialect {
        Dialect::Lua => "__pklua_",
        Dialect::LScript => "__lscript_",
    }
}

/// Installs the bridge, and returns the name of the field that holds a proxy's id.
pub(super) fn install(
    host: &Host,
    lua: &mlua::Lua,
    dialect: Dialect,
) -> mlua::Result<mlua::LuaString> {
    static BRIDGE: OnceLock<Vec<u8>> = OnceLock::new();
    let engine = lua.create_table_from([
        ("index", vm::engine_function(host, lua, index)?),
        ("setprop", vm::engine_function(host, lua, assign)?),
        ("invoke", vm::engine_function(host, lua, invoke)?),
        ("call", vm::engine_function(host, lua, call_global)?),
        (
            "len",
            vm::engine_function(host, lua, |_, script, id| {
                Ok(script.target(id).map_or(0, |o| o.len()))
            })?,
        ),
        (
            "tostring",
            vm::engine_function(host, lua, |_, script, id| Ok(text_of(script.target(id))))?,
        ),
    ])?;
    let code = include_str!("../../../runtime/bridge/proxy.luau");
    vm::embedded(lua, code, &BRIDGE)?.call::<()>((prefix(dialect), engine, lua.globals()))?;
    lua.create_string(format!("{}ref", prefix(dialect)))
}

fn text_of(target: Option<Obj>) -> String {
    target.map_or("nil".into(), |object| Value::from(object).to_string())
}

impl Script {
    fn target(&self, id: Option<u32>) -> Option<Obj> {
        self.refs.borrow().get(&id?).cloned()
    }

    pub(super) fn object_behind(&self, table: &Table) -> Option<Obj> {
        self.target(table.raw_get(&self.ref_field).ok()?)
    }

    fn remember(&self, object: &Obj) -> u32 {
        self.refs.borrow_mut().entry(object.id()).or_insert_with(|| object.clone());
        object.id()
    }

    /// A new table, equal to no other proxy of the same object.
    pub(super) fn fresh_proxy(&self, object: &Obj) -> mlua::Result<Lua> {
        let proxy = self.lua.create_table_from([(&self.ref_field, self.remember(object))])?;
        let metatable: Lua = self.globals.raw_get(format!("{}proxy", prefix(self.dialect)))?;
        proxy.set_metatable(metatable.as_table().cloned())?;
        Ok(Lua::Table(proxy))
    }

    pub(super) fn bind(&self, name: &str, function: Value) -> mlua::Result<Lua> {
        self.bindings.borrow_mut().insert(name.to_owned(), function);
        self.globals.raw_get::<mlua::Function>("__lscript_bind")?.call(name)
    }

    fn describe(&self, host: &Host, value: &Value) -> mlua::Result<Description> {
        Ok(match value {
            Value::Null => NOTHING,
            Value::Object(object) => (REFERENCE, Lua::Number(self.remember(object).into())),
            Value::Function(_) => (FUNCTION, self.copy_to_lua(host, value)?),
            _ => (VALUE, self.copy_to_lua(host, value)?),
        })
    }

    fn describe_outcome(
        &self,
        host: &Host,
        outcome: Outcome<Value>,
        failure: impl FnOnce() -> String,
    ) -> mlua::Result<Description> {
        outcome.map(|value| self.describe(host, &value)).unwrap_or_else(|thrown| {
            if host.budget.exceeded().is_none() {
                host.error(format!("{}: {thrown}", failure()));
            }
            Ok(NOTHING)
        })
    }

    fn pull_all(&self, host: &Host, arguments: &MultiValue) -> mlua::Result<Vec<Value>> {
        arguments.iter().map(|argument| self.pull(host, argument)).collect()
    }
}

/// Runs `then` with the key as trimmed text, since the engine turns every key into that.
fn with_name<T>(key: &Lua, then: impl FnOnce(&str) -> T) -> Option<T> {
    let named = |name: &str| Some(name.trim()).filter(|name| !name.is_empty()).map(then);
    match key {
        Lua::String(text) => named(&lossy(&text.as_bytes())),
        Lua::Integer(number) => named(&number.to_string()),
        Lua::Number(number) => named(&number_text(*number)),
        Lua::Boolean(flag) => named(&flag.to_string()),
        // nil arrives as 0, like everywhere on the raw binding.
        Lua::Nil => named("0"),
        _ => None,
    }
}

/// The 0-based element that a 1-based key stands for.
fn element_index(target: &Obj, name: &str) -> Option<usize> {
    let position = (target.kind() == Kind::Array).then(|| parse_int(name))??;
    usize::try_from(position).ok()?.checked_sub(1)
}

fn read(host: &Host, target: &Obj, name: &str) -> Outcome<Value> {
    let is_unlisted =
        || target.shape().member(name).is_some_and(|m| m.reflect == Reflect::StaticAccessor);
    match (target.kind(), element_index(target, name)) {
        (_, Some(index)) => Ok(target.item(index)),
        (Kind::Map, _) => Ok(target.entry(name).unwrap_or_default()),
        (Kind::Class, _) if is_unlisted() => Ok(Value::Null),
        _ => host.get(target, name),
    }
}

fn is_constructor(target: &Obj, name: &str) -> bool {
    target.kind() == Kind::Class && name == "new"
}

fn index(
    host: &Host,
    script: &Rc<Script>,
    (id, key): (Option<u32>, Lua),
) -> mlua::Result<Description> {
    let Some(target) = script.target(id) else { return Ok(NOTHING) };
    if let (Kind::Array, &Lua::Integer(position @ 1..=0x7FFF_FFFF)) = (target.kind(), &key) {
        return script.describe(host, &target.item(position as usize - 1));
    }
    let described = with_name(&key, |name| match read(host, &target, name) {
        // The Lua side calls it back by name, so it needs no function from here.
        Ok(Value::Function(_)) => Ok((FUNCTION, Lua::Nil)),
        _ if is_constructor(&target, name) => Ok((FUNCTION, Lua::Nil)),
        outcome => script.describe_outcome(host, outcome, || format!("could not read \"{name}\"")),
    });
    described.unwrap_or(Ok(NOTHING))
}

fn write(host: &Host, target: &Obj, name: &str, value: Value) -> Outcome {
    match (target.kind(), element_index(target, name)) {
        (Kind::Map, _) => target.set_entry(name, value),
        (_, Some(index)) => {
            let (value, length) = (host.coerce(target.element_slot(), value, name), target.len());
            if index > length {
                host.warn("a write past the end of an array appends, whatever the index");
            }
            host.allow_length(length)?;
            target.edit_items(|items| match items.get_mut(index) {
                Some(item) => *item = value,
                None => items.push(value),
            });
        }
        _ => host.set(target, name, value)?,
    }
    Ok(())
}

fn assign(
    host: &Host,
    script: &Rc<Script>,
    (id, key, value): (Option<u32>, Lua, Lua),
) -> mlua::Result<bool> {
    let Some(target) = script.target(id) else { return Ok(false) };
    let is_nil = value.is_nil();
    let value = if is_nil { 0.into() } else { script.pull(host, &value)? };
    let written = with_name(&key, |name| {
        let outcome = write(host, &target, name, value);
        match (&outcome, script.dialect) {
            (Err(_), _) if host.budget.exceeded().is_some() => {}
            (Err(thrown), Dialect::LScript) => {
                host.error(format!("could not set \"{name}\": {thrown}"))
            }
            (Err(_), Dialect::Lua) => host
                .warn(format!("`{name}` stays in the proxy table, and never reaches the engine")),
            (Ok(()), _) if is_nil && read(host, &target, name).is_ok_and(|now| !now.is_null()) => {
                host.warn(format!("nil is stored in `{name}` as the number 0"));
            }
            _ => {}
        }
        outcome.is_ok()
    });
    Ok(written.unwrap_or(false))
}

fn invoke(
    host: &Host,
    script: &Rc<Script>,
    (id, key, arguments): (Option<u32>, Lua, MultiValue),
) -> mlua::Result<Description> {
    let Some(target) = script.target(id) else { return Ok(NOTHING) };
    let arguments = script.pull_all(host, &arguments)?;
    let described = with_name(&key, |name| {
        let outcome = match target.kind() {
            _ if is_constructor(&target, name) => {
                host.construct(target.shape().path, &arguments).map(Value::from)
            }
            Kind::Map => host.call(&target.entry(name).unwrap_or_default(), &arguments),
            _ => host.invoke(&target, name, &arguments),
        };
        script.describe_outcome(host, outcome, || format!("could not call \"{name}\""))
    });
    described.unwrap_or(Ok(NOTHING))
}

fn call_global(
    host: &Host,
    script: &Rc<Script>,
    (name, arguments): (String, MultiValue),
) -> mlua::Result<Description> {
    let Some(function) = script.bindings.borrow().get(&name).cloned() else { return Ok(NOTHING) };
    let arguments = match name.as_str() {
        "print" => arguments.iter().map(|value| script.pull_quietly(host, value)).collect(),
        _ => script.pull_all(host, &arguments),
    };
    let outcome = host.call(&function, &arguments?);
    script.describe_outcome(host, outcome, || format!("\"{name}\" failed"))
}
