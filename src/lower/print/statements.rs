//! Laying out blocks, guards and added statements.

use super::Printer;
use super::expressions::{Precedence, symbol};
use crate::lower::ir::{Block, Body, Expr, Item, Part, Stmt};
use crate::source::Span;
use crate::source::ast::{BinaryOp, StmtId};

/// A guarded statement that makes a longer line gets three lines.
const LONGEST_LINE: usize = 110;

/// The author's code with a part or a block in it.
pub(super) enum Inner<'i> {
    Part(&'i Part),
    Block(&'i Block),
}

impl Printer<'_> {
    pub(super) fn block(&mut self, block: &Block) {
        let span = self.ast[block.id].span;
        let done = self.prologue(block, span);
        let done = self.items(&block.items, done);
        self.copy(Span::new(done, span.end()));
    }

    /// Prints the items with the text between them, and gives the offset that it has come to.
    fn items(&mut self, items: &[Item], mut done: usize) -> usize {
        for item in items {
            let span = self.extent(item, done);
            self.copy(Span::new(done, span.start()));
            self.item(item, span);
            done = span.end();
        }
        done
    }

    fn prologue(&mut self, block: &Block, span: Span) -> usize {
        let first =
            block.items.first().map_or(span.end(), |it| self.ast[it.statements().0].span.start());
        let line_end = self
            .line_end_after(span.start())
            .filter(|&end| end < first && !block.prologue.is_empty());
        if let Some(end) = line_end {
            self.copy(Span::new(span.start(), end));
        }
        for stmt in &block.prologue {
            match line_end {
                Some(_) if block.items.is_empty() => {
                    self.new_line(span.start());
                    self.push(self.indent);
                }
                Some(_) => self.new_line(first),
                None => self.push(" "),
            }
            self.statement(stmt, true);
            self.push(if line_end.is_none() { ";" } else { "" });
        }
        line_end.unwrap_or(span.start())
    }

    fn starts_line(&self, offset: usize) -> bool {
        self.lines.line_span(self.lines.line(offset)).start() + self.lines.indentation(offset).len()
            == offset
    }

    /// The end of the offset's line, if nothing but a comment of that one line comes before it.
    fn line_end_after(&self, offset: usize) -> Option<usize> {
        let end = self.lines.line_span(self.lines.line(offset)).end();
        let rest = self.ast.text(Span::new(offset, end)).trim_start();
        let comment =
            self.ast.comments.get(self.ast.comments.partition_point(|it| it.start() < offset));
        let is_comment = |it: &Span| {
            it.start() == end - rest.len() && self.ast.text(*it).trim_end() == rest.trim_end()
        };
        (rest.is_empty() || comment.is_some_and(is_comment)).then_some(end)
    }

    /// A statement with its semicolon.
    fn whole(&self, stmt: StmtId) -> Span {
        let span = self.ast[stmt].span;
        let after = self.ast.source[span.end()..].trim_start_matches([' ', '\t']).strip_prefix(';');
        Span::new(span.start(), after.map_or(span.end(), |rest| self.ast.source.len() - rest.len()))
    }

    /// The text that an item replaces. A guard takes in the comment that ends its last line.
    pub(super) fn extent(&self, item: &Item, done: usize) -> Span {
        let (first, last) = item.statements();
        let span = self.whole(first).to(self.whole(last));
        let end =
            self.line_end_after(span.end()).filter(|_| matches!(item.body, Body::Guard { .. }));
        Span::new(span.start().max(done), end.unwrap_or(span.end()))
    }

    pub(super) fn item(&mut self, item: &Item, span: Span) {
        let start = span.start();
        for stmt in &item.ahead {
            self.statement(stmt, true);
            self.separate(start, matches!(stmt, Stmt::Comment(_)));
        }
        self.marks.insert(start, self.line);
        match &item.body {
            Body::Source { parts, blocks, .. } => self.splice(
                span,
                parts.iter().map(Inner::Part).chain(blocks.iter().map(Inner::Block)).collect(),
            ),
            Body::Lowered { stmt, stmts } => {
                let has_semicolon = self.whole(*stmt) != self.ast[*stmt].span;
                for (position, next) in stmts.iter().enumerate() {
                    if position > 0 {
                        self.separate(start, false);
                    }
                    self.statement(next, self.line_end_after(span.end()) == Some(span.end()));
                    let is_last = position + 1 == stmts.len();
                    if has_semicolon
                        && !matches!(next, Stmt::If(..) | Stmt::NoEffect(_))
                        && (is_last || self.starts_line(start))
                    {
                        self.push(";");
                    }
                }
            }
            Body::Guard { tests, items } => self.guard(tests, items, span),
        }
    }

    fn separate(&mut self, start: usize, needs_line: bool) {
        match self.starts_line(start) || needs_line {
            true => self.new_line(start),
            false => self.push("; "),
        }
    }

    fn guard(&mut self, tests: &[Expr], items: &[Item], span: Span) {
        let (start, code_end) =
            (span.start(), self.whole(items[items.len() - 1].statements().1).end());
        let has_own_lines = self.starts_line(start) && self.line_end_after(code_end).is_some();
        let lone = match items {
            [Item { ahead, body: Body::Lowered { stmts, .. }, .. }]
                if ahead.is_empty() && stmts.len() == 1 =>
            {
                stmts.first()
            }
            _ => None,
        };
        self.token("if ");
        self.expr(
            &tests
                .iter()
                .cloned()
                .reduce(|all, it| all.binary(BinaryOp::And, it))
                .unwrap_or(Expr::NIL),
            Precedence::Or,
        );
        let (length, line) = (self.text.len(), self.line);
        if let Some(stmt) = lone.filter(|_| self.lines.line(start) == self.lines.line(code_end)) {
            match stmt {
                Stmt::If(test, then, otherwise) if otherwise.is_empty() => {
                    self.push(" and ");
                    self.expr(test, Precedence::Comparison);
                    self.branch(" then ", then);
                }
                _ => self.branch(" then ", std::slice::from_ref(stmt)),
            }
            self.push(" end");
            if !has_own_lines
                || self.text.rsplit(['\n', '\r']).next().is_some_and(|it| it.len() <= LONGEST_LINE)
            {
                return self.copy(Span::new(code_end, span.end()));
            }
            self.text.truncate(length);
            self.line = line;
        }
        self.push(" then");
        self.depth += usize::from(has_own_lines);
        if has_own_lines {
            self.new_line(start)
        } else {
            self.push(" ")
        }
        let done = self.items(items, start);
        if has_own_lines {
            self.copy(Span::new(done, span.end()));
            self.depth -= 1;
            self.new_line(start);
            return self.push("end");
        }
        // An inner guard may have taken in the comment at the end of the line.
        if done > code_end {
            self.new_line(start)
        } else {
            self.push(" ")
        }
        self.push("end");
        self.copy(Span::new(done, span.end()));
    }

    fn branch(&mut self, keyword: &str, stmts: &[Stmt]) {
        for (position, stmt) in stmts.iter().enumerate() {
            self.push(if position == 0 { keyword } else { "; " });
            self.statement(stmt, false);
        }
    }

    pub(super) fn statement(&mut self, stmt: &Stmt, ends_line: bool) {
        match stmt {
            Stmt::Assign(target, op, value) => {
                self.expr(target, Precedence::Prefix);
                self.push(&format!(" {}= ", op.map_or("", symbol)));
                self.expr(value, Precedence::Conditional);
            }
            Stmt::Call(call) | Stmt::Make { call, .. } => self.expr(call, Precedence::Prefix),
            Stmt::Local(names, value) => {
                self.token(&format!("local {}", names.join(", ")));
                if let Some(value) = value {
                    self.push(" = ");
                    self.expr(value, Precedence::Conditional);
                }
            }
            Stmt::If(test, then, otherwise) => {
                self.token("if ");
                self.expr(test, Precedence::Or);
                self.branch(" then ", then);
                self.branch(" else ", otherwise);
                self.push(" end");
            }
            Stmt::Return(value) => {
                self.token("return ");
                self.expr(value, Precedence::Conditional);
            }
            Stmt::Comment(text) => self.token(text),
            Stmt::NoEffect(code) if ends_line && !code.contains(['\n', '\r']) => {
                self.token(&format!("-- No effect here: {code}"))
            }
            Stmt::NoEffect(code) => {
                let level = (0..)
                    .map(|count| "=".repeat(count))
                    .find(|it| !code.contains(&format!("]{it}]")))
                    .unwrap_or_default();
                self.token(&format!("--[{level}[ No effect here: {code} ]{level}]"));
            }
        }
    }
}
