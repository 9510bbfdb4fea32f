//! Calls that follow one another on one object, so that a step which both take is written once.

use super::writer::Writer;
use crate::analysis::PsychCall;
use crate::catalog::Meaning;
use crate::source::ast::StmtKind;

/// Keeps the work for a very long row in bounds.
const MAX_ROW: usize = 64;

impl<'a> Writer<'a> {
    pub fn next_on_same_object(&self, call: &PsychCall) -> Option<&'a PsychCall<'a>> {
        self.neighbour(call, 1)
    }

    /// The unbroken row of calls on one object that this one stands in; empty if it is too long.
    pub fn calls_in_a_row(
        &self,
        call: &PsychCall,
        belongs: impl Fn(&PsychCall) -> bool,
    ) -> Vec<&'a PsychCall<'a>> {
        let own = self.analysis.psych_call(call.expr);
        let toward = |step: isize| {
            let next = |it: &&'a PsychCall<'a>| self.neighbour(it, step).filter(|it| belongs(it));
            std::iter::successors(own, next).take(MAX_ROW + 1).collect::<Vec<_>>()
        };
        let row: Vec<_> =
            toward(-1).into_iter().rev().chain(toward(1).into_iter().skip(1)).collect();
        if row.len() > MAX_ROW { Vec::new() } else { row }
    }

    fn neighbour(&self, call: &PsychCall, step: isize) -> Option<&'a PsychCall<'a>> {
        let stmt = self.ast[call.expr].stmt;
        let stmts = &self.ast[self.ast[stmt].block].stmts;
        let at = stmts.binary_search(&stmt).ok()?.checked_add_signed(step)?;
        let StmtKind::Call(expr) = self.ast[*stmts.get(at)?].kind else { return None };
        let other = self.analysis.psych_call(expr)?;
        let is_plain = |it: &PsychCall| self.is_statement(it) && self.effects(it).is_empty();
        let is_same = self.subject(call).is_some_and(|it| Some(it) == self.subject(other));
        (is_same && is_plain(call) && is_plain(other)).then_some(other)
    }

    /// The first argument as it is written, and how the function looks it up.
    fn subject(&self, call: &PsychCall) -> Option<(&'a str, Meaning)> {
        let is_no_path = self.word(call, 0).is_some_and(|word| !word.contains(['.', '[']));
        let meaning = match *call.meanings.first()? {
            Meaning::Object if is_no_path => Meaning::Name,
            meaning => meaning,
        };
        Some((self.ast.code(*call.args.first()?), meaning))
    }
}
