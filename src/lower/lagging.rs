//! The engine's variables that lag behind its fields in `.lua`, of which the output keeps its own copy.

use self::Lags::{Always, IfDisturbed, In};
use super::code::Code;
use super::writer::Writer;
use crate::analysis::Variable;
use crate::source::ast::{ExprId, FuncId};

/// When a variable and its field part.
enum Lags {
    Always,
    /// If a script writes either.
    IfDisturbed,
    /// Then, and in this callback, whose counterpart runs a moment earlier.
    In(&'static str),
}

/// The name, the first value, the callback before which the engine writes it, and the new value.
#[rustfmt::skip]
const MIRRORS: [(&str, &str, &str, &str, Lags); 13] = [
    ("curStep", "0", "onStepHit", "$", Always),
    ("curBeat", "0", "onBeatHit", "$", Always),
    ("curSection", "nil", "onSectionHit", "$", Always),
    ("mustHitSection", "false", "onSectionHit", "sectionFlag($, 'mustHitSection', mustHitSection)", Always),
    ("altAnim", "false", "onSectionHit", "sectionFlag($, 'altAnim', altAnim)", Always),
    ("gfSection", "false", "onSectionHit", "sectionFlag($, 'gfSection', gfSection)", Always),
    ("cameraX", "0", "onUpdatePost", "game.camFollowPos.x", Always),
    ("cameraY", "0", "onUpdatePost", "game.camFollowPos.y", Always),
    ("botPlay", "game.cpuControlled", "onUpdatePost", "game.cpuControlled", IfDisturbed),
    ("score", "0", "onRecalculateRating", "game.songScore", IfDisturbed),
    ("misses", "0", "onRecalculateRating", "game.songMisses", IfDisturbed),
    ("hits", "0", "onRecalculateRating", "game.songHits", IfDisturbed),
    ("startedCountdown", "false", "postModifierRegister", "true", In("onCountdownStarted")),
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
        let applies = |lags: &Lags| match lags {
            Always => true,
            IfDisturbed => is_disturbed,
            In(callback) => is_disturbed || is_read_in(&[callback]),
        };
        let is_read_unrated = || {
            is_read_in(&UNRATED)
                || variable.reads.iter().any(|&read| analysis.runs_only_at_load(read))
        };
        let is_before_refresh = |read| {
            callbacks(read).any(|it| BEATS.contains(&it))
                && callbacks(read).all(|it| BEATS.contains(&it) || it == "onUpdate")
        };
        if let Some((_, first, callback, value, _)) =
            MIRRORS.iter().find(|it| it.0 == name && applies(&it.4))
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
