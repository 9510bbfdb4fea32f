//! Whether a computed tag may hold a number with a point. A make drops the point, and a lookup does not.

use crate::analysis::{Analysis, Assigned, Ty, Types, VarId, VarKind};
use crate::source::ast::{BinaryOp, ExprId, ExprKind, StmtKind, UnaryOp};

const MAX_DEPTH: usize = 8;
const WHOLE_RESULTS: [&str; 4] = ["math.floor", "math.ceil", "math.round", "getRandomInt"];

pub fn may_hold_point(analysis: &Analysis, part: ExprId) -> bool {
    Search { analysis, assumed: Vec::new() }.may_hold_point(part, 0)
}

/// A callback's string argument, which may be anything, such as an event's `0.5`.
pub fn is_engine_text(analysis: &Analysis, expr: ExprId) -> bool {
    let is_given = analysis.scopes.variable_of(analysis.origin(expr)).is_some_and(|it| {
        matches!(it.kind, VarKind::Param { func, .. } if analysis.graph.callback(func).is_some())
    });
    is_given && analysis.types(expr).may_be(Types::STRING)
}

struct Search<'s> {
    analysis: &'s Analysis<'s>,
    /// Variables taken for whole while their writes are looked at, so that a counter passes.
    assumed: Vec<VarId>,
}

impl Search<'_> {
    fn may_hold_point(&mut self, part: ExprId, depth: usize) -> bool {
        let ast = self.analysis.ast;
        let (types, origin) = (self.analysis.types(part), self.analysis.origin(part));
        match ast[origin].kind {
            _ if depth > MAX_DEPTH => true,
            ExprKind::Binary { op: BinaryOp::Concat, left, right } => {
                self.may_hold_point(left, depth + 1) || self.may_hold_point(right, depth + 1)
            }
            ExprKind::Call { callee, ref args, .. } if ast.code(callee) == "tostring" => {
                args.iter().any(|&value| self.may_hold_point(value, depth + 1))
            }
            _ if types.without(Types::NIL).is(Types::NUMBER) => !self.is_whole(part, depth),
            _ => is_engine_text(self.analysis, part),
        }
    }

    fn is_whole(&mut self, expr: ExprId, depth: usize) -> bool {
        let (ast, depth) = (self.analysis.ast, depth + 1);
        let expr = ast.unwrapped(expr);
        if let Some(number) = self.analysis.constant_number(expr) {
            return number.fract() == 0.0;
        }
        match ast[expr].kind {
            _ if depth > MAX_DEPTH => false,
            _ if self.analysis.engine_type(expr) == Ty::Int => true,
            ExprKind::Unary { op, operand } => {
                op == UnaryOp::Length || self.is_whole(operand, depth)
            }
            ExprKind::Binary { op, left, right } => {
                keeps_whole(op) && self.is_whole(left, depth) && self.is_whole(right, depth)
            }
            ExprKind::Call { callee, ref args, .. } => {
                let name = ast.code(callee);
                WHOLE_RESULTS.contains(&name) || name == "math.random" && !args.is_empty()
            }
            _ => self.analysis.scopes.id_of(expr).is_some_and(|id| self.holds_whole(id, depth)),
        }
    }

    fn holds_whole(&mut self, id: VarId, depth: usize) -> bool {
        if self.assumed.contains(&id) {
            return true;
        }
        self.assumed.push(id);
        let Analysis { ast, scopes, graph, .. } = self.analysis;
        let mut values: Vec<_> = scopes[id].writes.iter().map(|write| write.value).collect();
        match scopes[id].kind {
            VarKind::Loop { stmt, .. } => {
                if let StmtKind::NumericFor { start, step, .. } = ast[stmt].kind {
                    values.extend([start].into_iter().chain(step).map(Assigned::Expr));
                }
            }
            VarKind::Param { func, index } => {
                let callers = graph.callers(func).iter();
                values.extend(callers.map(|&call| self.analysis.passed(call, index)));
            }
            _ if values.is_empty() => return false,
            _ => {}
        }
        values.into_iter().all(|value| match value {
            Assigned::Expr(value) => self.is_whole(value, depth),
            Assigned::Compound(op, value) => keeps_whole(op) && self.is_whole(value, depth),
            Assigned::Nil => true,
            Assigned::Unknown => false,
        })
    }
}

fn keeps_whole(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::Modulo)
}
