//! How many values an expression gives, and what its number may look like.

use super::{Analysis, Assigned, Piece, Ty, Types, VarId, VarKind};
use crate::source::ast::{BinaryOp, ExprId, ExprKind, StmtKind, UnaryOp};

const MAX_DEPTH: usize = 8;
const WHOLE_RESULTS: [&str; 4] = ["math.floor", "math.ceil", "math.round", "getRandomInt"];
/// The functions of Luau's library that may give more than one value.
const SEVERAL_RESULTS: [&str; 8] =
    ["byte", "find", "frexp", "gmatch", "gsub", "match", "modf", "unpack"];

impl Analysis<'_> {
    /// Whether it gives at most one value at the end of a list.
    pub fn gives_one_value(&self, expr: ExprId) -> bool {
        self.gives_one(expr, 0)
    }

    fn gives_one(&self, expr: ExprId, depth: usize) -> bool {
        let ExprKind::Call { callee, .. } = self.ast[expr].kind else {
            return !self.ast.is_multiple(expr);
        };
        if let Some(func) = self.graph.target(expr) {
            return depth < MAX_DEPTH
                && self.graph.returns(func).iter().flatten().all(|&value| {
                    matches!(&self.ast[self.ast[value].stmt].kind, StmtKind::Return(all) if all.len() == 1)
                        && (self.graph.target(value) == Some(func) || self.gives_one(value, depth + 1))
                });
        }
        let name = self.ast.code(callee).rsplit(['.', ':']).next().unwrap_or_default();
        let is_library = self.is_pure_call(expr) || self.types(expr) != Types::ANY;
        self.psych_call(expr).is_some()
            || matches!(self.engine_type(callee), Ty::Method(..))
            || is_library && !SEVERAL_RESULTS.contains(&name)
    }

    /// Whether it is a callback's string argument, which may be anything: an event's `0.5`, or blank.
    pub fn is_engine_text(&self, expr: ExprId) -> bool {
        let is_given = self.scopes.variable_of(self.origin(expr)).is_some_and(|it| {
            matches!(it.kind, VarKind::Param { func, .. } if self.graph.callback(func).is_some())
        });
        is_given && self.types(expr).may_be(Types::STRING)
    }

    /// Whether the value may have a dot in it when it is joined to a tag. `makeLuaSprite` removes
    /// dots from a tag and `getProperty` does not, so `'a' .. 1.5` is made as `a15` and never found.
    pub fn may_hold_dot(&self, expr: ExprId) -> bool {
        match self.types(expr).is(Types::NUMBER) {
            true => !self.is_whole(expr),
            false => self.origins(expr).into_iter().any(|origin| {
                let dotted = |piece: Piece| match piece {
                    Piece::Text(text) => text.contains('.'),
                    Piece::Hole(hole) => !self.is_whole(hole),
                };
                self.template(origin).into_iter().any(dotted)
            }),
        }
    }

    pub fn is_whole(&self, expr: ExprId) -> bool {
        self.is_whole_at(expr, 0, &mut Vec::new())
    }

    /// `assumed` has the variables whose writes are being looked at, so that a counter passes.
    fn is_whole_at(&self, expr: ExprId, depth: usize, assumed: &mut Vec<VarId>) -> bool {
        let (ast, expr) = (self.ast, self.ast.unwrapped(expr));
        if let Some(number) = self.constant_number(expr) {
            return number.fract() == 0.0;
        }
        let mut is_whole = |part| self.is_whole_at(part, depth + 1, assumed);
        match ast[expr].kind {
            _ if depth > MAX_DEPTH => false,
            _ if self.engine_type(expr) == Ty::Int => true,
            ExprKind::Unary { op, operand } => op == UnaryOp::Length || is_whole(operand),
            ExprKind::Binary { op, left, right } => {
                keeps_whole(op) && is_whole(left) && is_whole(right)
            }
            ExprKind::Call { callee, ref args, .. } => match ast.code(callee) {
                "tostring" => args.first().is_some_and(|&it| is_whole(it)),
                name => WHOLE_RESULTS.contains(&name) || name == "math.random" && !args.is_empty(),
            },
            _ => self.scopes.id_of(expr).is_some_and(|id| self.holds_whole(id, depth + 1, assumed)),
        }
    }

    fn holds_whole(&self, id: VarId, depth: usize, assumed: &mut Vec<VarId>) -> bool {
        if assumed.contains(&id) {
            return true;
        }
        assumed.push(id);
        let Self { ast, scopes, graph, .. } = self;
        let mut values: Vec<_> = scopes[id].writes.iter().map(|write| write.value).collect();
        match scopes[id].kind {
            VarKind::Loop { stmt, index } => match &ast[stmt].kind {
                &StmtKind::NumericFor { start, step, .. } => {
                    values.extend([start].into_iter().chain(step).map(Assigned::Expr))
                }
                _ if index > 0 => return false,
                _ => {}
            },
            VarKind::Param { func, .. }
                if graph.is_open(func) || graph.callback(func).is_some() =>
            {
                return false;
            }
            VarKind::Param { func, index } => {
                values.extend(graph.callers(func).iter().map(|&call| self.passed(call, index)))
            }
            _ if values.is_empty() => return false,
            _ => {}
        }
        values.into_iter().all(|value| match value {
            Assigned::Expr(value) => self.is_whole_at(value, depth, assumed),
            Assigned::Compound(op, value) => {
                keeps_whole(op) && self.is_whole_at(value, depth, assumed)
            }
            Assigned::Nil => true,
            Assigned::Unknown => false,
        })
    }
}

fn keeps_whole(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::Modulo)
}
