//! What a statement can change about the objects that lookups find.

use super::code::is_word_char;
use super::paths::{exact, segments};
use super::writer::Writer;
use crate::analysis::PsychCall;
use crate::catalog::{Changes, Meaning};
use crate::source::ast::{ExprId, ExprKind, Part, StmtId, StmtKind};

pub enum Change {
    /// It writes variables or fields of these names.
    Names(Vec<String>),
    Anything,
}

impl Change {
    const NOTHING: Self = Self::Names(Vec::new());

    pub fn affects(&self, lookup: &str) -> bool {
        let Self::Names(names) = self else { return true };
        lookup.split(|c| !is_word_char(c)).any(|word| names.iter().any(|name| name == word))
    }
}

impl FromIterator<Change> for Change {
    fn from_iter<I: IntoIterator<Item = Change>>(changes: I) -> Self {
        let mut all = Vec::new();
        for change in changes {
            let Self::Names(names) = change else { return Self::Anything };
            all.extend(names);
        }
        Self::Names(all)
    }
}

impl Writer<'_> {
    /// All that the statement does, but for the branches of an `if` and the body of a `do`.
    pub fn change_by(&self, stmt: StmtId) -> Change {
        self.change_in(stmt, self.ast[stmt].kind.is_loop())
    }

    /// What can happen before the statement has read all its values.
    pub fn change_while_reading(&self, stmt: StmtId) -> Change {
        let values = match &self.ast[stmt].kind {
            StmtKind::Call(call) => self.ast.descendants(*call).filter(|it| it != call).collect(),
            StmtKind::Local { values, .. } => self.all_parts(values),
            StmtKind::Assign { targets, values }
                if targets.iter().all(|&it| matches!(self.ast[it].kind, ExprKind::Name)) =>
            {
                self.all_parts(values)
            }
            _ => return self.change_by(stmt),
        };
        values.into_iter().map(|expr| self.change_at(expr)).collect()
    }

    fn all_parts(&self, exprs: &[ExprId]) -> Vec<ExprId> {
        exprs.iter().flat_map(|&expr| self.ast.descendants(expr)).collect()
    }

    fn change_in(&self, stmt: StmtId, with_blocks: bool) -> Change {
        let changes = self.ast[stmt].kind.parts().into_iter().map(|part| match part {
            Part::Expr(expr) => self.ast.descendants(expr).map(|it| self.change_at(it)).collect(),
            Part::Block(block) if with_blocks => {
                self.ast[block].stmts.iter().map(|&inner| self.change_in(inner, true)).collect()
            }
            Part::Block(_) => Change::NOTHING,
        });
        changes.collect()
    }

    fn change_at(&self, expr: ExprId) -> Change {
        let is_written = self.analysis.scopes.assigned_to(expr).is_some();
        let name = || self.replaced.get(&expr).map_or(self.ast.code(expr), |code| &code.text);
        let is_harmless = match self.ast[expr].kind {
            ExprKind::Declared => return Change::Names(vec![name().to_owned()]),
            ExprKind::Name if is_written && !name().contains('.') => {
                return Change::Names(vec![name().to_owned()]);
            }
            ExprKind::Function(_) => false,
            ExprKind::Call { .. } if self.analysis.is_pure_call(expr) => true,
            ExprKind::Call { callee, .. } => match self.analysis.psych_call(expr) {
                Some(call) => return self.change_by_call(call),
                None => self.ast.code(callee) == "math.random",
            },
            // Haxe code in a string looks like a lookup, and must stay as it is.
            _ => !is_written && self.ast.string(expr).is_none_or(|text| !text.contains("game.")),
        };
        if is_harmless { Change::NOTHING } else { Change::Anything }
    }

    fn change_by_call(&self, call: &PsychCall) -> Change {
        let name = call.function.name;
        let path = match name {
            "setProperty" => 0,
            "setPropertyFromGroup" => 2,
            _ if call.function.changes == Changes::Fields
                && (self.is_statement(call) || name.starts_with("get")) =>
            {
                return Change::NOTHING;
            }
            _ => return Change::Anything,
        };
        let path = segments(self.pieces(call, path));
        let last = path.last().filter(|last| last.indices.is_empty() && self.is_statement(call));
        let Some(field) = last.and_then(|last| exact(&last.name)) else { return Change::Anything };
        // A lone name may be a variable, which `getLuaObject` finds too.
        let may_be_variable = path.len() == 1 && call.meanings[0] == Meaning::Property;
        let finder = may_be_variable.then(|| "getLuaObject".to_owned());
        Change::Names(finder.into_iter().chain([field]).collect())
    }
}
