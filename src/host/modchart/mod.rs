//! `modManager`: modifier values, the timeline, and their effect on receptors and notes.
//!
//! The song also invokes `new ModManager(game)`, `resetComposition`, `syncComposition`,
//! `registerDefaultModifiers`, `setValue` and `updateTimeline` by name.

use super::{Definitions, Host, Obj, Outcome};

pub fn define(_classes: &mut Definitions) {}

/// The frame's pass over the opponent's receptors and then the player's.
pub fn place_receptors(_host: &Host, _game: &Obj) -> Outcome {
    Ok(())
}

/// The modchart's part in placing one live note, before the receptor-relative placement.
pub fn place_note(_host: &Host, _game: &Obj, _note: &Obj) -> Outcome {
    Ok(())
}
