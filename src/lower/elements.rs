//! The elements of groups and arrays: 1-based positions, and when one is sure to be there.

use std::ops::RangeInclusive;

use super::code::{Binding, Code, Lowers};
use super::paths::segments;
use super::places::{Place, Scope};
use super::writer::Writer;
use crate::analysis::{Constant, PsychCall, Ty, Types, VarId, VarKind};
use crate::catalog::{Meaning, Moment};
use crate::source::Span;
use crate::source::ast::{BinaryOp, ExprId, ExprKind, StmtId, StmtKind};

/// What stands for `group[index]`, as a rule a local.
pub struct Bound {
    pub group: String,
    pub index: VarId,
    pub place: Place,
    /// It is a note callback's parameter, and not a loop's local.
    pub is_parameter: bool,
}

/// New bounds for a loop, and the lines that open its body.
type LoopBinding = (Vec<(Span, String)>, Vec<String>);

impl<'a> Writer<'a> {
    /// A 0-based position as a proxy's subscript.
    pub fn one_based(&mut self, index: ExprId) -> String {
        match (self.literal(index), &self.ast[self.ast.unwrapped(index)].kind) {
            (Some(Constant::Number(number)), _) => (number.trunc() + 1.0).to_string(),
            (
                None,
                &ExprKind::Binary { op: op @ (BinaryOp::Add | BinaryOp::Subtract), left, right },
            ) if !self.replaced.contains_key(&index) => {
                let Some(Constant::Number(offset)) = self.literal(right) else {
                    return format!("{} + 1", self.code(index));
                };
                let (left, offset) = (
                    self.code(left).at_least(Binding::Sum),
                    if op == BinaryOp::Add { 1.0 + offset } else { 1.0 - offset },
                );
                match offset {
                    0.0 => left,
                    _ => {
                        format!("{left} {} {}", if offset < 0.0 { '-' } else { '+' }, offset.abs())
                    }
                }
            }
            // Arithmetic takes a numeric string as it is.
            (None, _) if !self.analysis.types(index).may_be(Types::NIL) => {
                format!("{} + 1", self.code(index).at_least(Binding::Sum))
            }
            (None, _) => format!("({}) + 1", self.code(index).or("0")),
            _ => {
                let number = self.number_of(index).text;
                number
                    .parse::<f64>()
                    .map_or(format!("{number} + 1"), |it| (it.trunc() + 1.0).to_string())
            }
        }
    }

    /// The receptor that a `noteTween` function means.
    pub fn strum(&mut self, call: &PsychCall<'a>, index: usize) -> Code {
        match call.args.get(index).filter(|&&arg| {
            self.range(arg).is_some_and(|range| *range.start() >= 0 && *range.end() < 8)
        }) {
            Some(&arg) => {
                Code::prefix(format!("game.strumLineNotes.members[{}]", self.one_based(arg)))
            }
            None => {
                Code::prefix(format!("{}({})", self.helper("strumAt"), self.argument(call, index)))
            }
        }
    }

    /// The element that a Group function's first two arguments name.
    pub fn element(&mut self, call: &PsychCall<'a>) -> Lowers<Option<Place>> {
        let (group, index) = (self.word(call, 0), call.args.get(1).copied());
        let variable = index.and_then(|index| self.analysis.scopes.id_of(index));
        if let Some(bound) = self
            .elements
            .iter()
            .rfind(|bound| Some(&bound.group) == group.as_ref() && Some(bound.index) == variable)
        {
            return Ok(Some(bound.place.clone()));
        }
        let Some(list) = self.list(call)? else { return Ok(None) };
        let position = index.map_or("1".to_owned(), |index| self.one_based(index));
        Ok(Some(self.element_at(call, list, &position)))
    }

