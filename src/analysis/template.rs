//! Constants, and strings as literal text with holes.

use super::{Analysis, VarKind};
use crate::source::ast::{BinaryOp, ExprId, ExprKind, UnaryOp};

/// Nodes that one folding may visit: locals built from each other can double in size at each step.
const FOLDING_BUDGET: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Nil,
    Bool(bool),
    Number(f64),
    String(String),
}

impl Constant {
    /// What `..` makes of it. Fractions are left to Luau, which has its own way to write them.
    fn joined(self) -> Option<String> {
        match self {
            Self::String(text) => Some(text),
            Self::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
                Some(number.to_string())
            }
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    Hole(ExprId),
}

impl Piece {
    pub fn hole(&self) -> Option<ExprId> {
        match self {
            Self::Hole(expr) => Some(*expr),
            Self::Text(_) => None,
        }
    }
}

impl Analysis<'_> {
    /// The value, if literals and locals that are never reassigned fix it.
    pub fn constant(&self, expr: ExprId) -> Option<Constant> {
        self.fold(expr, &mut { FOLDING_BUDGET })
    }

    pub fn constant_number(&self, expr: ExprId) -> Option<f64> {
        match self.constant(expr)? {
            Constant::Number(number) => Some(number),
            _ => None,
        }
    }

    fn fold(&self, expr: ExprId, budget: &mut usize) -> Option<Constant> {
        *budget = budget.checked_sub(1)?;
        Some(match &self.ast[expr].kind {
            ExprKind::Nil => Constant::Nil,
            ExprKind::Bool(value) => Constant::Bool(*value),
            ExprKind::Number(value) => Constant::Number(*value),
            ExprKind::String(text) => Constant::String(text.clone()),
            ExprKind::Paren(inner) => self.fold(*inner, budget)?,
            ExprKind::Name => {
                let local = self
                    .scopes
                    .variable_of(expr)
                    .filter(|variable| variable.kind == VarKind::Local)?;
                let [only] = local.writes[..] else { return None };
                self.fold(only.value.expr()?, budget)?
            }
            ExprKind::Unary { op: UnaryOp::Negate, operand } => {
                match self.fold(*operand, budget)? {
                    Constant::Number(number) => Constant::Number(-number),
                    _ => return None,
                }
            }
            &ExprKind::Binary { op, left, right } => {
                match (op, self.fold(left, budget)?, self.fold(right, budget)?) {
                    (BinaryOp::Concat, left, right) => {
                        Constant::String(left.joined()? + &right.joined()?)
                    }
                    (op, Constant::Number(left), Constant::Number(right)) => {
                        Constant::Number(calculate(op, left, right)?)
                    }
                    _ => return None,
                }
            }
            _ => return None,
        })
    }

    /// A concatenation or backtick string as it is written: variables stay holes.
    /// Any other expression is one hole. No two texts are neighbours, and none is empty.
    pub fn template(&self, expr: ExprId) -> Vec<Piece> {
        let mut pieces = Vec::new();
        self.add_pieces(expr, &mut pieces);
        pieces
    }

    fn add_pieces(&self, expr: ExprId, pieces: &mut Vec<Piece>) {
        let inner = self.ast.unwrapped(expr);
        match &self.ast[inner].kind {
            ExprKind::String(text) => add_text(text, pieces),
            &ExprKind::Number(number) => match Constant::Number(number).joined() {
                Some(text) => add_text(&text, pieces),
                None => pieces.push(Piece::Hole(expr)),
            },
            ExprKind::Binary { op: BinaryOp::Concat, left, right } => {
                self.add_pieces(*left, pieces);
                self.add_pieces(*right, pieces);
            }
            ExprKind::Interpolated { texts, holes } => {
                for (index, text) in texts.iter().enumerate() {
                    add_text(text, pieces);
                    pieces.extend(holes.get(index).copied().map(Piece::Hole));
                }
            }
            _ => pieces.push(Piece::Hole(expr)),
        }
    }
}

fn add_text(text: &str, pieces: &mut Vec<Piece>) {
    match pieces.last_mut() {
        Some(Piece::Text(before)) => before.push_str(text),
        _ if text.is_empty() => {}
        _ => pieces.push(Piece::Text(text.to_owned())),
    }
}

fn calculate(op: BinaryOp, left: f64, right: f64) -> Option<f64> {
    Some(match op {
        BinaryOp::Add => left + right,
        BinaryOp::Subtract => left - right,
        BinaryOp::Multiply => left * right,
        BinaryOp::Divide => left / right,
        BinaryOp::FloorDivide => (left / right).floor(),
        BinaryOp::Modulo => left - (left / right).floor() * right,
        BinaryOp::Power => left.powf(right),
        _ => return None,
    })
}
