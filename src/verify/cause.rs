//! The ways in which the engine treats a `.lscript` differently, whatever its code.

use serde::Serialize;

use super::Difference;
use super::pair::{Pair, Side};
use super::replay::{ReplayOptions, replay};
use super::scenario::Scenario;
use crate::catalog::Dialect;
use crate::host::Host;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    ScriptOrder,
    Pause,
    GameOver,
}

impl Cause {
    /// As in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::ScriptOrder => "script-order",
            Self::Pause => "pause",
            Self::GameOver => "game-over",
        }
    }

    pub fn explanation(self) -> &'static str {
        match self {
            Self::ScriptOrder => "the engine calls every .lua before any .lscript",
            Self::Pause => "the game is paused then, so no .lscript runs",
            Self::GameOver => "that is on the game-over screen, where no .lscript runs",
        }
    }

    /// What keeps every `.lscript` from running just now.
    pub(super) fn of_moment(host: &Host) -> Option<Self> {
        let game = host.game().ok()?;
        // The flag falls a frame before the menu is gone.
        let is_covered = game.flag("paused") || !game.lacks("subState");
        match () {
            () if game.flag("isDead") => Some(Self::GameOver),
            () if is_covered && !game.flag("persistentUpdate") => Some(Self::Pause),
            () => None,
        }
    }
}

/// Plays the originals again, with those that became a `.lscript` called last. If the difference
/// is gone then, that order is its cause.
pub(super) fn find(pair: &Pair, scenario: &Scenario, difference: &Difference) -> Option<Cause> {
    let moved = pair.changed().filter_map(|name| {
        let (before, after) = (pair.script(name, Side::Before)?, pair.script(name, Side::After)?);
        (before.dialect == Dialect::Lua && after.dialect == Dialect::LScript)
            .then_some(before.engine_path)
    });
    let mut control = scenario.clone();
    control.options.called_last = moved.collect();
    let options = ReplayOptions { matches_until: difference.time, until: difference.time };
    let is_gone = !control.options.called_last.is_empty()
        && replay(pair, &control, options).mismatch.is_none();
    is_gone.then_some(Cause::ScriptOrder).or(difference.cause)
}
