//! `#if`. The engine defines no flag for scripts, so every name is false, even `desktop`.

use std::vec::IntoIter;

use super::lexer::{Spanned, Token, unexpected};
use super::{MAX_NESTING, ParseError, Parsed};
use crate::source::Span;

struct Conditional {
    active: bool,
    /// No later branch can become active.
    decided: bool,
}

/// Drops the directives and the branches that they turn off.
pub fn preprocess(tokens: Vec<Spanned>) -> Parsed<Vec<Spanned>> {
    let mut tokens = tokens.into_iter();
    let mut open: Vec<Conditional> = Vec::new();
    let mut kept = Vec::new();
    while let Some((token, span)) = tokens.next() {
        let active = open.last().is_none_or(|conditional| conditional.active);
        match (&token, open.last_mut()) {
            (Token::Directive("#if"), _) => {
                let holds = condition(&mut tokens, 0)?;
                open.push(Conditional { active: active && holds, decided: !active || holds });
            }
            (Token::Directive(directive @ ("#else" | "#elseif")), Some(conditional)) => {
                let holds = *directive == "#else" || condition(&mut tokens, 0)?;
                conditional.active = holds && !conditional.decided;
                conditional.decided |= holds;
            }
            (Token::Directive("#end"), Some(_)) => drop(open.pop()),
            _ if active => kept.push((token, span)),
            (Token::End, _) => return Err(ParseError::new("EInvalidPreprocessor(Unclosed)", span)),
            _ => {}
        }
    }
    Ok(kept)
}

fn next<'a>(tokens: &mut IntoIter<Spanned<'a>>) -> Spanned<'a> {
    tokens.next().unwrap_or((Token::End, Span::default()))
}

fn condition(tokens: &mut IntoIter<Spanned>, depth: u16) -> Parsed<bool> {
    match next(tokens) {
        (_, span) if depth > MAX_NESTING => Err(ParseError::too_deep(span)),
        (Token::Word(_), _) => Ok(false),
        (Token::Operator("!"), _) => Ok(!condition(tokens, depth + 1)?),
        (Token::Punctuation("("), _) => {
            let (mut any, mut all) = (false, true);
            loop {
                all &= condition(tokens, depth + 1)?;
                match next(tokens) {
                    (Token::Operator("&&"), _) => {}
                    (Token::Operator("||"), _) => (any, all) = (any || all, true),
                    (Token::Punctuation(")"), _) => return Ok(any || all),
                    other => return Err(unexpected(&other)),
                }
            }
        }
        other => Err(unexpected(&other)),
    }
}
