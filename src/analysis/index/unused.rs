//! Code that no song of the mod runs.

use super::ScriptContext;
use crate::analysis::{VarKind, Variable};
use crate::catalog;
use crate::project::Role;
use crate::source::Span;
use crate::source::ast::ExprKind;

/// Any further functions count as used, which keeps a huge script quick.
const MAX_FUNCTIONS: usize = 200;

impl ScriptContext<'_> {
    /// The whole script if it is unused, else the bodies of the functions that nothing calls.
    pub fn unused_code(self) -> Vec<Span> {
        if self.is_unused() {
            return vec![Span::new(0, self.text().len())];
        }
        let analysis = self.analysis();
        let (ast, scopes) = (analysis.ast, &analysis.scopes);
        let shares_globals =
            scopes.global("_G").is_some() || matches!(self.script().role, Role::NeverLoaded(_));
        let is_called_from_outside = |name: &str| {
            shares_globals
                || catalog::callback(name).is_some()
                || catalog::newer_name(name).is_some()
                || self.scripts_quoting(name).next().is_some()
                || self.index.other_languages().mentions(name)
        };
        let with_body = |variable: &Variable| {
            let [only] = variable.writes[..] else { return None };
            let ExprKind::Function(func) = ast[only.value.expr()?].kind else { return None };
            let is_open = variable.kind == VarKind::Global && is_called_from_outside(variable.name);
            let reads: Vec<_> = variable.reads.iter().map(|&read| ast[read].span).collect();
            (!is_open).then(|| (ast[ast[func].body].span, reads))
        };
        let is_parsed = self.syntax_error().is_none();
        let mut unused: Vec<_> = scopes
            .variables()
            .filter(|_| is_parsed)
            .filter_map(with_body)
            .take(MAX_FUNCTIONS)
            .collect();
        // A function is used if used code names it.
        loop {
            let bodies: Vec<Span> = unused.iter().map(|(body, _)| *body).collect();
            unused.retain(|(_, reads)| {
                reads.iter().all(|&read| bodies.iter().any(|body| body.contains(read)))
            });
            if unused.len() == bodies.len() {
                return bodies;
            }
        }
    }

    /// Whether nothing loads it, or it is for a stage, character, event or note type that no chart
    /// has and no other script brings in.
    fn is_unused(self) -> bool {
        let is_brought_in = match &self.script().role {
            Role::Stage(_) | Role::NoteType(_) | Role::Event(_) => false,
            Role::Character(name) => self.scripts_quoting(name).any(|other| other != self),
            _ => return !self.is_loaded(),
        };
        let charts = self.index.charts();
        !is_brought_in
            && !charts.readable.is_empty()
            && charts.unreadable.is_empty()
            && self.charts().is_empty()
            && !self.has_loader()
    }
}
