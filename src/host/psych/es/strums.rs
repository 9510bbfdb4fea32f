//! Receptors, one at a time or by side, and `stepEvent`.

use super::{STEP_EVENT, list, number};
use crate::host::psych::tween::{self, TagRemoval};
use crate::host::psych::{Call, Functions, words};
use crate::host::{Host, LUA_CALLBACK, Obj, Outcome, Value};

fn receptor(call: &Call) -> Outcome<Option<Obj>> {
    let Some(game) = call.song() else { return Ok(None) };
    let found = tween::receptor(&game, call.int(0));
    Ok(found
        .inspect_err(|_| call.warn("there are no receptors before the countdown"))
        .unwrap_or_default())
}

/// Any unknown word means both sides.
fn side(call: &Call, index: usize) -> Vec<Obj> {
    let field = match &*words::normalised(call.str(index)) {
        "player" | "bf" | "boyfriend" => "playerStrums",
        "opponent" | "dad" | "enemy" => "opponentStrums",
        _ => "strumLineNotes",
    };
    let members = call.song().and_then(|game| game.try_child(field)?.try_child("members"));
    members.map(|members| members.objects()).unwrap_or_default()
}

/// Only the first receptor's tween has the tag, so the others cannot be cancelled.
fn tween_side(call: &Call, field: &str) -> Outcome {
    for (index, receptor) in side(call, 1).into_iter().enumerate() {
        if index == 0 {
            tween::cancel_registered(&call.scope, call.str(0))?;
            tween::register_tween(
                call,
                &tween::of_field(call, receptor.into(), field)?,
                TagRemoval::BeforeCallback,
            )?;
        } else {
            tween::of_field(call, receptor.into(), field)?;
        }
    }
    Ok(())
}

/// Runs the function for the first of the steps that has come and that no call has used up.
fn step_event(host: &Host, call: &Call) -> Outcome {
    let Some(function) = call.instance_or_warn("the second argument", &call[1], LUA_CALLBACK)
    else {
        return Ok(());
    };
    let (state, current) = (call.es_state(), call.script.object.int("lastEventSetStep"));
    let mut steps = list(&call[0]).into_iter().map(|step| Value::from(number(&step)).int());
    if steps.any(|step| step <= current && state.fired_steps.borrow_mut().insert(step)) {
        call.script.call_wrapped(host, &function);
    }
    Ok(())
}

pub(super) fn register(functions: &mut Functions) {
    for (name, field) in [("setNoteY", "y"), ("setNoteAngle", "angle")] {
        functions
            .on(name, receptor, move |host, receptor, call| host.set(receptor, field, &call[1]));
    }
    for (name, field) in [("setStrumY", "y"), ("setStrumAlpha", "alpha")] {
        functions.add(name, move |host, call| {
            side(call, 0).iter().try_for_each(|receptor| host.set(receptor, field, &call[1]))
        });
    }
    functions
        .add("setStrumPos", |host, call| {
            side(call, 0)
                .iter()
                .try_for_each(|receptor| host.set_xy(receptor, call.num(1), call.num(2)))
        })
        .add("strumTweenX", |_, call| tween_side(call, "x"))
        .add("strumTweenAlpha", |_, call| tween_side(call, "alpha"))
        .add(STEP_EVENT, step_event);
}
