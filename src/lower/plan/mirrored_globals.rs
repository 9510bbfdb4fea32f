//! The engine's variables that lag behind their fields in a `.lua`. The output keeps its own copy
//! of each, and writes it in the callback before which the engine would.

use crate::analysis::Variable;
use crate::catalog::{Lag, LuaGlobal, Refresh};
use crate::lower::build::Builder;
use crate::lower::ir::{Expr, Slot, Stmt};
use crate::lower::reason::ReasonKind;
use crate::lower::template;

/// These come before the first rating, when `ratingName` is blank and its field is `?`.
const UNRATED: [&str; 5] =
    ["onCreate", "onMoveCamera", "onStartCountdown", "onCountdownStarted", "onRecalculateRating"];

/// These come after `curDecStep` and `curDecBeat` have moved, and before their variables have.
const BEATS: [&str; 4] = ["onStepHit", "onBeatHit", "onSectionHit", "onMoveCamera"];

impl<'a> Builder<'a> {
    /// Tells whether the variable lags where this script reads it, and so has been dealt with.
    pub(super) fn plan_mirror(
        &mut self,
        variable: &'a Variable<'a>,
        global: &'static LuaGlobal,
        live: &Expr,
        is_disturbed: bool,
    ) -> bool {
        let (name, analysis) = (global.name, self.analysis);
        let read_in = |names: &[&str]| {
            variable.reads.iter().copied().find(|&read| {
                let entries = analysis.entries(read);
                entries.callbacks().any(|it| names.contains(&it.name))
                    || entries.has_top_level() && names.contains(&"onCreate")
            })
        };
        let (callback, value) = match (global.refresh, name) {
            (Some(Refresh::After(callback)), _) => {
                let lagging =
                    read_in(&[callback]).or(read_in(&UNRATED).filter(|_| name == "ratingName"));
                let Some(read) = lagging.filter(|_| self.changes_dialect()) else { return false };
                self.refuse_at(
                    read,
                    ReasonKind::NoCounterpart,
                    format!("here `{name}` is older than the song's field"),
                );
                return true;
            }
            (_, "curDecStep" | "curDecBeat") if !is_disturbed && read_in(&BEATS).is_none() => {
                return false;
            }
            (_, "startedCountdown")
                if is_disturbed || read_in(&["onCountdownStarted"]).is_some() =>
            {
                ("postModifierRegister", Expr::bool(true))
            }
            (Some(Refresh::Before(callback)), "curStep" | "curBeat" | "curSection") => {
                (callback, Expr::Slot(Slot::Given(0)))
            }
            (Some(Refresh::Before(callback @ "onSectionHit")), _) if global.lag == Lag::Always => {
                let arguments =
                    [Expr::Slot(Slot::Given(0)), Expr::string(name), Expr::Local(name.to_owned())];
                (callback, Expr::Helper("sectionFlag").call(arguments))
            }
            // The engine writes the tempo's variables only in a section that changes it.
            (Some(Refresh::Before("onSectionHit" | "onSongStart")), _) => return false,
            (Some(Refresh::Before(callback)), _) if global.lag == Lag::Always || is_disturbed => {
                (callback, live.clone())
            }
            _ => return false,
        };
        if matches!(value, Expr::Slot(_))
            && !self.target.is_state
            && self.is_read_only_in(variable, callback)
        {
            self.plan.parameter_names.insert(callback, name.to_owned());
            return true;
        }
        let first =
            global.initial.split(' ').next().filter(|it| matches!(*it, "0" | "false" | "nil"));
        self.declare(variable, first.map_or_else(|| live.clone(), template::expression));
        if !self.target.is_state {
            self.hook(callback, Stmt::Assign(Expr::Local(name.to_owned()), None, value));
        }
        true
    }

    /// Whether the callback's own argument can stand for the variable.
    fn is_read_only_in(&self, variable: &Variable, callback: &str) -> bool {
        matches!(self.definitions(callback).as_deref(), Some(&[only]) if self.ast[only].params.is_empty()
            && variable.writes.is_empty()
            && variable.reads.iter().all(|&read| self.ast.func_of(read) == only))
    }
}
