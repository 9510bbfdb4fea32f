//! The live object model: Haxe values, classes from the catalog, and reflection over them.

mod coerce;
mod define;
mod field_index;
mod heap;
mod literal;
mod members;
mod name;
mod object;
mod reflect;
mod shape;
mod text;
mod unsimulated;
mod value;

pub use coerce::{Args, Signature, Slot};
pub use define::Definitions;
pub use heap::Heap;
pub use name::{fingerprint, same_bytes};
pub use object::Obj;
pub use shape::{Kind, Shape};
pub use text::{number_text, parse_float, parse_int};
pub use value::{Outcome, Text, Thrown, Value};
