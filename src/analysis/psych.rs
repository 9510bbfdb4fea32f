//! Calls of the `.lua` API.

use super::{Analysis, VarKind};
use crate::catalog::{self, Dialect, Form, Function, Meaning, Param, Passed};
use crate::source::ast::{BinaryOp, ExprId, ExprKind};

#[derive(Clone, Copy, Debug)]
pub struct PsychCall<'a> {
    pub expr: ExprId,
    /// The function's name, or a local that holds it.
    pub callee: ExprId,
    pub function: &'static Function,
    pub args: &'a [ExprId],
    /// The function's second form, if the arguments select it.
    pub form: Option<&'static Form>,
    /// False if only a run can tell the form. The call is then read as the usual one.
    pub is_form_certain: bool,
    /// Those of the call's form.
    pub meanings: &'static [Meaning],
}

impl PsychCall<'_> {
    /// The parameters of the call's form.
    pub fn params(&self) -> &'static [Param] {
        self.form.map_or(&self.function.params, |form| &form.params)
    }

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
        // A script calls the same few functions again and again.
        let mut known = vec![None; self.scopes.variables().len()];
        let calls = ast.exprs().filter_map(|expr| {
            let ExprKind::Call { callee, args, .. } = &ast[expr].kind else { return None };
            let entry = known[self.scopes.id_of(*callee)?.index()].get_or_insert_with(|| {
                let function = self.psych_function(*callee)?;
                Some((function, catalog::form(function.name), catalog::meanings(function.name)))
            });
            let (function, other, meanings) = (*entry)?;
            let applies = other.map_or(Some(false), |form| self.selects(form, args));
            let form = other.filter(|_| applies == Some(true));
            Some(PsychCall {
                expr,
                callee: *callee,
                function,
                args,
                form,
                is_form_certain: applies.is_some(),
                meanings: form.map_or(meanings, |form| &form.meanings),
            })
        });
        calls.collect()
    }

    /// Whether these arguments select the form. `None` if the code does not show it.
    fn selects(&self, form: &Form, args: &[ExprId]) -> Option<bool> {
        let Some(&arg) = args.get(form.index) else {
            let may_add_arguments = |&last: &ExprId| match self.ast[last].kind {
                ExprKind::Call { callee, .. } => self.psych_function(callee).is_none(),
                _ => self.ast.is_multiple(last),
            };
            return (!args.last().is_some_and(may_add_arguments))
                .then(|| form.applies(Passed::Nothing));
        };
        let (if_text, if_other) = (form.applies(Passed::Text), form.applies(Passed::Other));
        let only_value =
            self.scopes.variable_of(arg).and_then(|variable| match variable.writes[..] {
                [only] if variable.kind == VarKind::Local => only.value.expr(),
                _ => None,
            });
        let value = only_value.unwrap_or(arg);
        match self.ast[value].kind {
            _ if if_text == if_other || self.ast.string(value).is_some() => Some(if_text),
            ExprKind::Binary { op: BinaryOp::Concat, .. } => Some(if_text),
            ExprKind::Binary { op: BinaryOp::And | BinaryOp::Or, .. } => None,
            ExprKind::Binary { .. }
            | ExprKind::Unary { .. }
            | ExprKind::Number { .. }
            | ExprKind::Nil => Some(if_other),
            _ => None,
        }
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
