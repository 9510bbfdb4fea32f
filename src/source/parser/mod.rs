//! From text to our tree, by recursive descent.
//!
//! Luau's compiler says what is valid, so this parser has no messages. In a broken script it acts
//! as if a missing token were there, and drops what makes no statement.

mod expressions;
mod statements;
#[cfg(test)]
mod tests;
mod types;

use super::Span;
use super::ast::{Ast, Expr, ExprId, ExprKind, FuncId, StmtId};
use super::tokens::{Token, TokenKind, token_at, tokens};

/// A little over Luau's limit on nesting, which it does not test after a script's first error.
const MAX_DEPTH: usize = 1024;

/// A typical script has one expression, and one statement, for this many bytes. Used to reserve memory.
const BYTES_IN_EXPRESSION: usize = 8;
const BYTES_IN_STATEMENT: usize = 40;

/// The tree, and the offset of the first token that does not fit the grammar.
/// `input` is what to parse of `text`, at the same offsets.
pub(super) fn parse_tree(text: &str, input: &str) -> (Ast, Option<usize>) {
    let exprs = Vec::with_capacity(text.len() / BYTES_IN_EXPRESSION);
    let stmts = Vec::with_capacity(text.len() / BYTES_IN_STATEMENT);
    let mut parser = Parser {
        input,
        ast: Ast { source: text.to_owned(), exprs, stmts, ..Ast::default() },
        token: end_of(input),
        done: 0,
        stmt: StmtId(0),
        func: FuncId::MAIN,
        depth: 0,
        error: None,
    };
    parser.resume_at(0);
    parser.script();
    (parser.ast, parser.error)
}

/// The token after the last one. Its text is empty.
fn end_of(input: &str) -> Token<'_> {
    Token { kind: TokenKind::Symbol, text: "", span: Span::empty(input.len()) }
}

struct Parser<'a> {
    input: &'a str,
    ast: Ast,
    /// The next token to take. Nothing after it has been read.
    token: Token<'a>,
    /// The end of the last token that was taken.
    done: usize,
    stmt: StmtId,
    func: FuncId,
    depth: usize,
    error: Option<usize>,
}

/// How many expressions, statements, blocks and functions the tree had at some point.
#[derive(Clone, Copy)]
struct Mark([usize; 4]);

impl<'a> Parser<'a> {
    fn resume_at(&mut self, mut offset: usize) {
        self.done = offset;
        loop {
            self.token = token_at(self.input, offset).unwrap_or(end_of(self.input));
            if self.token.kind != TokenKind::Comment {
                return;
            }
            self.ast.comments.push(self.token.span);
            offset = self.token.span.end();
        }
    }

    fn take(&mut self) -> Span {
        let span = self.token.span;
        self.resume_at(span.end());
        span
    }

    #[inline]
    fn take_if(&mut self, text: &str) -> bool {
        let is_next = self.token.text == text;
        if is_next {
            self.take();
        }
        is_next
    }

    #[inline]
    fn expect(&mut self, text: &str) {
        if !self.take_if(text) {
            self.fail();
        }
    }

    fn name(&mut self) -> Option<Span> {
        if self.token.kind != TokenKind::Name {
            self.fail();
            return None;
        }
        Some(self.take())
    }

    /// The text of the token after the next.
    fn peek(&self) -> &'a str {
        let mut later = tokens(&self.input[self.token.span.end()..]);
        later.find(|token| token.kind != TokenKind::Comment).map_or("", |token| token.text)
    }

    fn fail(&mut self) {
        self.error.get_or_insert(self.token.span.start());
    }

    /// Gives up the rest of a script that nests too deeply for the code that walks the tree.
    fn descend(&mut self) {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            self.fail();
            self.token = end_of(self.input);
        }
    }

    /// From `first` to the last token that was taken.
    fn since(&self, first: Span) -> Span {
        Span::new(first.start(), self.done)
    }

    /// Adds an expression that starts at `first` and ends with the last token that was taken.
    fn push(&mut self, kind: ExprKind, first: Span) -> ExprId {
        let id = ExprId(self.ast.exprs.len() as u32);
        kind.each_child(|child| self.ast.exprs[child.index()].parent = Some(id));
        self.ast.exprs.push(Expr { kind, span: self.since(first), parent: None, stmt: self.stmt });
        id
    }

    fn mark(&self) -> Mark {
        let Ast { exprs, stmts, blocks, funcs, .. } = &self.ast;
        Mark([exprs.len(), stmts.len(), blocks.len(), funcs.len()])
    }

    fn drop_since(&mut self, Mark([exprs, stmts, blocks, funcs]): Mark) {
        self.ast.exprs.truncate(exprs);
        self.ast.stmts.truncate(stmts);
        self.ast.blocks.truncate(blocks);
        self.ast.funcs.truncate(funcs);
    }
}