    fn element_at(&self, call: &PsychCall, list: Place, position: &str) -> Place {
        let is_there = self
            .word(call, 0)
            .zip(call.args.get(1))
            .is_some_and(|(group, &index)| self.is_within(call, &group, index));
        let (code, ty) = (format!("{}[{position}]", list.code), list.ty.element());
        let noun = match ty {
            _ if !list.is_sure() => list.noun,
            _ if ty.is_a("obj.Note") => "note",
            _ if list.code == "game.playerStrums.members" => "playerStrum",
            _ if list.code == "game.opponentStrums.members" => "opponentStrum",
            _ if ty.is_a("obj.StrumNote") => "strum",
            _ => "element",
        };
        Place { noun, ..list.step(code, ty, !is_there) }
    }

    /// The array that holds the elements of a Group function's first argument.
    fn list(&mut self, call: &PsychCall<'a>) -> Lowers<Option<Place>> {
        let path = segments(self.pieces(call, 0));
        let scope = if path.len() == 1 { Scope::NO_TAGS } else { Scope::ALL };
        Ok(self.path(call, 0, &path, scope)?.and_then(|group| match group.ty {
            Ty::Array(_) => Some(group),
            Ty::Unknown => Some(Place::sure(
                format!("{}({})", self.helper("elementsOf"), self.or_nil(&group)),
                Ty::Unknown,
            )),
            ty => ty
                .is_a("flixel.group.FlxTypedGroup")
                .then(|| group.field("members", "", Moment::Complete)),
        }))
    }

    fn is_within(&self, call: &PsychCall, group: &str, index: ExprId) -> bool {
        let receptors = match group {
            "strumLineNotes" => 8,
            "playerStrums" | "opponentStrums" => 4,
            _ => 0,
        };
        let is_lane =
            self.range(index).is_some_and(|range| *range.start() >= 0 && *range.end() < receptors);
        let loop_of =
            self.analysis.scopes.variable_of(index).and_then(|variable| match variable.kind {
                VarKind::Loop { stmt, .. } if variable.writes.is_empty() => Some(stmt),
                _ => None,
            });
        let takes_elements =
            self.analysis.psych_calls.iter().any(|call| call.function.name == "removeFromGroup");
        !takes_elements
            && (is_lane && self.has_receptors(call)
                || loop_of.is_some_and(|stmt| self.counted_length(stmt, group).is_some()))
    }

    fn has_receptors(&self, call: &PsychCall) -> bool {
        let entries = self.analysis.entries(call.expr);
        let waits = |name: &str| {
            matches!(
                name,
                "onCreatePost"
                    | "onLoad"
                    | "onUpdate"
                    | "onUpdatePost"
                    | "onTimerCompleted"
                    | "onTweenCompleted"
                    | "onDestroy"
            )
        };
        let may_be_early = entries.callbacks().any(|callback| waits(callback.name))
            && self.company.everyone().any(|facts| facts.blocks_countdown);
        self.moment(call) >= Moment::Receptors && !may_be_early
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
        let is_length = self.word(length, 0)?.strip_suffix(".length")?.trim_end_matches(".members")
            == group.trim_end_matches(".members");
        (is_length && self.ast.code(start) == "0" && self.ast.code(right) == "1").then_some(left)
    }

