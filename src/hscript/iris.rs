//! `.hx` files, which the engine runs with HScript Iris.
//!
//! Iris adds a few forms to plain hscript. They are taken out of the tokens or replaced by plain
//! ones, so the tree shows what a file names, but is not for running.

use super::lexer::{Spanned, Token, tokenize};
use super::parser::{Dialect, parse_tokens};
use super::preprocessor::preprocess;
use super::{Expr, Parsed};
use crate::source::Span;

pub struct Import {
    pub path: String,
    pub span: Span,
}

pub fn parse_file(text: &str) -> Parsed<(Vec<Import>, Expr)> {
    let tokens = preprocess(tokenize(text, true)?)?;
    let (mut imports, mut plain, mut at) = (Vec::new(), Vec::<Spanned>::new(), 0);
    // Between a `case` and its `:`.
    let mut is_in_case = false;
    while let Some((token, span)) = tokens.get(at) {
        let symbol = |ahead: usize| tokens.get(at + ahead).map_or("", |(token, _)| token.symbol());
        let is_field =
            plain.last().is_some_and(|(before, _)| matches!(before.symbol(), "." | "?."));
        let (length, replacement) = match token.symbol() {
            _ if is_field => (1, token.clone()),
            word @ ("import" | "using" | "package") if symbol(1) != "(" => {
                let is_part = |ahead: &usize| match ahead % 2 {
                    1 => matches!(tokens[at + ahead].0, Token::Word(_) | Token::Operator("*")),
                    _ => symbol(*ahead) == ".",
                };
                let parts = (1..tokens.len() - at).take_while(is_part).count();
                if word == "import" && parts > 0 {
                    let span = tokens[at + 1].1.to(tokens[at + parts].1);
                    imports.push(Import { path: (1..=parts).map(symbol).collect(), span });
                }
                (1 + parts + if symbol(parts + 1) == "as" { 2 } else { 0 }, Token::Word("null"))
            }
            "enum" | "typedef" => {
                let length = declaration_length(&tokens[at..]);
                plain.push((Token::Word("null"), *span));
                (length + usize::from(symbol(length) == ";"), Token::Punctuation(";"))
            }
            "?" if symbol(1) == "?" && symbol(2) == "=" => (3, Token::Operator("=")),
            "?" if symbol(1) == "?" => (2, Token::Operator("||")),
            "??" if symbol(1) == "=" => (2, Token::Operator("=")),
            "if" if is_in_case => (1, Token::Punctuation(",")),
            other => {
                is_in_case = other == "case" || is_in_case && other != ":";
                (1, token.clone())
            }
        };
        plain.push((replacement, *span));
        at = (at + length).min(if *token == Token::End { usize::MAX } else { tokens.len() - 1 });
    }
    let dialect = Dialect { types: true, json: true, metadata: true };
    Ok((imports, parse_tokens(plain, dialect, text.len())?))
}

/// Up to its closing brace, or to the `;` of one that has no braces.
fn declaration_length(tokens: &[Spanned]) -> usize {
    let mut depth = 0;
    let end = tokens.iter().position(|(token, _)| {
        depth += i32::from(token.symbol() == "{") - i32::from(token.symbol() == "}");
        depth == 0 && matches!(token.symbol(), "}" | ";")
    });
    end.map_or(tokens.len(), |end| end + 1)
}
