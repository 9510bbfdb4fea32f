//! Reading a field as a `.lua` does: 0 for a missing value, and a copy of a list.

use super::{Builder, Place};
use crate::analysis::{Constant, PsychCall, Ty};
use crate::lower::ir::{Expr, Literal, Missing};
use crate::lower::reason::{LowerResult, ReasonKind, refuse};
use crate::source::ast::{BinaryOp, ExprId, ExprKind, StmtKind, UnaryOp};

/// Text fields that the engine never leaves null.
const ALWAYS_TEXT: [&str; 6] =
    ["text", "noteType", "curCharacter", "song", "healthIcon", "ratingName"];

impl<'a> Builder<'a> {
    pub fn value(&mut self, call: &PsychCall<'a>, mut place: Place) -> LowerResult<Expr> {
        let (ast, whole) = (self.ast, self.ast.wrapped(call.expr));
        if !place.expr.guards().iter().all(|guard| self.can_repeat(guard)) {
            without_guards(&mut place.expr);
            place.expr = Place::lookup(place.expr.unmarked(), place.ty, "value").expr;
        }
        let around = ast[whole].parent.map(|parent| &ast[parent].kind);
        let is_indexed = ast[whole].parent.is_some_and(|up| {
            ast.object_of(up) == Some(whole) && self.analysis.scopes.assigned_to(up).is_none()
        });
        let is_counted = matches!(around, Some(ExprKind::Unary { op: UnaryOp::Length, .. }));
        let is_calculated_with = matches!(around, Some(&ExprKind::Binary { op, .. })
            if op.is_arithmetic() || op.is_ordering() || op == BinaryOp::Concat);
        let compared = self.analysis.compared_with(call.expr).and_then(|other| self.literal(other));
        let is_text = place.member.is_some_and(|member| ALWAYS_TEXT.contains(&member.name));
        let is_sure = !place.expr.may_be_nil() || place.ty == Ty::String && is_text;
        let ty = if place.ty == Ty::Unknown { presumed_type(&place.expr) } else { place.ty };
        let bare = place.expr.clone().unmarked();
        let holds_plain_values =
            ty.element().is_number() || matches!(ty.element(), Ty::String | Ty::Bool);
        Ok(match ty {
            // Neither nil nor 0 equals such a literal.
            _ if compared.is_some_and(|it| it != Constant::Nil && it != Constant::Number(0.0)) => {
                bare.read(Missing::Nil)
            }
            // Indexing 0 fails as indexing nil does.
            Ty::String if is_indexed => bare.read(Missing::Nil),
            Ty::Array(_) if (is_indexed || is_counted) && holds_plain_values => {
                bare.read(Missing::Nil)
            }
            Ty::Int | Ty::Float | Ty::Color | Ty::String => {
                if is_sure { bare } else { place.expr }.read(Missing::Zero)
            }
            Ty::Bool if is_sure && self.only_truth_counts(call.expr) => bare.read(Missing::True),
            Ty::Bool if is_sure => bare.read(Missing::Value(Literal::Number(0.0))),
            _ if self.only_truth_counts(call.expr) => {
                bare.read(Missing::Nil).binary(BinaryOp::NotEqual, Expr::bool(false))
            }
            _ if is_calculated_with => place.expr.read(Missing::Zero),
            Ty::Object(..) | Ty::Class(_) | Ty::Map(_) | Ty::Method(..) | Ty::Callback
                if !is_indexed =>
            {
                return refuse(
                    ReasonKind::Path,
                    "a .lua gets a copy of this object, and a proxy is the object itself",
                );
            }
            Ty::Array(_) if ty.element().is_proxy() => {
                return refuse(ReasonKind::Path, "a .lua gets this list without its objects");
            }
            _ => Expr::Helper("plain").call([bare.read(Missing::Nil)]),
        })
    }

