//! The elements of groups and arrays: 1-based positions, and when one is sure to be there.

use std::ops::RangeInclusive;

use super::arguments::{leading_number, to_int};
use super::{Builder, Place};
use crate::analysis::{Constant, PsychCall, Search, Ty, VarKind};
use crate::catalog::{Dialect, Meaning, Moment};
use crate::lower::ir::{Expr, Missing};
use crate::lower::reason::LowerResult;
use crate::lower::template;
use crate::source::ast::{BinaryOp, ExprId, ExprKind, StmtId, StmtKind};

impl<'a> Builder<'a> {
    /// A 0-based position as a proxy's subscript.
    pub fn one_based(&mut self, index: ExprId) -> Expr {
        let plus = |left: Expr, offset: f64| match offset {
            0.0 => left,
            ..0.0 => left.binary(BinaryOp::Subtract, Expr::number(-offset)),
            _ => left.binary(BinaryOp::Add, Expr::number(offset)),
        };
        if self
            .analysis
            .scopes
            .id_of(index)
            .is_some_and(|id| self.plan.counts_from_one.contains(&id))
        {
            return self.source(index);
        }
        match (self.literal(index), &self.ast[self.ast.unwrapped(index)].kind) {
            (Some(Constant::Number(number)), _) => Expr::number(number.trunc() + 1.0),
            (Some(Constant::String(text)), _) => Expr::number(leading_number(&text).trunc() + 1.0),
            (Some(Constant::Nil), _) => Expr::number(1.0),
            (
                None,
                &ExprKind::Binary { op: op @ (BinaryOp::Add | BinaryOp::Subtract), left, right },
            ) if self.is_number(left) => match (self.literal(right), op) {
                (Some(Constant::Number(offset)), BinaryOp::Add) => {
                    plus(self.source(left), 1.0 + offset)
                }
                (Some(Constant::Number(offset)), _) => plus(self.source(left), 1.0 - offset),
                _ => plus(self.source(index), 1.0),
            },
            _ if self.is_number(index) => plus(self.or_zero(index), 1.0),
            _ => plus(to_int(self.source(index)), 1.0),
        }
    }

    /// The receptor that a `noteTween` function means.
    pub fn strum(&mut self, call: &PsychCall<'a>, index: usize) -> Expr {
        match call.args.get(index).filter(|&&arg| self.is_below(arg, 8)) {
            Some(&arg) => {
                template::expression("game.strumLineNotes.members").index(self.one_based(arg))
            }
            None => Expr::Helper("strumAt").call([self.argument(call, index)]),
        }
    }

    /// The element that a Group function's first two arguments name.
    pub fn element(&mut self, call: &PsychCall<'a>) -> LowerResult<Option<Place>> {
        let (group, index) = (self.word(call, 0).unwrap_or_default(), call.args.get(1).copied());
        let variable = index.and_then(|index| self.analysis.scopes.id_of(index));
        if let Some(note) =
            variable.and_then(|id| self.plan.notes.get(&id)).filter(|_| group == "notes")
        {
            return Ok(Some(Place {
                ty: Ty::instance("obj.Note"),
                ..Place::new(Expr::Local(note.clone()))
            }));
        }
        let steps = self.steps(call, 0);
        let list =
            self.path(call, &steps, if steps.len() == 1 { Search::NO_TAGS } else { Search::ALL })?;
        let list = match list.ty {
            Ty::Array(_) => list,
            Ty::Unknown => {
                Place::new(Expr::Helper("elementsOf").call([list.expr.read(Missing::Nil)]))
            }
            ty if ty.is_a("flixel.group.FlxTypedGroup") => list.field("members", Moment::Complete),
            _ => return Ok(None),
        };
        let noun = match (group.as_str(), list.ty.element()) {
            ("playerStrums", _) => "playerStrum",
            ("opponentStrums", _) => "opponentStrum",
            (_, ty) if ty.is_a("obj.Note") => "note",
            (_, ty) if ty.is_a("obj.StrumNote") => "strum",
            _ => "element",
        };
        let position = index.map_or(Expr::number(1.0), |index| self.one_based(index));
        let place =
            Place::lookup(list.expr.index(position), list.ty.element(), noun).stable(Vec::new());
        Ok(Some(place.sure_if(index.is_some_and(|index| self.is_within(call, &group, index)))))
    }

    fn is_within(&self, call: &PsychCall, group: &str, index: ExprId) -> bool {
        let receptors = match group {
            "strumLineNotes" => 8,
            "playerStrums" | "opponentStrums" => 4,
            _ => 0,
        };
        let counter = self.analysis.scopes.variable_of(index).filter(|it| it.writes.is_empty());
        let is_counted = counter.is_some_and(|counter| match counter.kind {
            VarKind::Loop { stmt, .. } => {
                self.counted_length(stmt, group).is_some()
                    && !self.invalidation.of_statement(stmt).anything
            }
            _ => false,
        });
        is_counted || self.is_below(index, receptors) && self.has_receptors(call)
    }

