//! Printing the IR as edits of the original text, in the script's own quotes, indentation and line ends.

mod expressions;
mod statements;

use std::collections::BTreeMap;

use super::ir::{Block, Stmt};
use super::names::Names;
use super::target::Target;
use crate::analysis::Analysis;
use crate::source::ast::{Ast, ExprKind};
use crate::source::{Edit, LineIndex, Span};

pub struct Printer<'p> {
    analysis: &'p Analysis<'p>,
    ast: &'p Ast,
    lines: LineIndex<'p>,
    target: Target,
    names: &'p mut Names,
    /// New names for the author's variables, in order.
    renames: Vec<Edit>,
    /// The strings and comments of several lines, whose text must not be indented, in order.
    verbatim: Vec<Span>,
    quote: char,
    indent: &'p str,
    /// How many added `if`s are around the text in hand.
    depth: usize,
    /// The text of the edit in hand, and the line of the output that its end is on.
    text: String,
    line: usize,
    /// For offsets in the original, their lines in the output.
    marks: BTreeMap<usize, usize>,
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn count_lines(text: &str) -> usize {
    text.matches('\n').count() + text.matches('\r').count() - text.matches("\r\n").count()
}

impl<'p> Printer<'p> {
    pub fn new(
        analysis: &'p Analysis<'p>,
        target: Target,
        names: &'p mut Names,
        renames: Vec<Edit>,
    ) -> Self {
        let (ast, lines) = (analysis.ast, LineIndex::new(&analysis.ast.source));
        let strings = || {
            ast.exprs().filter(|&it| {
                matches!(ast[it].kind, ExprKind::String(_) | ExprKind::Interpolated { .. })
            })
        };
        let quoted = |mark| strings().filter(|&it| ast.code(it).starts_with(mark)).count();
        let mut verbatim: Vec<_> =
            strings().map(|it| ast[it].span).chain(ast.comments.iter().copied()).collect();
        verbatim.retain(|&span| count_lines(ast.text(span).trim_end()) > 0);
        verbatim.sort();
        let indent = ast
            .stmts()
            .map(|stmt| lines.indentation(ast[stmt].span.start()))
            .find(|it| !it.is_empty());
        Self {
            analysis,
            ast,
            target,
            names,
            renames,
            verbatim,
            quote: if quoted('"') > quoted('\'') { '"' } else { '\'' },
            indent: indent.filter(|it| it.len() <= 4).unwrap_or("\t"),
            lines,
            depth: 0,
            text: String::new(),
            line: 1,
            marks: BTreeMap::new(),
        }
    }

    /// The edits for the whole script, `others` included, and the output's line for an offset in the original.
    pub fn script(
        mut self,
        body: &Block,
        others: Vec<Edit>,
    ) -> (Vec<Edit>, impl Fn(usize) -> usize + use<'p>) {
        let (mut edits, mut others, mut done) = (Vec::new(), others.into_iter().peekable(), 0);
        self.line = 1;
        for item in &body.items {
            let span = self.extent(item, done);
            while let Some(edit) = others.next_if(|edit| edit.span.end() <= span.start()) {
                self.line += count_lines(self.ast.text(Span::new(done, edit.span.start())))
                    + count_lines(&edit.text);
                done = edit.span.end();
                edits.push(edit);
            }
            self.line += count_lines(self.ast.text(Span::new(done, span.start())));
            self.item(item, span);
            let mut text = std::mem::take(&mut self.text);
            let runs_on =
                text.ends_with(is_word) && self.ast.source[span.end()..].starts_with(is_word);
            text.extend(runs_on.then_some(' '));
            edits.extend((text != self.ast.text(span)).then(|| Edit::replace(span, text)));
            done = span.end();
        }
        edits.extend(others);
        let Self { marks, lines, .. } = self;
        let line_of = move |offset| {
            marks
                .range(..=offset)
                .next_back()
                .map_or(1, |(&at, line)| line + lines.line(offset) - lines.line(at))
        };
        (edits, line_of)
    }

    /// Lines of our own, whose tabs are indentation.
    pub fn styled(&self, lines: &[String]) -> String {
        lines.join(self.lines.line_end()).replace('\t', self.indent)
    }

    /// Added statements for the top level, one on each line.
    pub fn statements(&mut self, stmts: &[Stmt]) -> String {
        let lines: Vec<_> = stmts.iter().map(|stmt| self.alone(stmt)).collect();
        lines.join(self.lines.line_end())
    }

    pub fn function(&mut self, name: &str, parameters: &[String], body: &[Stmt]) -> String {
        let mut lines = vec![format!("function {name}({})", parameters.join(", "))];
        lines.extend(body.iter().map(|stmt| format!("\t{}", self.alone(stmt))));
        lines.push("end".to_owned());
        self.styled(&lines)
    }

    fn alone(&mut self, stmt: &Stmt) -> String {
        self.statement(stmt, true);
        std::mem::take(&mut self.text)
    }

    fn push(&mut self, text: &str) {
        self.line += count_lines(text);
        self.text.push_str(text);
    }

    /// The same, with a space before it where it would run into the last token: `0..'x'`, `--1` or `1then`.
    fn token(&mut self, text: &str) {
        let runs_on = match (self.text.chars().next_back(), text.chars().next()) {
            (Some(last), Some(first)) => {
                is_word(last) && is_word(first)
                    || last.is_ascii_digit() && text.starts_with("..")
                    || matches!((last, first), ('-', '-') | ('[', '['))
            }
            _ => false,
        };
        self.text.extend(runs_on.then_some(' '));
        self.push(text);
    }

    /// Starts a line that is indented like the one of `offset` in the original.
    fn new_line(&mut self, offset: usize) {
        let start = [
            self.lines.line_end(),
            self.lines.indentation(offset),
            &self.indent.repeat(self.depth),
        ]
        .concat();
        self.push(&start);
    }

    /// The original text, with the renames and the added indentation.
    fn copy(&mut self, span: Span) {
        self.marks.insert(span.start(), self.line);
        let first = self.renames.partition_point(|edit| edit.span.start() < span.start());
        let mut done = span.start();
        for edit in self.renames[first..]
            .iter()
            .take_while(|edit| span.contains(edit.span))
            .cloned()
            .collect::<Vec<_>>()
        {
            self.copy_indented(Span::new(done, edit.span.start()));
            self.token(&edit.text);
            done = edit.span.end();
        }
        self.copy_indented(Span::new(done, span.end()));
    }

    fn copy_indented(&mut self, span: Span) {
        let mut done = span.start();
        let later_lines = self.lines.line(span.start()) + 1..=self.lines.line(span.end());
        for line in later_lines.filter(|_| self.depth > 0).collect::<Vec<_>>() {
            let whole = self.lines.line_span(line);
            let around = self.verbatim
                [..self.verbatim.partition_point(|it| it.start() < whole.start())]
                .last();
            if around.is_none_or(|it| it.end() <= whole.start())
                && !self.ast.text(whole).trim().is_empty()
            {
                self.token(self.ast.text(Span::new(done, whole.start())));
                self.push(&self.indent.repeat(self.depth));
                done = whole.start();
            }
        }
        self.token(self.ast.text(Span::new(done, span.end())));
    }
}
