//! Rewriting blocks: laying out the steps of calls, and sharing guards between neighbours.

use super::code::{Code, Lowering, Steps};
use super::writer::Writer;
use crate::analysis::PsychCall;
use crate::source::Span;
use crate::source::ast::{BlockId, ExprId, ExprKind, Part, StmtId, StmtKind};

/// Surrounds the number of a lowered call, until the output's lines are counted.
pub const MARK: char = '\0';

enum Written {
    Text(String),
    Steps(Steps),
}

struct Statement {
    span: Span,
    stmt: StmtId,
    marks: String,
    /// Lines to put above it: comments from inside the calls that were rewritten, and locals.
    ahead: Vec<String>,
    written: Written,
}

impl<'a> Writer<'a> {
    /// A block's new text, starting with the lines of `prologue`.
    pub fn body(&mut self, block: BlockId, prologue: &[String]) -> String {
        let span = self.ast[block].span;
        let mut parts: Vec<_> = self.prologue(block, prologue).into_iter().collect();
        let mut run: Vec<Statement> = Vec::new();
        for &stmt in &self.ast[block].stmts {
            // Any other statement is written at once, and needs the locals of those before it.
            if self.psych_statement(stmt).is_none() {
                parts.extend(self.finish_run(&mut run));
            }
            let statement = self.statement(stmt);
            if run.last().is_some_and(|last| !self.share_guard(last, &statement)) {
                parts.extend(self.finish_run(&mut run));
            }
            run.push(statement);
        }
        parts.extend(self.finish_run(&mut run));
        self.handles.leave(block);
        self.splice(span, parts)
    }

    fn finish_run(&mut self, run: &mut Vec<Statement>) -> Option<(Span, String)> {
        (!run.is_empty()).then(|| self.lay_out(&std::mem::take(run)))
    }

    fn psych_statement(&self, stmt: StmtId) -> Option<&'a PsychCall<'a>> {
        let StmtKind::Call(call) = self.ast[stmt].kind else { return None };
        self.analysis.psych_call(call)
    }

    fn prologue(&self, block: BlockId, lines: &[String]) -> Option<(Span, String)> {
        let (span, first) = (self.ast[block].span, self.ast[block].stmts.first());
        let line_end = self.lines.line_span(self.lines.line(span.start())).end();
        let first_start = first.map_or(span.end(), |&stmt| self.ast[stmt].span.start());
        if lines.is_empty() {
            return None;
        }
        if first_start <= line_end || self.ast.text(Span::new(span.start(), line_end)).contains('[')
        {
            return Some((Span::empty(span.start()), format!(" {};", lines.join("; "))));
        }
        let deeper = format!("{}{}", self.lines.indentation(span.start()), self.indent);
        let indentation =
            if first.is_some() { self.lines.indentation(first_start) } else { &deeper };
        let text = lines.iter().map(|line| [self.lines.line_end(), indentation, line].concat());
        Some((Span::empty(line_end), text.collect()))
    }

    fn statement(&mut self, stmt: StmtId) -> Statement {
        let outer = std::mem::take(&mut self.unmarked);
        let span = self.ast[stmt].span;
        let steps = match self.psych_statement(stmt) {
            Some(call) => Some(self.call_statement(call)),
            None => self.returned_steps(stmt),
        };
        let mut ahead = Vec::new();
        let written = steps
            .map_or_else(|| Written::Text(self.other_statement(stmt, &mut ahead)), Written::Steps);
        let calls = std::mem::replace(&mut self.unmarked, outer);
        let text = match &written {
            Written::Text(text) => text.clone(),
            Written::Steps(steps) => [&steps.setup[..], &steps.lines].concat().concat(),
        };
        Statement {
            span,
            stmt,
            marks: marks(&calls),
            ahead: [self.lost_comments(span, &calls, &text), ahead].concat(),
            written,
        }
    }

