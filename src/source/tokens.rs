//! A lexer that accepts any text, for scripts that do not parse.

use super::Span;
use super::literal::KEYWORDS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Name,
    Keyword,
    Number,
    String,
    /// A string or long comment that is never closed.
    Unclosed,
    Comment,
    /// Punctuation, or any character that Luau does not know.
    Symbol,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub span: Span,
}

/// Longest first. Includes operators of other languages, so that they can be explained.
const LONG_SYMBOLS: [&str; 23] = [
    "...", "..=", "//=", "===", "!==", "..", "==", "~=", "<=", ">=", "+=", "-=", "*=", "/=", "%=",
    "^=", "//", "::", "->", "!=", "&&", "||", "++",
];

pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let rest = text[done..].trim_ascii_start();
        let start = text.len() - rest.len();
        let (kind, length) = first_token(rest)?;
        done = start + length;
        Some(Token { kind, text: &rest[..length], span: Span::new(start, done) })
    })
}

/// The comments among [`tokens`]. Only they and strings can hide a `--`, so all else is skipped.
pub(super) fn comments(text: &str) -> Vec<Span> {
    let (mut comments, mut done) = (Vec::new(), 0);
    let end = text.rfind("--").map_or(0, |last| last + 1);
    let may_hide = |byte: &u8| matches!(byte, b'-' | b'[' | b'\'' | b'"' | b'`');
    while let Some(skipped) =
        text.as_bytes().get(done..end).and_then(|rest| rest.iter().position(may_hide))
    {
        let start = done + skipped;
        let Some((kind, length)) = first_token(&text[start..]) else { break };
        done = start + length;
        comments.extend((kind == TokenKind::Comment).then(|| Span::new(start, done)));
    }
    comments
}

fn first_token(text: &str) -> Option<(TokenKind, usize)> {
    let first = text.chars().next()?;
    let length_until = |stop: fn(char) -> bool| text.find(stop).unwrap_or(text.len());
    Some(if let Some(comment) = text.strip_prefix("--") {
        match long_bracket(comment, TokenKind::Comment) {
            Some((kind, length)) => (kind, length + 2),
            None => (TokenKind::Comment, length_until(|c| c == '\n' || c == '\r')),
        }
    } else if let Some(long) = long_bracket(text, TokenKind::String) {
        long
    } else if matches!(first, '\'' | '"' | '`') {
        quoted(text.as_bytes())
    } else if first.is_ascii_digit() {
        (TokenKind::Number, length_until(|c| !c.is_ascii_alphanumeric() && c != '_' && c != '.'))
    } else if first.is_ascii_alphabetic() || first == '_' {
        let length = length_until(|c| !c.is_ascii_alphanumeric() && c != '_');
        let is_keyword = KEYWORDS.contains(&&text[..length]);
        (if is_keyword { TokenKind::Keyword } else { TokenKind::Name }, length)
    } else {
        let long = LONG_SYMBOLS.iter().find(|symbol| text.starts_with(**symbol));
        (TokenKind::Symbol, long.map_or(first.len_utf8(), |symbol| symbol.len()))
    })
}

fn long_bracket(text: &str, kind: TokenKind) -> Option<(TokenKind, usize)> {
    let inner = text.strip_prefix('[')?.trim_start_matches('=').strip_prefix('[')?;
    let delimiter = text.len() - inner.len();
    Some(match inner.find(&format!("]{}]", "=".repeat(delimiter - 2))) {
        Some(length) => (kind, length + 2 * delimiter),
        None => (TokenKind::Unclosed, text.len()),
    })
}

fn quoted(bytes: &[u8]) -> (TokenKind, usize) {
    let mut at = 1;
    loop {
        match &bytes[at..] {
            [] | [b'\n' | b'\r', ..] => return (TokenKind::Unclosed, at),
            [b'\\', b'z', rest @ ..] => at = bytes.len() - rest.trim_ascii_start().len(),
            [b'\\', b'\r', b'\n', ..] => at += 3,
            [b'\\', _, ..] => at += 2,
            [mark, ..] if *mark == bytes[0] => return (TokenKind::String, at + 1),
            _ => at += 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::test_runner::{Config, RngSeed};

    use super::TokenKind::*;
    use super::*;

    proptest::proptest! {
        #![proptest_config(Config { cases: 4000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_search_for_comments_agrees_with_the_lexer(text in r#"(--|[-\[\]='"`\\\n az1.é>]){0,40}"#) {
            let lexed = tokens(&text).filter(|token| token.kind == Comment).map(|token| token.span);
            assert_eq!(comments(&text), lexed.collect::<Vec<_>>());
        }
    }

    #[test]
    fn broken_text_still_splits() {
        let found: Vec<_> =
            tokens("if a != “b --[[c]] 'd\\'\n").map(|t| (t.kind, t.text)).collect();
        let expected = [
            (Keyword, "if"),
            (Name, "a"),
            (Symbol, "!="),
            (Symbol, "“"),
            (Name, "b"),
            (Comment, "--[[c]]"),
            (Unclosed, "'d\\'"),
        ];
        assert_eq!(found, expected);
    }
}
