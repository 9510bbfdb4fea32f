//! Spells out each read with the tests that are left for it.

use crate::lower::ir::{Block, Expr, Missing};
use crate::source::ast::BinaryOp;

pub fn expand(body: &mut Block) {
    for item in &mut body.items {
        item.each_expr_mut(&mut |expr| expr.rewrite(&mut expand_read));
    }
}

fn expand_read(expr: &mut Expr) {
    let Expr::Read(value, missing) = expr else { return };
    let value = std::mem::replace(&mut **value, Expr::NIL);
    let guard = value.guards().into_iter().reduce(|all, next| all.binary(BinaryOp::And, next));
    *expr = match (guard, &*missing) {
        (None, Missing::Zero) if value.may_be_nil() => value.unmarked().or_zero(),
        (None, _) => value,
        (Some(guard), Missing::Nil) => guard.binary(BinaryOp::And, value),
        (Some(guard), Missing::Zero) => guard.binary(BinaryOp::And, value.unmarked()).or_zero(),
        (Some(guard), Missing::True) => guard.not().binary(BinaryOp::Or, value),
        (Some(guard), Missing::Value(other)) => {
            Expr::If([guard, value, Expr::Literal(other.clone())].into())
        }
    };
}
