//! The three characters, by the words that scripts use for them.

use super::{Call, Functions};
pub use crate::host::CHARACTER;
use crate::host::{Host, Obj, Outcome};

const FIELDS: [&str; 3] = ["boyfriend", "dad", "gf"];
const GROUPS: [&str; 3] = ["boyfriendGroup", "dadGroup", "gfGroup"];
const GIRLFRIEND: usize = 2;

/// The engine's number for a character. Any unknown word means boyfriend.
fn number(word: &str, knows_opponent: bool) -> usize {
    match &*word.to_lowercase() {
        "dad" => 1,
        "opponent" if knows_opponent => 1,
        "gf" | "girlfriend" => GIRLFRIEND,
        _ => 0,
    }
}

fn group(host: &Host, call: &Call) -> Outcome<Obj> {
    host.game()?.child(GROUPS[number(call.str(0), true)])
}

/// The character in the first argument. A missing girlfriend is skipped; any other missing character throws.
fn named(call: &Call) -> Outcome<Option<Obj>> {
    let game = call.scope.host.game()?;
    match number(call.str(0), false) {
        GIRLFRIEND => Ok(game.try_child(FIELDS[GIRLFRIEND])),
        other => game.child(FIELDS[other]).map(Some),
    }
}

pub(super) fn register(functions: &mut Functions) {
    for (suffix, axis) in [("X", "x"), ("Y", "y")] {
        functions
            .add(&format!("getCharacter{suffix}"), move |host, call| {
                host.get(&group(host, call)?, axis)
            })
            .add(&format!("setCharacter{suffix}"), move |host, call| {
                host.set(&group(host, call)?, axis, &call[1])
            });
    }
    functions
        .void("addCharacterToList", |host, call| {
            host.invoke(
                &host.game()?,
                "addCharacterToList",
                &[call[0].clone(), number(call.str(1), false).into()],
            )
        })
        .on("characterDance", named, |host, character, _| host.invoke(character, "dance", &[]))
        .on("characterPlayAnim", named, |host, character, call| {
            if character.child("animOffsets")?.entry(call.str(1)).is_none() {
                call.warn(format_args!("`{}` has no animation '{}'", call.str(0), call.str(1)));
                return Ok(());
            }
            host.invoke(character, "playAnim", &call.all()[1..]).map(drop)
        });
}
