//! A cache of the short strings that pass between a script and the engine. Most of them, such as
//! 'dad.x', pass again in every frame.

use std::cell::RefCell;

use mlua::{Lua, LuaString};

use super::convert::lossy;
use crate::host::Text;
use crate::host::model::{fingerprint, same_bytes};

const LONGEST: usize = 256;
const RECEIVED_BITS: u32 = 9;
const SENT_BITS: u32 = 7;

type Sent = (Text, LuaString);

pub(super) struct StringCache {
    received: RefCell<Box<[Text; 1 << RECEIVED_BITS]>>,
    sent: RefCell<Box<[Option<Sent>; 1 << SENT_BITS]>>,
}

impl Default for StringCache {
    fn default() -> Self {
        let empty = Text::default();
        Self {
            received: Box::new(std::array::from_fn(|_| empty.clone())).into(),
            sent: Box::new(std::array::from_fn(|_| None)).into(),
        }
    }
}

#[inline(always)]
fn slot(key: u64, bits: u32) -> usize {
    (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - bits)) as usize
}

impl StringCache {
    /// The text as the engine reads it: up to a zero byte. Luau keeps one copy of each string,
    /// so its address serves as the hash.
    #[inline(always)]
    pub fn receive(&self, bytes: &[u8]) -> Text {
        let at = slot(bytes.as_ptr().addr() as u64, RECEIVED_BITS);
        let known = &mut self.received.borrow_mut()[at];
        if same_bytes(known.as_bytes(), bytes) { known.clone() } else { read(bytes, known) }
    }

    #[inline]
    pub fn send<T>(
        &self,
        lua: &Lua,
        text: &Text,
        take: impl FnOnce(&LuaString) -> mlua::Result<T>,
    ) -> mlua::Result<T> {
        let at = slot(fingerprint(text), SENT_BITS);
        if let Some((known, string)) = &self.sent.borrow()[at]
            && same_bytes(known.as_bytes(), text.as_bytes())
        {
            return take(string);
        }
        let string = lua.create_string(&**text)?;
        if text.len() <= LONGEST {
            self.sent.borrow_mut()[at] = Some((text.clone(), string.clone()));
        }
        take(&string)
    }
}

#[inline(never)]
fn read(bytes: &[u8], known: &mut Text) -> Text {
    let end = if bytes.contains(&0) { bytes.iter().position(|&byte| byte == 0) } else { None };
    let text = lossy(&bytes[..end.unwrap_or(bytes.len())]);
    if bytes.len() > LONGEST {
        return text.into_owned().into();
    }
    known.replace(&text);
    known.clone()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_that_is_still_held_survives_the_reuse_of_its_address() {
        let (texts, mut bytes) = (StringCache::default(), *b"one\0two");
        let first = texts.receive(&bytes);
        bytes[..4].copy_from_slice(b"ten ");
        assert_eq!([&*first, &*texts.receive(&bytes)], ["one", "ten two"]);
    }

    #[test]
    fn texts_that_share_a_place_are_sent_apart() {
        let (texts, lua) = (StringCache::default(), Lua::new());
        for digit in [1, 2, 1] {
            let text = format!("one start {digit}, then one middle and the very same end");
            let sent = texts.send(&lua, &text.as_str().into(), |sent| Ok(sent.clone()));
            assert_eq!(sent.unwrap(), text);
        }
    }
}
