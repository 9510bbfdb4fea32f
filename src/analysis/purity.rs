//! Whether evaluating an expression changes anything.

use super::{Analysis, VarKind};
use crate::catalog::{self, Changes};
use crate::source::ast::{ExprId, ExprKind};

/// How many calls of the script's own functions are followed. A deeper call counts as impure.
const MAX_DEPTH: usize = 2;

impl Analysis<'_> {
    /// Whether the expression can be evaluated twice, or not at all, with no difference.
    pub fn is_pure(&self, expr: ExprId) -> bool {
        matches!(self.ast[expr].kind, ExprKind::Function(_)) || self.has_pure_parts(expr, 0)
    }

    /// The same for a call alone, whatever its arguments do.
    pub fn is_pure_call(&self, call: ExprId) -> bool {
        self.is_pure_part(call, 0)
    }

    fn has_pure_parts(&self, expr: ExprId, depth: usize) -> bool {
        self.ast.descendants(expr).all(|part| self.is_pure_part(part, depth))
    }

    fn is_pure_part(&self, expr: ExprId, depth: usize) -> bool {
        let ExprKind::Call { callee, .. } = self.ast[expr].kind else {
            return self.scopes.assigned_to(expr).is_none() || self.is_own_local(expr);
        };
        if let Some(call) = self.psych_call(expr) {
            return call.function.changes == Changes::Nothing;
        }
        match self.graph.target(expr).and_then(|func| self.ast[func].expr) {
            Some(function) => depth < MAX_DEPTH && self.has_pure_parts(function, depth + 1),
            None => self.is_pure_library_function(callee),
        }
    }

    /// Whether the name is a variable of the very function that it stands in.
    fn is_own_local(&self, name: ExprId) -> bool {
        self.scopes.variable_of(name).is_some_and(|variable| match variable.declaration {
            Some(declaration) if variable.kind == VarKind::Local => {
                self.ast.func_of(declaration) == self.ast.func_of(name)
            }
            _ => variable.kind != VarKind::Global,
        })
    }

    fn is_pure_library_function(&self, callee: ExprId) -> bool {
        let is_listed = |list: &str, name: &str| catalog::words(list).contains(&name);
        let ExprKind::Field { object, name, colon } = self.ast[callee].kind else {
            return self.scopes.outside_name(callee).is_some_and(|it| is_listed("luau.pure", it));
        };
        let name = self.ast.text(name);
        match if colon { Some("string") } else { self.scopes.outside_name(object) } {
            Some("string") => is_listed("luau.string", name),
            Some("math") => {
                is_listed("luau.math", name) && !matches!(name, "random" | "randomseed")
            }
            Some(library) => is_listed("luau.pure", &format!("{library}.{name}")),
            None => false,
        }
    }
}
