//! Copying values between Lua and Haxe, as the engine's Luau binding does.

use std::borrow::Cow;
use std::rc::Rc;

use mlua::{Table, Value as Lua};

use super::stack::{self, Argument, Frame};
use super::{LUA_CALLBACK, Script, vm};
use crate::catalog::Dialect;
use crate::host::{Args, Host, Kind, Obj, Outcome, Thrown, Value};

/// Deeper than this, a table most likely contains itself.
const MAX_DEPTH: usize = 100;

const BYTES_IN_STEP: usize = 64;

const DEAD_FUNCTION: &str = "the engine never calls a Lua function that it is handed; \
                             poll from onUpdate instead";

/// The Lua function inside a `LuaCallback`, and the script that it belongs to.
pub(super) struct WrappedFunction {
    pub owner: u32,
    pub function: mlua::Function,
}

/// The options for converting one Lua value to an engine value.
#[derive(Clone, Copy)]
struct Conversion {
    restores_proxies: bool,
    warns: bool,
    depth: usize,
}

impl Script {
    /// An argument or assigned value of a proxy. nil is null here.
    pub(super) fn pull(&self, host: &Host, value: &Lua) -> mlua::Result<Value> {
        self.to_engine(host, value, Conversion { restores_proxies: true, warns: true, depth: 0 })
    }

    /// A callback's result or a global. A Lua function in it gets no warning, since the script did not pass it.
    pub fn pull_quietly(&self, host: &Host, value: &Lua) -> mlua::Result<Value> {
        let restores_proxies = self.dialect == Dialect::LScript;
        self.to_engine(host, value, Conversion { restores_proxies, warns: false, depth: 0 })
    }

    fn to_engine(&self, host: &Host, value: &Lua, conversion: Conversion) -> mlua::Result<Value> {
        Ok(match value {
            Lua::Boolean(flag) => (*flag).into(),
            Lua::Integer(number) => (*number as f64).into(),
            Lua::Number(number) => (*number).into(),
            Lua::String(text) => self.text_to_engine(host, &text.as_bytes())?,
            Lua::Table(table) => self.table_to_engine(host, table, conversion)?.into(),
            Lua::Function(function) => {
                if conversion.warns {
                    host.warn(DEAD_FUNCTION);
                }
                let wrapper = host.allocate(LUA_CALLBACK).map_err(mlua::Error::runtime)?;
                wrapper.set_native(Rc::new(WrappedFunction {
                    owner: self.object.id(),
                    function: function.clone(),
                }));
                wrapper.into()
            }
            _ => Value::Null,
        })
    }

    #[inline(always)]
    fn text_to_engine(&self, host: &Host, bytes: &[u8]) -> mlua::Result<Value> {
        if bytes.len() >= BYTES_IN_STEP {
            host.spend((bytes.len() / BYTES_IN_STEP) as u64).map_err(mlua::Error::runtime)?;
        }
        Ok(self.strings.receive(bytes).into())
    }

    fn table_to_engine(
        &self,
        host: &Host,
        table: &Table,
        conversion: Conversion,
    ) -> mlua::Result<Obj> {
        if let Some(object) = self.object_behind(table) {
            if conversion.restores_proxies {
                return Ok(object);
            }
            if conversion.warns {
                host.warn("a proxy is not restored here: the engine gets a useless object instead");
            }
        }
        if conversion.depth > MAX_DEPTH {
            return Err(mlua::Error::runtime("stack overflow"));
        }
        let pairs: Vec<(Lua, Lua)> = table.pairs().collect::<mlua::Result<_>>()?;
        host.spend(4 + pairs.len() as u64 * 4).map_err(mlua::Error::runtime)?;
        let inner = Conversion { depth: conversion.depth + 1, ..conversion };
        let positions: Option<Vec<usize>> = pairs.iter().map(|(key, _)| position(key)).collect();
        if let Some((positions, &length)) =
            positions.as_ref().and_then(|p| Some((p, p.iter().max()?)))
        {
            host.allow_length(length).map_err(mlua::Error::runtime)?;
            let mut items = vec![Value::Null; length];
            for (position, (_, value)) in positions.iter().zip(&pairs).filter(|(p, _)| **p > 0) {
                items[position - 1] = self.to_engine(host, value, inner)?;
            }
            return Ok(host.array(items));
        }
        let object = host.anonymous([]);
        let inner = Conversion { restores_proxies: false, ..inner };
        for (key, value) in &pairs {
            if matches!(key, Lua::String(_) | Lua::Integer(_) | Lua::Number(_)) {
                let name = self.to_engine(host, key, inner)?.text();
                object.set_entry(&name, self.to_engine(host, value, inner)?);
            }
        }
        Ok(object)
    }

    /// Copies a value into Lua. The fields of an object are copied, but any object among them becomes nil.
    pub(super) fn copy_to_lua(&self, host: &Host, value: &Value) -> mlua::Result<Lua> {
        self.copy_at(host, value, 0)
    }

