//! The functions and globals of a `.lua` script.

use std::rc::Rc;

use super::{Definitions, Host, Outcome, Script, Value};

pub fn define(_classes: &mut Definitions) {}

/// Gives a new `.lua` its variables, `this` and functions.
pub fn install(host: &Host, script: &Rc<Script>) -> Outcome {
    script.set_proxy("this", &host.current_state()?)?;
    let debug_print = script.raw_function(host, true, |host, _, values| {
        host.print(values.iter().take(5).map(Value::to_string).collect::<String>());
        Ok(Value::Null)
    })?;
    Ok(script.vm().globals().raw_set("debugPrint", debug_print)?)
}

/// Runs just before a script's `onUpdate`, if it has one.
pub fn before_update(_host: &Host, _script: &Rc<Script>) {}

/// The `Set Property` event.
pub fn set_property(host: &Host, path: &str, value: Value) -> Outcome {
    host.set(&host.game()?, path, value)
}
