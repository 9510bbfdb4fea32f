//! Tagged timers.

use super::scope::TIMERS;
use super::{Call, Functions, dispatch, tween};
use crate::host::{Host, Outcome};

fn cancel(host: &Host, call: &Call) -> Outcome {
    let timer = call.scope.registry(TIMERS)?.remove_entry(call.str(0));
    timer.map_or(Ok(()), |timer| tween::discard(host, &timer.object()?))
}

fn run(host: &Host, call: &Call) -> Outcome {
    cancel(host, call)?;
    let (timers, script, tag) =
        (call.scope.registry(TIMERS)?, call.script.clone(), call[0].clone());
    let timer = host.start_timer(call.num(1), call.int(2), move |host, timer| {
        if timer.flag("finished") {
            timers.remove_entry(tag.as_str().unwrap_or_default());
        }
        let arguments = [tag.clone(), timer.field("loops"), host.get(timer, "loopsLeft")?];
        dispatch(host, &script, "onTimerCompleted", &arguments);
        Ok(())
    })?;
    call.scope.registry(TIMERS).map(|timers| timers.set_entry(call.str(0), timer))
}

pub(super) fn register(functions: &mut Functions) {
    functions.add("runTimer", run).add("cancelTimer", cancel);
}