    fn has_receptors(&self, call: &PsychCall) -> bool {
        const BEFORE_COUNTDOWN: [&str; 7] = [
            "onCreatePost",
            "onLoad",
            "onUpdate",
            "onUpdatePost",
            "onTimerCompleted",
            "onTweenCompleted",
            "onDestroy",
        ];
        let may_wait = self
            .analysis
            .entries(call.expr)
            .callbacks()
            .any(|it| BEFORE_COUNTDOWN.contains(&it.name));
        self.moment(call) >= Moment::Receptors
            && !self.calls_any("removeFromGroup")
            && !(may_wait && self.script.everyone().any(|it| it.blocks_countdown()))
    }

    pub fn calls_any(&self, function: &str) -> bool {
        self.analysis.scopes.global(function).is_some()
    }

    /// The `getProperty('group.length')` of a loop that counts from 0 to one less than it.
    fn counted_length(&self, stmt: StmtId, group: &str) -> Option<ExprId> {
        let StmtKind::NumericFor { start, limit, step: None, .. } = self.ast[stmt].kind else {
            return None;
        };
        let ExprKind::Binary { op: BinaryOp::Subtract, left, right } =
            self.ast[self.ast.unwrapped(limit)].kind
        else {
            return None;
        };
        let length =
            self.analysis.psych_call(left).filter(|call| call.function.name == "getProperty")?;
        let list = self.word(length, 0)?;
        let is_length = list.strip_suffix(".length")?.trim_end_matches(".members")
            == group.trim_end_matches(".members");
        (is_length && self.ast.code(start) == "0" && self.ast.code(right) == "1").then_some(left)
    }

    fn is_below(&self, expr: ExprId, count: i64) -> bool {
        self.range(expr).is_some_and(|range| *range.start() >= 0 && *range.end() < count)
    }

    /// The whole numbers that an expression stays between.
    fn range(&self, expr: ExprId) -> Option<RangeInclusive<i64>> {
        let whole = |expr| {
            let number =
                self.analysis.constant_number(expr).or_else(|| self.ast.string(expr)?.parse().ok());
            number.filter(|it| it.fract() == 0.0 && it.abs() < 1e9).map(|it| it as i64)
        };
        if let Some(number) = whole(expr) {
            return Some(number..=number);
        }
        let moved =
            |expr, by: i64| self.range(expr).map(|range| range.start() + by..=range.end() + by);
        let expr = self.ast.unwrapped(expr);
        if let ExprKind::Binary { op, left, right } = self.ast[expr].kind {
            return match (op, whole(left), whole(right)) {
                (BinaryOp::Modulo, _, Some(count @ 1..)) => Some(0..=count - 1),
                (BinaryOp::Add, _, Some(offset)) => moved(left, offset),
                (BinaryOp::Add, Some(offset), _) => moved(right, offset),
                (BinaryOp::Subtract, _, Some(offset)) => moved(left, -offset),
                _ => None,
            };
        }
        match self.analysis.scopes.variable_of(expr).filter(|it| it.writes.is_empty())?.kind {
            VarKind::Loop { stmt, .. } => {
                let StmtKind::NumericFor { start, limit, .. } = self.ast[stmt].kind else {
                    return None;
                };
                whole(start).zip(whole(limit)).map(|(a, b)| a.min(b)..=a.max(b))
            }
            VarKind::Param { func, index } if self.analysis.graph.callers(func).is_empty() => {
                let passed = self.analysis.graph.callback(func)?.arguments(Dialect::Lua);
                let is_lane = matches!(passed.get(index)?.0, "noteData" | "direction");
                (is_lane && self.analysis.dialect == Dialect::Lua).then_some(0..=3)
            }
            _ => None,
        }
    }

    /// The group of each read of a variable, if that read is the index of a Group call.
    pub fn groups_indexed_by(&self, variable: ExprId) -> Vec<Option<String>> {
        let reads = self.analysis.scopes.variable_of(variable).map_or(&[][..], |it| &it.reads);
        let group = |&read: &ExprId| {
            let (call, position) = self.analysis.psych_argument(read)?;
            self.word(call, 0).filter(|_| position == 1 && call.arg(Meaning::Member).is_some())
        };
        let is_fixed =
            self.analysis.scopes.variable_of(variable).is_some_and(|it| it.writes.is_empty());
        reads.iter().map(|read| group(read).filter(|_| is_fixed)).collect()
    }

    /// A loop over a group counts from 1 if its variable only picks elements. In a `.lua`, a call
    /// that stays as it is would still need the old count.
    pub(super) fn count_from_one(&mut self, stmt: StmtId) -> Option<()> {
        let StmtKind::NumericFor { variable, start, limit, .. } = self.ast[stmt].kind else {
            return None;
        };
        let groups = self.groups_indexed_by(variable).into_iter().collect::<Option<Vec<_>>>()?;
        let length =
            self.counted_length(stmt, groups.first()?).filter(|_| self.target.is_lscript())?;
        let length = self.source(length);
        self.plan.replaced.extend([(start, Expr::number(1.0)), (limit, length)]);
        self.plan.counts_from_one.extend(self.analysis.scopes.id_of(variable));
        Some(())
    }
}