    fn other_statement(&mut self, stmt: StmtId, ahead: &mut Vec<String>) -> String {
        if let StmtKind::Function { target, value } = self.ast[stmt].kind
            && let ExprKind::Function(func) = self.ast[value].kind
        {
            let rest = self.ast[func].param_list.to(Span::empty(self.ast[stmt].span.end()));
            let parts = vec![
                (self.ast[target].span, self.code(target).text),
                (rest, self.function(func, rest)),
            ];
            return self.splice(self.ast[stmt].span, parts);
        }
        let (bound, span, kind) = (self.elements.len(), self.ast[stmt].span, &self.ast[stmt].kind);
        self.handles.forget(&self.change_while_reading(stmt));
        // A bracket at its start would continue the line above.
        let mut has_room_ahead =
            self.starts_line(span) && !kind.is_loop() && !self.ast.text(span).starts_with('(');
        let mut condition = None;
        let (mut parts, prologue) = self.bind_loop_element(stmt);
        for part in kind.parts() {
            match part {
                Part::Block(block) => {
                    if let Some(test) = condition.take().filter(|_| !kind.is_loop()) {
                        self.note_test(&test, block);
                    }
                    has_room_ahead = false;
                    parts.push((self.ast[block].span, self.body(block, &prologue)))
                }
                Part::Expr(expr) if parts.iter().any(|(span, _)| *span == self.ast[expr].span) => {}
                Part::Expr(expr) => {
                    let text = self.in_place(expr);
                    let room = has_room_ahead.then_some(&mut *ahead);
                    let text = self.read_through_handles(text, stmt, room);
                    condition = Some(Code::new(&text, self.code(expr).binding));
                    let is_later_line = self.lines.line(self.ast[expr].span.start())
                        > self.lines.line(self.ast[stmt].span.start());
                    let marks = if is_later_line { marks(&self.unmarked) } else { String::new() };
                    parts.push((self.ast[expr].span, marks + &text));
                }
            }
        }
        self.elements.truncate(bound);
        self.handles.forget(&self.change_by(stmt));
        parts.sort_by_key(|(span, _)| *span);
        self.splice(self.ast[stmt].span, parts)
    }

    pub fn call_statement(&mut self, call: &PsychCall<'a>) -> Steps {
        let mut steps = self.call_steps(call);
        let effects = self.effects(call);
        let is_guarded =
            !steps.guards.is_empty() || steps.lines.iter().any(|line| line.starts_with("if "));
        if !effects.is_empty() && (is_guarded || !self.evaluates_once(call, &steps.lines.concat()))
        {
            let mut setup = Vec::new();
            for (number, effect) in effects.into_iter().enumerate() {
                let name = self.names.shared(&if number == 0 {
                    "value".to_owned()
                } else {
                    format!("value{}", number + 1)
                });
                setup.push(format!("local {name} = {}", self.code(effect)));
                self.replaced.insert(effect, Code::prefix(name));
            }
            steps = Steps { setup, ..self.call_steps(call) };
        }
        steps
    }

    fn call_steps(&mut self, call: &PsychCall<'a>) -> Steps {
        let lowering = self.lower_call(call);
        self.present.clear();
        match lowering {
            Ok(Lowering::Steps(steps)) => steps,
            Ok(Lowering::Value(code)) if self.ends_in_call(&code) => Steps::line(code.text),
            Ok(Lowering::Value(code)) => Steps::line(format!("local _ = {code}")),
            Err(refusal) => {
                self.keep(self.ast[call.expr].span, refusal);
                Steps::default()
            }
        }
    }

    fn ends_in_call(&self, code: &Code) -> bool {
        code.binding == super::code::Binding::Prefix
            && code.text.ends_with(')')
            && !code.text.starts_with('(')
    }

    fn lost_comments(&self, span: Span, calls: &[ExprId], text: &str) -> Vec<String> {
        let first = self.ast.comments.partition_point(|comment| comment.start() < span.start());
        let inside =
            self.ast.comments[first..].iter().take_while(|comment| span.contains(**comment));
        let in_calls = inside
            .filter(|comment| calls.iter().any(|&call| self.ast[call].span.contains(**comment)));
        let texts = in_calls.map(|comment| self.ast.text(*comment).trim_end());
        texts.filter(|comment| !text.contains(comment)).map(str::to_owned).collect()
    }

    fn starts_line(&self, span: Span) -> bool {
        self.lines.position(span.start()).column == self.lines.indentation(span.start()).len() + 1
    }

    /// What follows on the line, if that is at most a semicolon and a short comment.
    fn line_tail(&self, span: Span) -> Option<Span> {
        let tail = Span::new(span.end(), self.lines.line_span(self.lines.line(span.end())).end());
        let text = self.ast.text(tail).trim_start_matches([' ', '\t', ';']);
        (text.is_empty() || text.starts_with("--") && !text.starts_with("--[")).then_some(tail)
    }

    fn share_guard(&self, a: &Statement, b: &Statement) -> bool {
        let (Written::Steps(first), Written::Steps(second)) = (&a.written, &b.written) else {
            return false;
        };
        let has_own_line =
            |s: &Statement| self.starts_line(s.span) && self.line_tail(s.span).is_some();
        !first.guards.is_empty()
            && first.guards == second.guards
            && second.setup.is_empty()
            && b.ahead.is_empty()
            && [a, b].into_iter().all(has_own_line)
            && !self.ast.text(Span::new(a.span.end(), b.span.start())).contains("--[")
    }

