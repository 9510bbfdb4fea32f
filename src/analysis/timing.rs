//! At which moments of a song's creation a piece of code can run.

use super::{Analysis, Entries};
use crate::catalog::Moment;
use crate::project::{NeverLoaded, Role};
use crate::source::ast::{ExprId, FuncId};

impl Analysis<'_> {
    /// The top level and the callbacks that lead to this expression.
    pub fn entries(&self, expr: ExprId) -> Entries {
        self.graph.entries(self.ast.func_of(expr))
    }

    /// Whether the script is a scripted state and not a part of a song.
    pub fn is_state(&self) -> bool {
        matches!(self.role, Role::State(_))
    }

    /// The earliest and the latest moment at which the top level and `onCreate` run.
    pub fn load_moments(&self) -> (Moment, Moment) {
        match self.role {
            Role::Global | Role::Stage(_) => (Moment::Scenery, Moment::Scenery),
            Role::Character(_) => (Moment::Characters, Moment::Notes),
            Role::NoteType(_) => (Moment::Notes, Moment::Hud),
            Role::Event(_) | Role::Song(_) | Role::Lone => (Moment::Hud, Moment::Hud),
            Role::NeverLoaded(NeverLoaded::Test(_)) => (Moment::Hud, Moment::Hud),
            Role::State(_) | Role::NeverLoaded(_) => (Moment::Scenery, Moment::Complete),
        }
    }

    /// The earliest and the latest moment at which the expression can run.
    pub fn moments(&self, expr: ExprId) -> (Moment, Moment) {
        self.moments[self.ast.func_of(expr).index()]
    }

    pub(super) fn moments_of(&self, func: FuncId) -> (Moment, Moment) {
        let (entries, load) = (self.graph.entries(func), self.load_moments());
        let of_callbacks = entries.callbacks().map(|callback| match callback.name {
            "onCreate" => load,
            "onMoveCamera" => (load.0.max(Moment::Notes), Moment::Complete),
            "eventEarlyTrigger" | "onStartCountdown" => (Moment::Hud, Moment::Hud),
            "preModifierRegister" => (Moment::Receptors, Moment::Receptors),
            _ => (Moment::Complete, Moment::Complete),
        });
        let any_time = (load.0, Moment::Complete);
        of_callbacks
            .chain(entries.has_top_level().then_some(load))
            .chain(entries.has_unknown().then_some(any_time))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or(any_time)
    }

    /// Whether only the top level, `onCreate` and `onCreatePost` lead to this expression.
    pub fn runs_only_during_creation(&self, expr: ExprId) -> bool {
        let entries = self.entries(expr);
        !entries.is_empty()
            && !entries.has_unknown()
            && entries.callbacks().all(|it| matches!(it.name, "onCreate" | "onCreatePost"))
    }

    /// Whether only the top level and `onCreate` lead to this expression.
    pub fn runs_only_at_load(&self, expr: ExprId) -> bool {
        let entries = self.entries(expr);
        !entries.is_empty()
            && !entries.has_unknown()
            && entries.callbacks().all(|c| c.name == "onCreate")
    }
}
