//! Several variables at once.

use super::{list, names_with_values, number};
use crate::host::flixel::lerp;
use crate::host::flixel::tween::callback;
use crate::host::psych::scope::VARIABLES;
use crate::host::psych::tween::{self, TagRemoval};
use crate::host::psych::{Call, Functions};
use crate::host::{Host, Outcome, Value};

/// `doTweenFloatArray`. The engine uses the tween's `percent` in `onUpdate`, so the ease is ignored
/// and the variables stop one frame short of their targets.
fn tween_variables(_: &Host, call: &Call) -> Outcome {
    let (names, targets, variables) =
        (list(&call[1]), list(&call[2]), call.scope.registry(VARIABLES)?);
    if names.is_empty() || targets.is_empty() {
        return Ok(());
    }
    let range = |(index, name): (usize, &Value)| {
        let (name, target) = (name.text(), targets.get(if targets.len() == 1 { 0 } else { index }));
        let from = number(&variables.entry(&name).into());
        (name, from, number(&target.into()))
    };
    let ranges: Vec<_> = names.iter().enumerate().map(range).collect();
    tween::cancel_registered(&call.scope, call.str(0))?;
    let clock = tween::launch(call, "num", &[0.into(), 1.into(), call[3].clone()], call.str(4))?;
    let write = callback(move |host, clock| {
        let progress = host.get_num(clock, "percent")?;
        ranges
            .iter()
            .for_each(|(name, from, to)| variables.set_entry(name, lerp(*from, *to, progress)));
        Ok(())
    });
    clock.store("onUpdate", write);
    tween::register_tween(call, &clock, TagRemoval::BeforeCallback)
}

pub(super) fn register(functions: &mut Functions) {
    functions.add("doTweenFloatArray", tween_variables).add("setVarArray", |host, call| {
        let variables = call.scope.registry(VARIABLES)?;
        for (name, value) in names_with_values(call) {
            variables.set_entry(&name.text(), &value);
            call.script.set(host, &name.text(), value);
        }
        Ok(())
    });
}
