//! The syntax of plain hscript, the language of `runHaxeCode`.

mod ast;
mod iris;
mod lexer;
mod operators;
mod parser;
mod preprocessor;
mod structures;
#[cfg(test)]
mod tests;
mod types;

pub use ast::{Case, Expr, ExprKind, Function, Name};
pub use iris::{Import, parse_file};
pub use lexer::{Token, readable_tokens};
pub use parser::{Dialect, parse, parse_as};

use crate::source::Span;

/// How deep expressions may nest. Each operand of a chain such as `a + b + c` is a level.
const MAX_NESTING: u16 = 400;

/// A syntax error, in the words of the engine's parser.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct ParseError {
    pub message: String,
    pub span: Span,
}

type Parsed<T> = Result<T, ParseError>;

impl ParseError {
    fn new(message: impl Into<String>, span: Span) -> Self {
        Self { message: message.into(), span }
    }

    fn too_deep(span: Span) -> Self {
        Self::new(format!("the code nests more than {MAX_NESTING} levels deep"), span)
    }
}
