//! Precedence. hscript parses an operator's whole right side first and then rotates the tree.

use super::{Expr, ExprKind, Parsed};
use crate::source::Span;

pub const ASSIGNMENTS: &[&str] =
    &["=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", ">>>=", "|=", "&=", "^=", "=>"];

/// The operators by precedence, highest first. Unlike in C, `%` binds before `*`, and `&` before
/// `==`.
pub const LEVELS: &[&[&str]] = &[
    &["!", "~"],
    &["++", "--"],
    &["%"],
    &["*", "/"],
    &["+", "-"],
    &["<<", ">>", ">>>"],
    &["|", "&", "^"],
    &["==", "!=", ">", "<", ">=", "<="],
    &["..."],
    &["&&"],
    &["||"],
    ASSIGNMENTS,
    &["->"],
    &["in", "is"],
];

fn level(operator: &str) -> Option<usize> {
    LEVELS.iter().position(|level| level.contains(&operator))
}

pub fn prefix(operator: &'static str, at: Span, operand: Expr) -> Parsed<Expr> {
    let span = at.to(operand.span);
    let kind = match operand.kind {
        ExprKind::Number(number) if operator == "-" => ExprKind::Number(-number),
        ExprKind::Binary(inner, left, right) => {
            ExprKind::Binary(inner, prefix(operator, at, *left)?.into(), right)
        }
        ExprKind::Ternary(test, yes, no) => {
            ExprKind::Ternary(prefix(operator, at, *test)?.into(), yes, no)
        }
        _ => ExprKind::Prefix(operator, operand.into()),
    };
    Expr::new(kind, span)
}

pub fn binary(operator: &'static str, left: Expr, right: Expr) -> Parsed<Expr> {
    let span = left.span.to(right.span);
    let assigns = ASSIGNMENTS.contains(&operator);
    let binds_first =
        |next| level(operator) < level(next) || (level(operator) == level(next) && !assigns);
    let kind = match right.kind {
        ExprKind::Binary(next, middle, last) if binds_first(next) => {
            ExprKind::Binary(next, binary(operator, left, *middle)?.into(), last)
        }
        ExprKind::Ternary(test, yes, no) if !assigns => {
            ExprKind::Ternary(binary(operator, left, *test)?.into(), yes, no)
        }
        _ => ExprKind::Binary(operator, left.into(), right.into()),
    };
    Expr::new(kind, span)
}
