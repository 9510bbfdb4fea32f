//! `stepEvent`, which runs a function once the song has reached a step.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::{STEP_EVENT, list, number};
use crate::host::psych::{Call, Functions};
use crate::host::{Host, LUA_CALLBACK, Outcome, Value};

/// A pass is one call of the script's `onEventSet`.
#[derive(Default)]
pub struct Steps {
    current: Cell<Option<i32>>,
    pass: Cell<u32>,
    /// The pass in which each step first ran a function.
    fired_in: RefCell<FxHashMap<i32, u32>>,
}

impl Steps {
    pub fn begin(&self, step: i32) {
        self.current.set(Some(step));
        self.pass.set(self.pass.get() + 1);
    }

    /// A step that has come runs any number of functions, but only within one pass.
    fn fire(&self, step: i32) -> bool {
        let pass = self.pass.get();
        step <= self.current.get().unwrap_or(-1)
            && *self.fired_in.borrow_mut().entry(step).or_insert(pass) == pass
    }
}

fn step_event(host: &Host, call: &Call) -> Outcome {
    let Some(function) = call.instance_or_warn("the second argument", &call[1], LUA_CALLBACK)
    else {
        return Ok(());
    };
    let state = call.es_state();
    if list(&call[0]).iter().any(|step| state.steps.fire(Value::from(number(step)).int())) {
        call.script.call_wrapped(host, &function);
    }
    Ok(())
}

pub(super) fn register(functions: &mut Functions) {
    functions.add(STEP_EVENT, step_event);
}
