//! The tests that come before a piece of code.

use super::Analysis;
use crate::source::ast::{BinaryOp, ExprId, ExprKind, StmtId, StmtKind, UnaryOp};

/// How many earlier statements of a block are searched for an early exit.
const LOOK_BACK: usize = 64;

impl Analysis<'_> {
    /// The conditions within its function that decide whether the expression is evaluated.
    pub fn conditions(&self, expr: ExprId) -> Vec<ExprId> {
        let ast = self.ast;
        let start = ast[expr].span.start();
        let mut conditions = Vec::new();
        for outer in ast.ancestors(expr) {
            match &ast[outer].kind {
                ExprKind::Binary { op: BinaryOp::And | BinaryOp::Or, left, .. } => {
                    conditions.push(*left)
                }
                ExprKind::If { branches, .. } => {
                    conditions.extend(branches.iter().map(|branch| branch.0))
                }
                _ => {}
            }
        }
        for stmt in ast.enclosing(ast[expr].stmt) {
            match &ast[stmt].kind {
                StmtKind::If { branches, .. } => {
                    conditions.extend(branches.iter().map(|branch| branch.0))
                }
                StmtKind::While { condition, .. } => conditions.push(*condition),
                _ => {}
            }
            let siblings = &ast[ast[stmt].block].stmts;
            let earlier = &siblings[..siblings.partition_point(|&sibling| sibling < stmt)];
            conditions.extend(
                earlier.iter().rev().take(LOOK_BACK).filter_map(|&stmt| self.exit_condition(stmt)),
            );
        }
        conditions.retain(|&condition| ast[condition].span.end() <= start);
        conditions
    }

    /// The condition of an `if` whose first branch leaves the block.
    fn exit_condition(&self, stmt: StmtId) -> Option<ExprId> {
        let StmtKind::If { branches, .. } = &self.ast[stmt].kind else { return None };
        let &(condition, body) = branches.first()?;
        let last = &self.ast[*self.ast[body].stmts.last()?].kind;
        matches!(last, StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue)
            .then_some(condition)
    }

    /// Whether one of the expression's conditions holds a part for which `test` is true.
    pub fn is_guarded_by(&self, expr: ExprId, test: impl Fn(ExprId) -> bool) -> bool {
        self.conditions(expr)
            .into_iter()
            .any(|condition| self.ast.descendants(condition).any(&test))
    }

    /// Whether the same code was tested for being there: `if gf then gf.x = 0 end`.
    pub fn is_known_present(&self, expr: ExprId) -> bool {
        self.is_guarded_by(expr, |part| {
            self.ast.code(part) == self.ast.code(expr) && self.is_tested(part)
        })
    }

    /// Whether the script only asks if the value is there: as a condition, or against `nil`.
    pub fn is_tested(&self, expr: ExprId) -> bool {
        let (ast, expr) = (self.ast, self.ast.wrapped(expr));
        let Some(parent) = ast[expr].parent else {
            let kind = &ast[ast[expr].stmt].kind;
            return matches!(
                kind,
                StmtKind::If { .. } | StmtKind::While { .. } | StmtKind::Repeat { .. }
            );
        };
        match &ast[parent].kind {
            ExprKind::Unary { op: UnaryOp::Not, .. } => true,
            ExprKind::Binary { op: BinaryOp::And | BinaryOp::Or, left, .. } => {
                *left == expr || self.is_tested(parent)
            }
            ExprKind::If { branches, .. } => branches.iter().any(|branch| branch.0 == expr),
            ExprKind::Call { callee, .. } => {
                matches!(self.scopes.outside_name(*callee), Some("type" | "typeof"))
            }
            _ => self
                .compared_with(expr)
                .is_some_and(|other| matches!(ast[other].kind, ExprKind::Nil)),
        }
    }

    /// The other side of an `==` or `~=`.
    pub fn compared_with(&self, expr: ExprId) -> Option<ExprId> {
        let expr = self.ast.wrapped(expr);
        match self.ast[self.ast[expr].parent?].kind {
            ExprKind::Binary { op, left, right } if op.is_equality() => {
                Some(self.ast.unwrapped(if left == expr { right } else { left }))
            }
            _ => None,
        }
    }

    /// What is done with the value, in words, if that raises an error when it is nil.
    pub fn fails_on_nil(&self, expr: ExprId) -> Option<&'static str> {
        let (ast, expr) = (self.ast, self.ast.wrapped(expr));
        let Some(parent) = ast[expr].parent else {
            return match ast[ast[expr].stmt].kind {
                StmtKind::Compound { op: BinaryOp::Concat, .. } => Some("joining it to text"),
                StmtKind::Compound { .. } => Some("arithmetic on it"),
                StmtKind::NumericFor { .. } => Some("counting to it"),
                _ => None,
            };
        };
        match ast[parent].kind {
            ExprKind::Call { callee, .. } if callee == expr => Some("calling it"),
            ExprKind::Field { object, .. } | ExprKind::Index { object, .. } if object == expr => {
                Some("indexing it")
            }
            ExprKind::Unary { op: UnaryOp::Length, .. } => Some("taking its length"),
            ExprKind::Unary { op: UnaryOp::Negate, .. } => Some("arithmetic on it"),
            ExprKind::Binary { op, .. } if op.is_arithmetic() => Some("arithmetic on it"),
            ExprKind::Binary { op, .. } if op.is_ordering() => Some("comparing its size"),
            ExprKind::Binary { op: BinaryOp::Concat, .. } => Some("joining it to text"),
            _ => None,
        }
    }
}
