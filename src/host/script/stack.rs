//! A call's arguments and result, straight from and to Luau's stack. mlua's own way anchors each
//! string and fills a list, which takes as long as the rest of a `getProperty`.

#![allow(unsafe_code)]

use std::ffi::c_int;
use std::marker::PhantomData;

use mlua::state::RawLua;
use mlua::{FromLua, FromLuaMulti, Function, IntoLua, IntoLuaMulti, Lua, MultiValue, ffi};

pub(super) enum Argument<'a> {
    Nil,
    Bool(bool),
    Number(f64),
    Bytes(&'a [u8]),
    Other(Unread<'a>),
}

pub(super) struct Unread<'a> {
    lua: &'a RawLua,
    slot: c_int,
}

impl Unread<'_> {
    pub fn value(&self) -> mlua::Result<mlua::Value> {
        // SAFETY: `slot` is in the frame of the running function.
        unsafe { mlua::Value::from_stack(self.slot, self.lua) }
    }
}

/// Yields the arguments. It lives no longer than the call, during which their slots stay as they are.
pub(super) struct Frame<'a> {
    lua: &'a RawLua,
    slots: std::ops::Range<c_int>,
}

impl<'a> Iterator for Frame<'a> {
    type Item = Argument<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (state, slot) = (self.lua.state(), self.slots.next()?);
        // SAFETY: `slot` is in the frame of the running function. Each value is read as the type
        // that it has, so nothing is converted or raised, and Luau does not move a live string.
        let argument = unsafe {
            match ffi::lua_type(state, slot) {
                ffi::LUA_TNIL => Argument::Nil,
                ffi::LUA_TBOOLEAN => Argument::Bool(ffi::lua_toboolean(state, slot) != 0),
                ffi::LUA_TNUMBER => Argument::Number(ffi::lua_tonumber(state, slot)),
                ffi::LUA_TSTRING => {
                    let mut length = 0;
                    let start = ffi::lua_tolstring(state, slot, &mut length);
                    Argument::Bytes(std::slice::from_raw_parts(start.cast(), length))
                }
                _ => Argument::Other(Unread { lua: self.lua, slot }),
            }
        };
        Some(argument)
    }
}

impl<'a> Frame<'a> {
    #[inline(always)]
    pub fn give_number(self, number: f64) -> Given<'a> {
        // SAFETY: Luau leaves a function 20 free slots, and a frame gives only once.
        unsafe { ffi::lua_pushnumber(self.lua.state(), number) };
        Given(PhantomData)
    }

    #[inline(always)]
    pub fn give_bool(self, flag: bool) -> Given<'a> {
        // SAFETY: as in `give_number`.
        unsafe { ffi::lua_pushboolean(self.lua.state(), flag.into()) };
        Given(PhantomData)
    }

    #[inline(always)]
    pub fn give(self, value: impl IntoLua) -> mlua::Result<Given<'a>> {
        // SAFETY: as in `give_number`.
        unsafe { self.lua.push(value) }.map(|()| Given(PhantomData))
    }
}

/// Proof that the result of one call is on top of the stack. It has exactly the lifetime of that
/// call's [`Frame`], so it cannot be saved and returned from another call that pushed nothing.
pub(super) struct Given<'a>(PhantomData<fn(&'a ()) -> &'a ()>);

/// Tells mlua that the result is already on the stack.
struct Pushed;

impl IntoLuaMulti for Pushed {
    fn into_lua_multi(self, _: &Lua) -> mlua::Result<MultiValue> {
        Err(mlua::Error::runtime("the result is on the stack"))
    }

    #[inline(always)]
    unsafe fn push_into_stack_multi(self, _: &RawLua) -> mlua::Result<c_int> {
        Ok(1)
    }
}

/// The slots of the arguments. mlua may keep a value of its own below them.
struct Slots(std::ops::Range<c_int>);

impl FromLuaMulti for Slots {
    fn from_lua_multi(_: MultiValue, _: &Lua) -> mlua::Result<Self> {
        Err(mlua::Error::runtime("the arguments are not on the stack"))
    }

    #[inline(always)]
    unsafe fn from_stack_multi(count: c_int, lua: &RawLua) -> mlua::Result<Self> {
        // SAFETY: mlua calls this with the state whose function is running.
        let end = unsafe { ffi::lua_gettop(lua.state()) } + 1;
        Ok(Self(end - count..end))
    }
}

pub(super) fn function(
    lua: &Lua,
    body: impl for<'a> Fn(Frame<'a>) -> mlua::Result<Given<'a>> + 'static,
) -> mlua::Result<Function> {
    lua.create_function(move |lua, Slots(slots)| {
        lua.exec_raw_lua(|lua| body(Frame { lua, slots }).map(|_| Pushed))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_are_read_in_order_in_coroutines_and_after_errors() {
        let lua = Lua::new();
        let vm = lua.weak();
        let describe = function(&lua, move |mut frame| {
            let words = frame.by_ref().map(|argument| {
                vm.upgrade().gc_collect()?;
                Ok(match argument {
                    Argument::Nil => "nil".to_owned(),
                    Argument::Bool(flag) => flag.to_string(),
                    Argument::Number(number) => number.to_string(),
                    Argument::Bytes(b"fail") => return Err(mlua::Error::runtime("failed")),
                    Argument::Bytes(bytes) => bytes.escape_ascii().to_string(),
                    Argument::Other(other) => other.value()?.type_name().to_owned(),
                })
            });
            let text = words.collect::<mlua::Result<Vec<_>>>()?.join(" ");
            frame.give(text)
        });
        lua.globals().set("describe", describe.unwrap()).unwrap();
        let code = r#"
            local function all() return describe(nil, true, 1.5, '7', 'a\0' .. 2, {}, all, nil) end
            local first = all()
            assert(not pcall(describe, 'fail'))
            return { first, all(), coroutine.wrap(all)(), describe() }
        "#;
        let all = r"nil true 1.5 7 a\x002 table function nil";
        assert_eq!(lua.load(code).eval::<Vec<String>>().unwrap(), [all, all, all, ""]);
    }
}
