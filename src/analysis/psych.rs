//! Calls of the `.lua` API.

use super::{Analysis, VarKind};
use crate::catalog::{self, Dialect, Function, Meaning};
use crate::source::ast::{ExprId, ExprKind};

#[derive(Clone, Copy, Debug)]
pub struct PsychCall<'a> {
    pub expr: ExprId,
    /// The function's name, or a local that holds it.
    pub callee: ExprId,
    pub function: &'static Function,
    pub args: &'a [ExprId],
    pub meanings: &'static [Meaning],
}

impl PsychCall<'_> {
    /// The arguments that the catalog gives a meaning.
    pub fn meaningful(&self) -> impl Iterator<Item = (Meaning, ExprId)> {
        self.meanings.iter().copied().zip(self.args.iter().copied())
    }

    /// The first argument of this meaning.
    pub fn arg(&self, meaning: Meaning) -> Option<ExprId> {
        self.meaningful().find(|&(found, _)| found == meaning).map(|(_, arg)| arg)
    }
}

impl<'a> Analysis<'a> {
    pub fn psych_call(&self, expr: ExprId) -> Option<&PsychCall<'a>> {
        let index = self.psych_calls.binary_search_by_key(&expr, |call| call.expr).ok()?;
        Some(&self.psych_calls[index])
    }

    /// The Psych call that takes this expression as an argument, and its position there.
    pub fn psych_argument(&self, expr: ExprId) -> Option<(&PsychCall<'a>, usize)> {
        let call = self.psych_call(self.ast[expr].parent?)?;
        Some((call, call.args.iter().position(|&arg| arg == expr)?))
    }

    pub(super) fn find_psych_calls(&self) -> Vec<PsychCall<'a>> {
        let ast = self.ast;
        let calls = ast.exprs().filter_map(|expr| {
            let ExprKind::Call { callee, args, .. } = &ast[expr].kind else { return None };
            let function = self.psych_function(*callee)?;
            Some(PsychCall {
                expr,
                callee: *callee,
                function,
                args,
                meanings: catalog::meanings(function.name),
            })
        });
        calls.collect()
    }

    fn psych_function(&self, callee: ExprId) -> Option<&'static Function> {
        let variable = self.scopes.variable_of(callee)?;
        let name = match variable.writes[..] {
            [only] if variable.kind == VarKind::Local => {
                self.scopes.outside_name(only.value.expr()?)?
            }
            _ => self.scopes.outside_name(callee)?,
        };
        // `add`, `remove` and a few more mean something else there.
        let is_taken = self.dialect == Dialect::LScript && catalog::lscript_global(name).is_some();
        catalog::function(name).filter(|_| !is_taken)
    }
}