    /// The whole numbers that an expression stays between.
    fn range(&self, expr: ExprId) -> Option<RangeInclusive<i64>> {
        let whole = |expr| {
            let spelled = || self.ast.string(expr)?.parse().ok();
            self.analysis
                .constant_number(expr)
                .or_else(spelled)
                .filter(|n| n.fract() == 0.0 && n.abs() < 1e9)
                .map(|n| n as i64)
        };
        if let Some(number) = whole(expr) {
            return Some(number..=number);
        }
        let expr = self.ast.unwrapped(expr);
        if let ExprKind::Binary { op, left, right } = self.ast[expr].kind {
            return match (op, whole(left), whole(right)) {
                (BinaryOp::Modulo, _, Some(count @ 1..)) => Some(0..=count - 1),
                (BinaryOp::Add, _, Some(offset)) => {
                    self.range(left).map(|r| r.start() + offset..=r.end() + offset)
                }
                (BinaryOp::Add, Some(offset), _) => {
                    self.range(right).map(|r| r.start() + offset..=r.end() + offset)
                }
                (BinaryOp::Subtract, _, Some(offset)) => {
                    self.range(left).map(|r| r.start() - offset..=r.end() - offset)
                }
                _ => None,
            };
        }
        match self
            .analysis
            .scopes
            .variable_of(expr)
            .filter(|variable| variable.writes.is_empty())?
            .kind
        {
            VarKind::Loop { stmt, .. } => match self.ast[stmt].kind {
                StmtKind::NumericFor { start, limit, .. } => {
                    whole(start).zip(whole(limit)).map(|(a, b)| a.min(b)..=a.max(b))
                }
                _ => None,
            },
            VarKind::Param { func, index }
                if self.is_lua() && self.analysis.graph.callers(func).is_empty() =>
            {
                let passed = self.analysis.graph.callback(func)?.arguments(self.analysis.dialect);
                matches!(passed.get(index)?.0, "noteData" | "direction").then_some(0..=3)
            }
            _ => None,
        }
    }

    /// The Group calls whose index is just this variable, with a literal group.
    pub fn indexed_by(&self, variable: ExprId) -> Vec<(String, &'a PsychCall<'a>)> {
        let reads = self
            .analysis
            .scopes
            .variable_of(variable)
            .filter(|v| v.writes.is_empty())
            .map_or(&[][..], |v| &v.reads);
        let calls = reads
            .iter()
            .filter_map(|&read| self.analysis.psych_argument(read).filter(|(_, at)| *at == 1));
        let calls = calls.map(|(call, _)| call).filter(|call| {
            call.arg(Meaning::Group).is_some() && call.arg(Meaning::Member).is_some()
        });
        let takes_elements =
            self.analysis.psych_calls.iter().any(|call| call.function.name == "removeFromGroup");
        calls
            .filter(|_| !takes_elements)
            .filter_map(|call| Some((self.word(call, 0)?, call)))
            .collect()
    }

    /// For a loop over a group: new bounds if it can count from 1, and a local for an element that it uses twice.
    pub fn bind_loop_element(&mut self, stmt: StmtId) -> LoopBinding {
        self.try_bind_loop_element(stmt).unwrap_or_default()
    }

    fn try_bind_loop_element(&mut self, stmt: StmtId) -> Option<LoopBinding> {
        let StmtKind::NumericFor { variable, start, limit, .. } = self.ast[stmt].kind else {
            return None;
        };
        let uses = self.indexed_by(variable);
        let (group, call) = uses.first().cloned()?;
        let count = uses.iter().filter(|(other, _)| *other == group).count();
        let (index, counter) = (self.analysis.scopes.id_of(variable)?, self.code(variable).text);
        let length = self
            .counted_length(stmt, &group)
            .filter(|_| count == self.analysis.scopes[index].reads.len());
        let has_local = count > 1 && self.names.claim_local(self.ast.func_of(variable));
        if !has_local && length.is_none() || group.contains('.') {
            return None;
        }
        let list = self.list(call).ok()?.filter(Place::is_sure)?;
        let bounds = length.map(|length| {
            vec![
                (self.ast[start].span, "1".to_owned()),
                (self.ast[limit].span, self.code(length).at_least(Binding::Or)),
            ]
        });
        let element = self.element_at(
            call,
            list,
            &if bounds.is_some() { counter } else { format!("{counter} + 1") },
        );
        if !has_local {
            self.elements.push(Bound { group, index, is_parameter: false, place: element });
            return Some((bounds?, Vec::new()));
        }
        let name = self.free_local(element.noun, self.ast[variable].stmt);
        let place = Place::maybe(&name, element.ty, element.noun);
        self.elements.push(Bound {
            group,
            index,
            is_parameter: false,
            place: if element.is_sure() { place.assured() } else { place },
        });
        Some((bounds.unwrap_or_default(), vec![format!("local {name} = {}", element.code)]))
    }
}
