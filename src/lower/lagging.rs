//! The engine's variables that lag behind its fields in `.lua`, of which the output keeps its own copy.

use super::code::Code;
use super::writer::Writer;
use crate::analysis::Variable;
use crate::catalog::{self, Lag, Refresh};
use crate::source::ast::{ExprId, FuncId};

/// The name, the first value, and the new value. The catalog says when the engine writes it.
#[rustfmt::skip]
const MIRRORS: [(&str, &str, &str); 13] = [
    ("curStep", "0", "$"),
    ("curBeat", "0", "$"),
    ("curSection", "nil", "$"),
    ("mustHitSection", "false", "sectionFlag($, 'mustHitSection', mustHitSection)"),
    ("altAnim", "false", "sectionFlag($, 'altAnim', altAnim)"),
    ("gfSection", "false", "sectionFlag($, 'gfSection', gfSection)"),
    ("cameraX", "0", "game.camFollowPos.x"),
    ("cameraY", "0", "game.camFollowPos.y"),
    ("botPlay", "game.cpuControlled", "game.cpuControlled"),
    ("score", "0", "game.songScore"),
    ("misses", "0", "game.songMisses"),
    ("hits", "0", "game.songHits"),
    ("startedCountdown", "false", "true"),
];

/// The engine refreshes these only after `onUpdateScore`. Each has its first value.
const RATINGS: [(&str, &str); 3] = [("rating", "0"), ("ratingName", "''"), ("ratingFC", "''")];

/// These come before the first rating, when `ratingName` is blank and its field is `?`.
const UNRATED: [&str; 5] =
    ["onCreate", "onMoveCamera", "onStartCountdown", "onCountdownStarted", "onRecalculateRating"];

/// The engine refreshes `curDecStep` and `curDecBeat` only after these.
const BEATS: [&str; 4] = ["onStepHit", "onBeatHit", "onSectionHit", "onMoveCamera"];

pub fn is_mirrored(name: &str) -> bool {
    MIRRORS.iter().any(|it| it.0 == name)
}

impl<'a> Writer<'a> {
    /// Tells whether the variable lags where this script reads it, and so has got its copy.
    pub fn plan_lagging(
        &mut self,
        variable: &'a Variable<'a>,
        live: &str,
        is_disturbed: bool,
    ) -> bool {
        let (name, analysis) = (variable.name, self.analysis);
        let callbacks = |read: ExprId| analysis.entries(read).callbacks().map(|entry| entry.name);
        let is_read_in = |names: &[&str]| {
            variable.reads.iter().flat_map(|&read| callbacks(read)).any(|it| names.contains(&it))
        };
        // The counterpart of `onCountdownStarted` runs a moment before the field is set.
        let is_countdown = name == "startedCountdown";
        let refresh = catalog::lua_global(name).and_then(|global| match global.refresh? {
            Refresh::Before(callback)
                if global.lag == Lag::Always
                    || is_disturbed
                    || is_countdown && is_read_in(&[callback]) =>
            {
                Some(if is_countdown { "postModifierRegister" } else { callback })
            }
            _ => None,
        });
        let is_read_unrated = || {
            is_read_in(&UNRATED)
                || variable.reads.iter().any(|&read| analysis.runs_only_at_load(read))
        };
        let is_before_refresh = |read| {
            callbacks(read).any(|it| BEATS.contains(&it))
                && callbacks(read).all(|it| BEATS.contains(&it) || it == "onUpdate")
        };
        if let Some(((_, first, value), callback)) =
            MIRRORS.iter().find(|it| it.0 == name).zip(refresh)
        {
            self.mirror(variable, first, callback, value);
        } else if let Some((_, first)) = RATINGS.iter().find(|it| it.0 == name)
            && self.is_lua()
            && (is_read_in(&["onUpdateScore"]) || name == "ratingName" && is_read_unrated())
        {
            let first = self.own_code(first);
            self.declarations.push(format!("local {name} = {first}"));
            let hooks = self.callbacks.closing_hooks.entry("onUpdateScore").or_default();
            hooks.push(format!("{name} = {live}"));
        } else if matches!(name, "curDecStep" | "curDecBeat")
            && self.is_lua()
            && variable.writes.is_empty()
            && variable.reads.iter().any(|&read| is_before_refresh(read))
        {
            // In `onUpdate` the field still has the last frame's value.
            self.mirror(variable, "0", "onUpdate", live);
            let later = variable.reads.iter().filter(|&&read| !is_before_refresh(read));
            self.replaced.extend(later.map(|&read| (read, Code::written(live))));
        } else {
            return false;
        }
        true
    }

    fn mirror(
        &mut self,
        variable: &'a Variable<'a>,
        first: &str,
        callback: &'static str,
        value: &str,
    ) {
        let name = variable.name;
        if self.is_lua_state() {
            return self.declarations.push(format!("local {name} = {first}"));
        }
        let is_inside = |func: FuncId| {
            self.ast[func].expr.is_some_and(|whole| {
                variable
                    .reads
                    .iter()
                    .all(|&read| self.ast[whole].span.contains(self.ast[read].span))
            })
        };
        let definitions = self.definitions(callback).unwrap_or_default();
        if value == "$"
            && variable.writes.is_empty()
            && matches!(definitions[..], [only] if is_inside(only) && self.ast[only].params.is_empty())
        {
            self.callbacks.parameter_names.insert(callback, name.to_owned());
            return;
        }
        self.declarations.push(format!("local {name} = {first}"));
        let hook = format!("{name} = {}", self.own_code(value));
        self.callbacks.hook(callback, hook);
    }
}
