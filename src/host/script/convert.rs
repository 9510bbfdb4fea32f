//! Copying values between Lua and Haxe, as the engine's Luau binding does.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use mlua::{MultiValue, Table, Value as Lua};

use super::{LUA_CALLBACK, Script, vm};
use crate::catalog::Dialect;
use crate::host::{Host, Kind, Obj, Outcome, Text, Thrown, Value};

/// Deeper than this, a table most likely contains itself.
const MAX_DEPTH: usize = 100;

const DEAD_FUNCTION: &str = "the engine never calls a Lua function that it is handed; \
                             poll from onUpdate instead";

/// A Lua function inside its dead wrapper.
pub(super) struct Handed {
    pub owner: u32,
    pub function: mlua::Function,
}

/// The short strings that a script handed over lately. Most come again in every frame.
pub(super) struct RecentTexts(RefCell<Vec<Text>>);

impl Default for RecentTexts {
    fn default() -> Self {
        Self(vec![Text::default(); Self::COUNT].into())
    }
}

impl RecentTexts {
    const COUNT: usize = 251;
    const LONGEST: usize = 256;

    /// The text as the engine reads it: up to a zero byte. Luau keeps one copy of each string,
    /// so the address says where to look.
    fn find(&self, bytes: &[u8]) -> Text {
        let known = &mut self.0.borrow_mut()[bytes.as_ptr().addr() % Self::COUNT];
        if known.as_bytes() == bytes {
            return known.clone();
        }
        let before_zero = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
        let text = Text::from(lossy(before_zero).into_owned());
        if bytes.len() <= Self::LONGEST {
            known.clone_from(&text);
        }
        text
    }
}

/// How one value crosses to the engine.
#[derive(Clone, Copy)]
struct Crossing {
    restores_proxies: bool,
    warns: bool,
    depth: usize,
}

impl Script {
    /// An argument or assigned value of a proxy. nil is null here.
    pub(super) fn pull(&self, host: &Host, value: &Lua) -> mlua::Result<Value> {
        self.to_engine(host, value, Crossing { restores_proxies: true, warns: true, depth: 0 })
    }

    /// A result or a global, which the script did not hand over on purpose.
    pub fn pull_quietly(&self, host: &Host, value: &Lua) -> mlua::Result<Value> {
        let restores_proxies = self.dialect == Dialect::LScript;
        self.to_engine(host, value, Crossing { restores_proxies, warns: false, depth: 0 })
    }

    fn to_engine(&self, host: &Host, value: &Lua, crossing: Crossing) -> mlua::Result<Value> {
        Ok(match value {
            Lua::Boolean(flag) => (*flag).into(),
            Lua::Integer(number) => (*number as f64).into(),
            Lua::Number(number) => (*number).into(),
            Lua::String(text) => {
                let bytes = text.as_bytes();
                host.spend(bytes.len() as u64 / 64).map_err(mlua::Error::runtime)?;
                self.texts.find(&bytes).into()
            }
            Lua::Table(table) => self.table_to_engine(host, table, crossing)?.into(),
            Lua::Function(function) => {
                if crossing.warns {
                    host.warn(DEAD_FUNCTION);
                }
                let wrapper = host.allocate(LUA_CALLBACK).map_err(mlua::Error::runtime)?;
                wrapper.set_native(Rc::new(Handed {
                    owner: self.object.id(),
                    function: function.clone(),
                }));
                wrapper.into()
            }
            _ => Value::Null,
        })
    }

    fn table_to_engine(&self, host: &Host, table: &Table, crossing: Crossing) -> mlua::Result<Obj> {
        if let Some(object) = self.object_behind(table) {
            if crossing.restores_proxies {
                return Ok(object);
            }
            if crossing.warns {
                host.warn("a proxy is not restored here: the engine gets a useless object instead");
            }
        }
        if crossing.depth > MAX_DEPTH {
            return Err(mlua::Error::runtime("stack overflow"));
        }
        let pairs: Vec<(Lua, Lua)> = table.pairs().collect::<mlua::Result<_>>()?;
        host.spend(4 + pairs.len() as u64 * 4).map_err(mlua::Error::runtime)?;
        let inner = Crossing { depth: crossing.depth + 1, ..crossing };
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
        let inner = Crossing { restores_proxies: false, ..inner };
        for (key, value) in &pairs {
            if matches!(key, Lua::String(_) | Lua::Integer(_) | Lua::Number(_)) {
                let name = self.to_engine(host, key, inner)?.text();
                object.set_entry(&name, self.to_engine(host, value, inner)?);
            }
        }
        Ok(object)
    }

    /// A copy for Lua, in which objects below the top are nil.
    pub(super) fn copy_to_lua(&self, host: &Host, value: &Value) -> mlua::Result<Lua> {
        self.copy_at(host, value, 0)
    }

    fn copy_at(&self, host: &Host, value: &Value, depth: usize) -> mlua::Result<Lua> {
        Ok(match value {
            Value::Null => Lua::Nil,
            Value::Bool(flag) => Lua::Boolean(*flag),
            Value::Number(number) => Lua::Number(*number),
            Value::String(text) => Lua::String(self.lua.create_string(&**text)?),
            Value::Function(_) => {
                let function = value.clone();
                let call =
                    move |host: &Host, _: &Rc<Script>, args: &[Value]| host.call(&function, args);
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
                let read = |name: &str| (name.into(), host.get(object, name).unwrap_or_default());
                object.shape().members().map(|member| read(member.name)).collect()
            }
        };
        let table = self.lua.create_table()?;
        for (name, field) in fields {
            table.raw_set(&*name, self.copy_at(host, &field, depth + 1)?)?;
        }
        Ok(Lua::Table(table))
    }

    /// A function bound as Psych's are: nil arrives as 0, null leaves as 0, an exception ends the callback.
    pub fn raw_function(
        &self,
        host: &Host,
        warns_of_functions: bool,
        body: impl Fn(&Host, &Rc<Script>, &[Value]) -> Outcome<Value> + 'static,
    ) -> mlua::Result<mlua::Function> {
        let crossing = Crossing { restores_proxies: false, warns: warns_of_functions, depth: 0 };
        vm::engine_function(host, &self.lua, move |host, script, arguments: MultiValue| {
            let convert = |argument: &Lua| match argument {
                Lua::Nil => Ok(0.into()),
                _ => script.to_engine(host, argument, crossing),
            };
            let mut values = Vec::with_capacity(arguments.len());
            for argument in &arguments {
                values.push(convert(argument)?);
            }
            match body(host, script, &values) {
                Ok(Value::Null) => Ok(Lua::Number(0.0)),
                Ok(result) => script.copy_to_lua(host, &result),
                Err(Thrown::LuaError(message)) => Err(mlua::Error::runtime(message)),
                Err(Thrown::Exception(message)) => {
                    script
                        .unwinding
                        .replace(Some((message.clone(), script.lines().take(1).collect())));
                    Err(mlua::Error::runtime(message))
                }
            }
        })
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
