//! Haxe's standard library, and the engine's helper classes.

use super::{Definitions, Host, Obj};

pub fn define(_classes: &mut Definitions) {}

/// The `Json` global of a `.lscript`.
pub fn json_table(host: &Host) -> Obj {
    host.anonymous([])
}
