//! The ways in which the engine treats a `.lscript` differently, whatever its code.

use std::collections::BTreeSet;

use serde::Serialize;

use super::Difference;
use super::pair::{Pair, Side};
use super::replay::{Manner, replay};
use super::scenario::Scenario;
use crate::catalog::Dialect;
use crate::host::Host;
use crate::host::flixel::LateClocks;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    ScriptOrder,
    Pause,
    GameOver,
    LateClocks,
    TweenOrder,
}

impl Cause {
    pub fn explanation(self) -> &'static str {
        match self {
            Self::ScriptOrder => {
                "the engine calls every .lua before any .lscript, and that change of order alone does this"
            }
            Self::Pause => "the game is paused then, so no .lscript runs",
            Self::GameOver => "that is on the game-over screen, where no .lscript runs",
            Self::LateClocks => {
                "a .lscript's timers and tweens act in its onUpdate, after the engine's tweens and every .lua, and that delay alone does this"
            }
            Self::TweenOrder => {
                "two tweens move this at once, and the other one wins now: cancel the older tween"
            }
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

/// Finds the cause by controls: the originals are played again under one more constraint of a
/// `.lscript`, and if the difference goes, that constraint made it.
pub(super) fn find(
    pair: &Pair,
    scenario: &Scenario,
    difference: &Difference,
    engine_tweens: BTreeSet<String>,
) -> Option<Cause> {
    let moved = pair.names().filter_map(|name| {
        let (before, after) = (pair.script(name, Side::Before)?, pair.script(name, Side::After)?);
        (before.dialect == Dialect::Lua && after.dialect == Dialect::LScript)
            .then_some(before.engine_path)
    });
    let mut control = scenario.clone();
    control.options.called_last = moved.collect();
    if control.options.called_last.is_empty() {
        return difference.cause;
    }
    if is_gone(pair, &control, difference) {
        return Some(Cause::ScriptOrder);
    }
    control.options.late_clocks = Some(LateClocks { moved_on_time: engine_tweens });
    difference.cause.or_else(|| is_gone(pair, &control, difference).then_some(Cause::LateClocks))
}

fn is_gone(pair: &Pair, control: &Scenario, difference: &Difference) -> bool {
    // A frame more, since a difference in leaving the state has the time of the last frame.
    let until = Some(difference.time + 0.5 / f64::from(control.options.fps));
    let result = replay(pair, control, Manner { until, ..Manner::default() });
    result.parted_at.is_none() && result.difference.is_none_or(|it| it.time > difference.time)
}
