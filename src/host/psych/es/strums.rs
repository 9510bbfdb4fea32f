//! Receptors, one at a time or by side.

use crate::host::psych::tween::{self, TagRemoval};
use crate::host::psych::{Call, Functions, words};
use crate::host::{Obj, Outcome};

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
        .add("strumTweenAlpha", |_, call| tween_side(call, "alpha"));
}