    fn copy_at(&self, host: &Host, value: &Value, depth: usize) -> mlua::Result<Lua> {
        Ok(match value {
            Value::Null => Lua::Nil,
            Value::Bool(flag) => Lua::Boolean(flag.get()),
            Value::Number(number) => Lua::Number(number.get()),
            Value::String(text) => {
                self.strings.send(&self.lua, text, |text| Ok(Lua::String(text.clone())))?
            }
            Value::Function(_) => {
                let function = value.clone();
                let call = move |host: &Host, _: &Rc<Script>, args: &mut Args| {
                    host.call(&function, args.all())
                };
                Lua::Function(self.raw_function(host, true, call)?)
            }
            Value::Object(_) if depth > MAX_DEPTH => {
                return Err(mlua::Error::runtime("stack overflow"));
            }
            Value::Object(object) => self.copy_object(host, object, depth)?,
        })
    }

    fn copy_object(&self, host: &Host, object: &Obj, depth: usize) -> mlua::Result<Lua> {
        host.spend(4 + object.len() as u64).map_err(mlua::Error::runtime)?;
        let fields = match object.kind() {
            Kind::Array => {
                let items = object.items().to_vec();
                let table = self.lua.create_table()?;
                for (index, item) in items.iter().enumerate() {
                    table.raw_set(index + 1, self.copy_at(host, item, depth + 1)?)?;
                }
                return Ok(Lua::Table(table));
            }
            Kind::Map => object.entries(),
            Kind::EnumValue => return Ok(Lua::Nil),
            _ if depth > 0 => return Ok(Lua::Nil),
            Kind::Anonymous => object.entries(),
            Kind::Instance | Kind::Class => {
                // The script has not asked for each field, so none is listed as not simulated.
                let read = |name: &'static str| match object.shape().is_unsimulated(name) {
                    true => (name.into(), object.field(name)),
                    false => (name.into(), host.get(object, name).unwrap_or_default()),
                };
                object.shape().members().map(|member| read(member.name)).collect()
            }
        };
        let table = self.lua.create_table()?;
        for (name, field) in fields {
            table.raw_set(&*name, self.copy_at(host, &field, depth + 1)?)?;
        }
        Ok(Lua::Table(table))
    }

    /// Binds a function as Psych's functions are bound: a nil argument arrives as 0, a null result
    /// returns as 0, and an exception ends the callback.
    pub fn raw_function(
        &self,
        host: &Host,
        warns_of_functions: bool,
        body: impl Fn(&Host, &Rc<Script>, &mut Args) -> Outcome<Value> + 'static,
    ) -> mlua::Result<mlua::Function> {
        let conversion =
            Conversion { restores_proxies: false, warns: warns_of_functions, depth: 0 };
        let host = host.this.clone();
        stack::function(&self.lua, move |mut frame| {
            vm::enter_engine(&host, |host, script| {
                let mut args = script.reusable_args.take();
                script.collect(host, &mut frame, conversion, &mut args)?;
                let outcome = body(host, script, &mut args);
                args.clear();
                script.reusable_args.set(args);
                match outcome {
                    Ok(Value::Null) => Ok(frame.give_number(0.0)),
                    Ok(Value::Bool(flag)) => Ok(frame.give_bool(flag.get())),
                    Ok(Value::Number(number)) => Ok(frame.give_number(number.get())),
                    Ok(Value::String(text)) => {
                        script.strings.send(&script.lua, &text, |text| frame.give(text))
                    }
                    Ok(result) => frame.give(script.copy_to_lua(host, &result)?),
                    Err(thrown) => Err(script.raise(thrown)),
                }
            })
        })
    }

    #[inline(always)]
    fn collect(
        &self,
        host: &Host,
        frame: &mut Frame,
        conversion: Conversion,
        args: &mut Args,
    ) -> mlua::Result<()> {
        for argument in frame {
            args.push(match argument {
                Argument::Nil => 0.into(),
                Argument::Bool(flag) => flag.into(),
                Argument::Number(number) => number.into(),
                Argument::Bytes(bytes) => self.text_to_engine(host, bytes)?,
                Argument::Other(other) => self.to_engine(host, &other.value()?, conversion)?,
            });
        }
        Ok(())
    }

    #[cold]
    fn raise(&self, thrown: Thrown) -> mlua::Error {
        if !matches!(thrown, Thrown::LuaError(_)) {
            self.unwinding.replace(Some((thrown.to_string(), self.lines().take(1).collect())));
        }
        mlua::Error::runtime(thrown)
    }
}

/// `String::from_utf8_lossy`, which is several times slower on valid text.
pub(super) fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

/// A key that makes a table a list.
fn position(key: &Lua) -> Option<usize> {
    match *key {
        Lua::Integer(number) => usize::try_from(number).ok(),
        Lua::Number(number) if number >= 0.0 && number.fract() == 0.0 => Some(number as usize),
        _ => None,
    }
}
