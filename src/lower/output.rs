//! Putting the output together, and checking it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::ReasonKind;
use super::code::Refusal;
use super::helpers::{BLOCK_END, BLOCK_START};
use super::statements::MARK;
use super::writer::Writer;
use super::{LoweredCall, Reason};
use crate::source::ast::FuncId;
use crate::source::{self, LineIndex, Span};

pub struct Written {
    pub text: String,
    pub calls: Vec<LoweredCall>,
    pub helper_lines: Range<usize>,
}

impl Writer<'_> {
    pub fn finish(mut self) -> Result<Written, Vec<Reason>> {
        if let Some(at) = self.ast.source.find(MARK) {
            let message = "it holds a zero byte, where the engine stops reading".to_owned();
            self.keep(Span::empty(at), Refusal { kind: ReasonKind::SyntaxError, message });
        }
        self.plan_variables();
        if self.is_lua_state() {
            self.plan_state();
        }
        self.plan_tags();
        self.plan_haxe();
        self.plan_completions();
        self.plan_callbacks();
        let main = self.ast[FuncId::MAIN].body;
        let body = self.body(main, &[]);
        let body =
            self.splice(Span::new(0, self.ast.source.len()), vec![(self.ast[main].span, body)]);
        let body = if self.is_lua_state() { self.fit_to_state(body) } else { body };
        let written = self.assemble(&body);
        if self.reasons.is_empty() {
            self.check(&written.text);
        }
        if self.reasons.is_empty() { Ok(written) } else { Err(self.reasons) }
    }

    fn assemble(&mut self, body: &str) -> Written {
        let added = std::mem::take(&mut self.callbacks.added);
        let (mut sections, mut helper_lines) = (Vec::new(), 0..0);
        let imports = self.block.imports.iter().map(|(path, name)| {
            match path.rsplit('.').next() == Some(name) {
                true => format!("import({})", self.quoted(path)),
                false => format!("import({}, {})", self.quoted(path), self.quoted(name)),
            }
        });
        sections.push(imports.collect::<Vec<_>>().join("\n"));
        if !self.block.parts.is_empty() {
            let parts: Vec<_> = self.block.parts.values().map(String::as_str).collect();
            let block = format!("{BLOCK_START}\n{}\n{BLOCK_END}", parts.join("\n\n"));
            let first = self.block.imports.len() + usize::from(!self.block.imports.is_empty()) + 1;
            helper_lines = first..first + block.lines().count();
            sections.push(block);
        }
        sections.push(self.declarations.join("\n"));
        let mut head: String = sections
            .iter()
            .filter(|s| !s.is_empty())
            .map(|s| self.styled(&format!("{s}\n\n")))
            .collect();
        // What follows a top-level `return` would be a syntax error.
        let ends_in_return = self.ast[self.ast[FuncId::MAIN].body]
            .stmts
            .last()
            .is_some_and(|&last| matches!(self.ast[last].kind, source::ast::StmtKind::Return(_)));
        let mut marked = body.to_owned();
        for callback in added {
            if ends_in_return {
                head.push_str(&self.styled(&format!("{callback}\n\n")));
            } else {
                marked =
                    format!("{}{}", marked.trim_end(), self.styled(&format!("\n\n{callback}\n")));
            }
        }
        if self.is_lua() && head.is_empty() && marked.is_empty() {
            marked = self.styled("-- The engine refuses an empty .lscript.\n");
        }
        let (text, calls) = self.unmark(&(head + &marked));
        Written { text, calls, helper_lines }
    }

    /// Our own lines in the script's indentation and line ends.
    fn styled(&self, text: &str) -> String {
        text.replace('\t', self.indent).replace('\n', self.lines.line_end())
    }

    fn unmark(&self, marked: &str) -> (String, Vec<LoweredCall>) {
        let (mut text, mut offsets) = (String::new(), FxHashMap::default());
        for (at, piece) in marked.split(MARK).enumerate() {
            match piece.parse::<usize>() {
                // The last mark of a call is the most exact.
                Ok(call) if at % 2 == 1 => _ = offsets.insert(call, text.len()),
                _ => text.push_str(piece),
            }
        }
        let output_lines = LineIndex::new(&text);
        let mut calls: Vec<_> = self
            .analysis
            .psych_calls
            .iter()
            .filter_map(|call| {
                let name = call.function.name;
                Some(LoweredCall {
                    function: name,
                    source_line: self.lines.line(self.ast[call.expr].span.start()),
                    output_line: output_lines.line(*offsets.get(&call.expr.index())?),
                    form: match self.lowered.get(&call.expr) {
                        Some(true) => super::CallForm::Direct,
                        Some(false) => super::CallForm::Helper,
                        None => super::CallForm::Left,
                    },
                    is_property: name.contains("etProperty") && !name.ends_with("LuaSprite"),
                })
            })
            .collect();
        calls.sort_by_key(|call| call.source_line);
        (text, calls)
    }

    /// The last line of defence: no output is better than a broken one.
    fn check(&mut self, text: &str) {
        if let Some(error) = source::compile_error(text) {
            let message = format!("the output would not compile: {}", error.message);
            self.keep(Span::empty(0), Refusal { kind: ReasonKind::OutputInvalid, message });
        }
        let mut rest = text;
        for &comment in &self.ast.comments {
            let wanted = self.ast.text(comment).trim_end();
            match rest.find(wanted) {
                Some(at) => rest = &rest[at..],
                None if text.contains(wanted) => {}
                None => self.keep(
                    comment,
                    Refusal {
                        kind: ReasonKind::OutputInvalid,
                        message: "this comment would be lost".into(),
                    },
                ),
            }
        }
    }
}
