//! Trails behind sprites.

use super::{ObjectKind, object_of_class};
use crate::host::flixel::{SPRITE, TRAIL};
use crate::host::psych::{Call, Functions, words};
use crate::host::{Host, Obj, Outcome, Value};

const FRAMES_PER_SECOND: f64 = 60.0;

fn made(call: &Call) -> Outcome<Option<Obj>> {
    Ok(call.instance_or_warn(
        call.str(0),
        &call.own_object(ObjectKind::Trail, call.str(0)).into(),
        TRAIL,
    ))
}

/// The colour argument is never used.
fn make(host: &Host, call: &Call) -> Outcome {
    let target = call.song().map(|_| object_of_class(call, call.str(1), SPRITE)).transpose()?;
    let Some(target) = target.flatten() else { return Ok(()) };
    let arguments = [target.into(), Value::Null, 10.into(), 3.into(), 0.2.into(), 0.05.into()];
    call.store_as_variable(host.construct(TRAIL, &arguments)?, Some(ObjectKind::Trail))
}

pub(super) fn register(functions: &mut Functions) {
    functions
        .add("makeTrailSpirit", make)
        .on("trailDirection", made, |host, trail, call| {
            let direction = words::normalised(call.str(1));
            host.set(trail, "xEnabled", !matches!(&*direction, "y" | "none" | "static"))?;
            host.set(trail, "yEnabled", !matches!(&*direction, "x" | "none" | "static"))
        })
        .on("trailSpeed", made, |host, trail, call| {
            host.set(trail, "_difference", (call.num(1) / 1000.0).max(0.001))
        })
        .on("trailDelay", made, |host, trail, call| {
            host.set(trail, "delay", (call.num(1) * FRAMES_PER_SECOND).round().max(1.0))
        })
        .on("trailAlpha", made, |host, trail, call| host.set(trail, "_transp", &call[1]))
        .on("trailLife", made, |host, trail, call| {
            let length =
                (call.num(1) / (trail.num("delay").max(1.0) / FRAMES_PER_SECOND)).round().max(1.0);
            host.invoke(trail, "increaseLength", &[(length - trail.num("_trailLength")).into()])
        });
}