    /// The 0 of a read that finds nothing on Parker. The read stays as a comment, for its purpose.
    pub fn finds_nothing(&self, call: &PsychCall) -> LowerResult<Expr> {
        let code = self.ast.code(call.expr);
        if !self.target.is_lscript() {
            return refuse(ReasonKind::Fails, "it finds nothing");
        }
        Ok(match code.contains(['\n', '\r']) || code.contains("]]") || code.contains("--") {
            true => Expr::number(0.0),
            false => {
                Expr::Literal(Literal::Spelled(format!("0 --[[ Finds nothing here: {code} ]]")))
            }
        })
    }

    /// A guard spells its lookup a second time. That must have no effect, and must not double the
    /// guards inside it, which would double again with each call around this one.
    fn can_repeat(&self, guard: &Expr) -> bool {
        !guard.any(&|part| match part {
            Expr::Source(source) => self.invalidation.of_expr(source.expr).has_effects,
            Expr::Read(value, _) => {
                !value.guards().is_empty() || value.any(&|it| matches!(it, Expr::Table(_)))
            }
            _ => false,
        })
    }

    /// A result that can be had only if the guards hold.
    pub fn guarded_value(
        &self,
        value: Expr,
        guards: &[Expr],
        missing: Missing,
    ) -> LowerResult<Expr> {
        if !guards.iter().all(|guard| self.can_repeat(guard)) {
            return refuse(ReasonKind::SideEffects, "its object would have to be looked up twice");
        }
        let test = guards.iter().cloned().reduce(|all, next| all.binary(BinaryOp::And, next));
        Ok(match (test, missing) {
            (Some(test), Missing::Value(other)) if value.guards() != guards => {
                Expr::If([test, value, Expr::Literal(other)].into())
            }
            (_, missing) => value.read(missing),
        })
    }

    /// Whether nil and false, or 0 and true, would do the same in its place.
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

    /// `gf and not gf.visible` and `gf and gf.x == 5`, with the guards in front of the test.
    pub(super) fn guards_first(&mut self, expr: ExprId) -> Option<Expr> {
        let (operand, other) = match self.ast[expr].kind {
            ExprKind::Unary { op: UnaryOp::Not, operand } => (operand, None),
            ExprKind::Binary { op: BinaryOp::Equal, left, right } => (left, Some(right)),
            _ => return None,
        };
        let call = self
            .analysis
            .psych_call(self.ast.unwrapped(operand))
            .filter(|_| self.only_truth_counts(expr))?;
        match (self.replacement(call.expr)?, other) {
            (Expr::Read(value, _), _) if value.guards().is_empty() => None,
            (Expr::Read(value, Missing::True), None) => Some(value.not().read(Missing::Nil)),
            (Expr::Read(value, Missing::Nil), Some(other)) => {
                Some(value.binary(BinaryOp::Equal, self.source(other)).read(Missing::Nil))
            }
            _ => None,
        }
    }
}

/// `(list[i] or {}).x` needs no guard, and so looks `list[i]` up only once.
fn without_guards(expr: &mut Expr) {
    let owner = match expr {
        Expr::Lookup(lookup) => return without_guards(&mut lookup.value),
        Expr::Field(owner, _) | Expr::Index(owner, _) => owner,
        _ => return,
    };
    let is_in_doubt = !owner.guards_and_self().is_empty();
    without_guards(owner);
    if is_in_doubt {
        **owner = std::mem::replace(&mut **owner, Expr::NIL)
            .unmarked()
            .binary(BinaryOp::Or, Expr::Table(Vec::new()));
    }
}

/// A field of an unknown object is taken to be what the field of that name is in a sprite or a text.
fn presumed_type(expr: &Expr) -> Ty {
    let Expr::Field(owner, name) = expr.clone().unmarked() else { return Ty::Unknown };
    let mut classes =
        ["obj.Note", "flixel.text.FlxText", "flixel.animation.FlxAnimation", "Array"].into_iter();
    let ty = classes.find_map(|class| Ty::instance(class).member(&name)).map(|(_, ty)| ty);
    ty.filter(|ty| (ty.is_number() || *ty == Ty::String) && !matches!(*owner, Expr::Root(_)))
        .unwrap_or(Ty::Unknown)
}