    /// The text for statements that share a guard, or for one statement.
    fn lay_out(&mut self, run: &[Statement]) -> (Span, String) {
        let (first, mut span) = (&run[0], run[0].span.to(run[run.len() - 1].span));
        let new_line = [self.lines.line_end(), self.lines.indentation(span.start())].concat();
        let ahead: String = first.ahead.iter().map(|line| format!("{line}{new_line}")).collect();
        let steps = match &first.written {
            Written::Text(text) => return (span, format!("{ahead}{}{text}", first.marks)),
            Written::Steps(steps) => steps,
        };
        let tail = self.line_tail(span);
        if steps.is_absorbed {
            return (self.whole_statement(span), format!("{ahead}{}", first.marks));
        }
        if steps.lines.is_empty() && steps.setup.is_empty() {
            return self.without_effect(first, tail);
        }
        let has_own_line = self.starts_line(span) && tail.is_some();
        let mut lines = self.run_lines(run);
        if let Some(tail) =
            tail.filter(|_| has_own_line && (lines.len() > 1 || !steps.guards.is_empty()))
        {
            span = span.to(tail);
            let comment = self.ast.text(tail).trim_start_matches(';').trim_end();
            let last = lines.len().saturating_sub(1);
            lines.get_mut(last).into_iter().for_each(|line| line.push_str(comment));
        }
        let stmts: Vec<_> = run.iter().map(|statement| statement.stmt).collect();
        let lines = self.with_handles(Steps { lines, ..steps.clone() }, &stmts).guarded_lines();
        let lines = lines.iter().map(|line| {
            let code = line.trim_start_matches('\t');
            self.indent.repeat(if has_own_line { line.len() - code.len() } else { 0 }) + code
        });
        let lines: Vec<_> = lines.collect();
        let text = if has_own_line { lines.join(&new_line) } else { on_one_line(&lines) };
        (span, format!("{ahead}{}{text}", first.marks))
    }

    /// The lines of the statements, with the comments and blank lines between them.
    fn run_lines(&self, run: &[Statement]) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for (at, statement) in run.iter().enumerate() {
            let Written::Steps(steps) = &statement.written else { continue };
            let mut own = steps.lines.clone();
            if let Some(previous) = at.checked_sub(1).map(|before| run[before].span) {
                let gap: Vec<_> = self
                    .ast
                    .text(Span::new(previous.end(), statement.span.start()))
                    .lines()
                    .collect();
                let last = lines.len().saturating_sub(1);
                let comment =
                    gap.first().map_or("", |tail| tail.trim_start_matches(';').trim_end());
                lines.get_mut(last).into_iter().for_each(|line| line.push_str(comment));
                let between =
                    self.lines.line(statement.span.start()) - self.lines.line(previous.end()) - 1;
                lines.extend(gap.iter().skip(1).take(between).map(|line| line.trim().to_owned()));
                own.first_mut().into_iter().for_each(|line| line.push_str(&statement.marks));
            }
            lines.extend(own);
        }
        lines
    }

    /// A call that does nothing on Parker stays as a comment, so that its purpose is not lost.
    fn without_effect(&self, statement: &Statement, tail: Option<Span>) -> (Span, String) {
        let (span, code) = (statement.span, self.ast.text(statement.span));
        let level = (0..)
            .map(|level| "=".repeat(level))
            .find(|level| !code.contains(&format!("]{level}]")))
            .unwrap_or_default();
        let comment = match tail.is_some() && !code.contains(['\n', '\r']) {
            true => format!("-- No effect here: {code}"),
            false => format!("--[{level}[ No effect here: {code} ]{level}]"),
        };
        (self.whole_statement(span), format!("{}{comment}", statement.marks))
    }

    /// With its semicolon, which may not stand alone.
    fn whole_statement(&self, span: Span) -> Span {
        let after = &self.ast.source[span.end()..];
        let rest = after.trim_start_matches([' ', '\t']).strip_prefix(';').unwrap_or(after);
        Span::new(span.start(), span.end() + after.len() - rest.len())
    }
}

fn marks(calls: &[ExprId]) -> String {
    calls.iter().map(|call| format!("{MARK}{}{MARK}", call.index())).collect()
}

pub fn on_one_line(lines: &[String]) -> String {
    lines.iter().map(|line| line.trim_start_matches('\t')).fold(String::new(), |text, line| {
        let is_open = [" then", " do", "else", "]]"].iter().any(|end| text.ends_with(end))
            || line == "end"
            || line == "else";
        let separator = if text.is_empty() {
            ""
        } else if is_open {
            " "
        } else {
            "; "
        };
        text + separator + line
    })
}
