//! The functions that a script gives the engine, and how added code calls them.

use super::code::has_word;
use super::names::capitalized;
use super::writer::Writer;
use crate::analysis::{Analysis, Assigned, Types, VarKind, Write};
use crate::catalog;
use crate::source::ast::{ExprKind, FuncId, StmtId, StmtKind};

/// Whether a global is never a function that does more than let the engine go on.
pub fn is_stub(analysis: &Analysis, name: &str) -> bool {
    let ast = analysis.ast;
    let goes_on = |stmt: StmtId| match &ast[stmt].kind {
        StmtKind::Return(values) => values.iter().all(|&it| ast.code(it) == "Function_Continue"),
        _ => false,
    };
    let writes = analysis.scopes.global(name).map_or(&[][..], |global| &global.writes);
    writes.iter().all(|write| match write.value {
        Assigned::Expr(value) => match ast[value].kind {
            ExprKind::Function(func) => ast[ast[func].body].stmts.iter().copied().all(goes_on),
            _ => !analysis.types(value).may_be(Types::FUNCTION),
        },
        Assigned::Nil | Assigned::Compound(..) => true,
        Assigned::Unknown => false,
    })
}

impl Writer<'_> {
    /// A global's functions, if their parameters can be changed: only the engine calls it, its last
    /// definition always takes effect, and none takes `...`.
    pub fn definitions(&self, name: &str) -> Option<Vec<FuncId>> {
        let global = self.analysis.scopes.global(name).filter(|global| global.reads.is_empty())?;
        global.writes.last().filter(|last| self.is_at_top_level(last))?;
        let functions = global.writes.iter().map(|write| self.function_of(write));
        functions.map(|func| func.filter(|&func| !self.ast[func].is_vararg)).collect()
    }

    pub fn is_defined_at_load(&self, global: &str) -> bool {
        self.writes_of(global).iter().any(|write| self.is_at_top_level(write))
    }

    /// A script may define a callback late, or drop it with `= nil`.
    fn is_always_defined(&self, global: &str) -> bool {
        self.is_defined_at_load(global)
            && self.writes_of(global).iter().all(|write| self.function_of(write).is_some())
    }

    /// A statement that uses a global function, which the output calls `name`, whenever there is one.
    pub fn if_defined(&self, global: &str, name: &str, statement: String) -> String {
        match self.is_always_defined(global) {
            true => statement,
            false => format!("if {name} then {statement} end"),
        }
    }

    /// The result of such a function, or nil.
    pub fn result_if_defined(&self, global: &str, name: &str) -> String {
        match self.is_always_defined(global) {
            true => format!("{name}()"),
            false => format!("({name} and {name}())"),
        }
    }

    /// An added `function onUpdate` would go into a top-level local of that name.
    pub fn rename_locals_that_hide_callbacks(&mut self) {
        let main = self.ast[FuncId::MAIN].body;
        for variable in self.analysis.scopes.variables() {
            let is_hiding = variable.kind != VarKind::Global
                && catalog::callback(variable.name).is_some()
                && variable.declaration.is_some_and(|it| self.ast[self.ast[it].stmt].block == main)
                && self.callbacks.added.iter().any(|added| has_word(added, variable.name));
            if is_hiding {
                self.rename(variable, &format!("my{}", capitalized(variable.name)));
            }
        }
    }

    fn writes_of(&self, global: &str) -> &[Write] {
        self.analysis.scopes.global(global).map_or(&[], |it| &it.writes)
    }

    fn is_at_top_level(&self, write: &Write) -> bool {
        self.ast[self.ast[write.target].stmt].block == self.ast[FuncId::MAIN].body
    }

    fn function_of(&self, write: &Write) -> Option<FuncId> {
        match self.ast[write.value.expr()?].kind {
            ExprKind::Function(func) => Some(func),
            _ => None,
        }
    }
}
