//! Guarded reads in conditions, where only the truth of a value counts.

use super::code::{Binding, Code};
use super::writer::Writer;
use crate::source::ast::{BinaryOp, ExprId, ExprKind, StmtKind, UnaryOp};

/// A field that can be read only if its guards hold.
#[derive(Clone)]
pub struct GuardedRead {
    pub guards: Vec<String>,
    pub field: String,
    /// A missing one is 0, which counts as true. Any other read is compared with a literal.
    pub is_flag: bool,
}

impl GuardedRead {
    /// True wherever the flag's `.lua` value is.
    pub fn as_test(&self) -> Code {
        let guard = Code::written(self.guards.join(" and ")).at_least(Binding::Unary);
        Code::new(format!("not {guard} or {}", self.field), Binding::Or)
    }
}

impl Writer<'_> {
    /// Stricter than the analysis's `is_tested`: here nil and false, or 0 and true, must be interchangeable.
    pub fn only_truth_counts(&self, expr: ExprId) -> bool {
        let Some(parent) = self.ast[expr].parent else {
            let kind = &self.ast[self.ast[expr].stmt].kind;
            return matches!(
                kind,
                StmtKind::If { .. } | StmtKind::While { .. } | StmtKind::Repeat { .. }
            );
        };
        match self.ast[parent].kind {
            ExprKind::Unary { op: UnaryOp::Not, .. } => true,
            ExprKind::Paren(_) | ExprKind::Binary { op: BinaryOp::And | BinaryOp::Or, .. } => {
                self.only_truth_counts(parent)
            }
            _ => false,
        }
    }

    /// `not read` and `read == literal`, with the guards in front.
    pub fn guards_first(&mut self, expr: ExprId) -> Option<Code> {
        let (read, test) = match self.ast[expr].kind {
            ExprKind::Unary { op: UnaryOp::Not, operand } => {
                let read = self.guarded_read(operand).filter(|read| read.is_flag)?;
                let test = Code::new(format!("not {}", read.field), Binding::Unary);
                (read, test)
            }
            ExprKind::Binary { op: BinaryOp::Equal, left, right }
                if self.only_truth_counts(expr) =>
            {
                let read = self.guarded_read(left).filter(|read| !read.is_flag)?;
                let test = format!("{} == {}", read.field, self.in_place(right));
                (read, Code::new(test, Binding::Comparison))
            }
            _ => return None,
        };
        let has_comment = self.ast.code(expr).contains("--");
        (!has_comment).then(|| self.only_if(read.guards, test, expr))
    }

    /// Code for `expr` that is false where a guard fails, or nil if it is only tested.
    pub fn only_if(&self, guards: Vec<String>, test: Code, expr: ExprId) -> Code {
        if guards.is_empty() {
            return test;
        }
        let joint = if self.only_truth_counts(expr) { " and " } else { " ~= nil and " };
        Code::new([guards, vec![test.text]].concat().join(joint), Binding::And)
    }

    fn guarded_read(&mut self, expr: ExprId) -> Option<GuardedRead> {
        let call = self.analysis.psych_call(self.ast.unwrapped(expr))?.expr;
        self.code(call);
        self.guarded_reads.get(&call).cloned()
    }
}
