//! Haxe's standard library, and the helper classes of Flixel, OpenFL and the engine.

mod alphabet;
mod array;
pub mod colour;
mod disk;
mod events;
mod json;
pub mod map;
pub mod math;
pub mod random;
mod rect;
pub mod reflection;
mod save;
mod signal;
mod song_data;
pub mod string;
mod string_tools;
mod system;
#[cfg(test)]
mod tests;
mod utilities;
mod window;

use std::cell::RefCell;

use super::{Definitions, Host, Obj, Value};
pub use json::json_table;
pub use signal::SIGNAL;

pub fn define(classes: &mut Definitions) {
    let parts = [
        alphabet::define,
        array::define,
        colour::define,
        disk::define,
        events::define,
        map::define,
        math::define,
        random::define,
        rect::define,
        reflection::define,
        save::define,
        signal::define,
        song_data::define,
        string_tools::define,
        system::define,
        utilities::define,
        window::define,
    ];
    parts.iter().for_each(|define| define(classes));
}

impl Host {
    pub fn array_of<T: Into<Value>>(&self, items: impl IntoIterator<Item = T>) -> Obj {
        self.array(items.into_iter().map(Into::into))
    }

    /// An object with `hasNext` and `next`.
    pub fn iterator(&self, items: impl Iterator<Item = Value> + 'static) -> Obj {
        let items = std::rc::Rc::new(RefCell::new(items.peekable()));
        let rest = items.clone();
        self.anonymous([
            ("hasNext", Value::function(move |_, _| Ok(rest.borrow_mut().peek().is_some().into()))),
            ("next", Value::function(move |_, _| Ok(items.borrow_mut().next().into()))),
        ])
    }

    /// An iterator of `key` and `value` objects.
    pub fn pair_iterator(&self, pairs: impl IntoIterator<Item = (Value, Value)>) -> Obj {
        let object = |(key, value)| self.anonymous([("key", key), ("value", value)]).into();
        self.iterator(pairs.into_iter().map(object).collect::<Vec<_>>().into_iter())
    }
}

/// An argument of a function that has no catalogued signature.
pub fn argument(arguments: &[Value], index: usize) -> &Value {
    arguments.get(index).unwrap_or(&Value::Null)
}
