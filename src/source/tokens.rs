//! A lexer that accepts any text.

use super::Span;
use super::literal::is_keyword;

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

pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let token = token_at(text, done)?;
        done = token.span.end();
        Some(token)
    })
}

/// The first token at or after an offset.
#[inline]
pub(super) fn token_at(text: &str, offset: usize) -> Option<Token<'_>> {
    let rest = text[offset..].trim_ascii_start();
    let start = text.len() - rest.len();
    let (kind, length) = first_token(rest)?;
    Some(Token { kind, text: &rest[..length], span: Span::new(start, start + length) })
}

fn first_token(text: &str) -> Option<(TokenKind, usize)> {
    let bytes = text.as_bytes();
    Some(match bytes {
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            let length = length_while(bytes, is_in_word);
            (if is_keyword(&text[..length]) { TokenKind::Keyword } else { TokenKind::Name }, length)
        }
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (TokenKind::Number, number_length(bytes)),
        [mark @ (b'\'' | b'"' | b'`'), ..] => quoted(bytes, |byte| byte == *mark),
        [b'-', b'-', ..] => match long_bracket(&text[2..], TokenKind::Comment) {
            Some((kind, length)) => (kind, length + 2),
            None => (TokenKind::Comment, length_while(bytes, |it| it != b'\n' && it != b'\r')),
        },
        [b'[', ..] => long_bracket(text, TokenKind::String).unwrap_or((TokenKind::Symbol, 1)),
        // Operators of other languages are among them, so that they can be explained.
        [b'.', b'.', b'.' | b'=', ..] | [b'/', b'/', b'=', ..] | [b'=' | b'!', b'=', b'=', ..] => {
            (TokenKind::Symbol, 3)
        }
        [b'=' | b'~' | b'!' | b'<' | b'>' | b'+' | b'-' | b'*' | b'/' | b'%' | b'^', b'=', ..]
        | [b'-', b'>', ..] => (TokenKind::Symbol, 2),
        [first @ (b'.' | b'/' | b':' | b'&' | b'|' | b'+'), second, ..] if first == second => {
            (TokenKind::Symbol, 2)
        }
        _ => (TokenKind::Symbol, text.chars().next()?.len_utf8()),
    })
}

fn length_while(bytes: &[u8], goes_on: impl Fn(u8) -> bool) -> usize {
    bytes.iter().position(|&byte| !goes_on(byte)).unwrap_or(bytes.len())
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// As in Luau, a number takes in all that touches it: `1..x` is one malformed number.
fn number_length(bytes: &[u8]) -> usize {
    let mut length = length_while(bytes, |byte| matches!(byte, b'0'..=b'9' | b'.' | b'_'));
    if let [b'e' | b'E', b'+' | b'-', ..] = bytes[length..] {
        length += 2;
    }
    length + length_while(&bytes[length..], is_in_word)
}

fn long_bracket(text: &str, kind: TokenKind) -> Option<(TokenKind, usize)> {
    let inner = text.strip_prefix('[')?.trim_start_matches('=').strip_prefix('[')?;
    let delimiter = text.len() - inner.len();
    Some(match inner.find(&format!("]{}]", "=".repeat(delimiter - 2))) {
        Some(length) => (kind, length + 2 * delimiter),
        None => (TokenKind::Unclosed, text.len()),
    })
}

/// A backtick string's text from its start or a hole's `}`, to its end or the next hole's `{`.
pub(super) fn interpolated_piece(text: &str) -> (TokenKind, usize) {
    quoted(text.as_bytes(), |byte| byte == b'`' || byte == b'{')
}

fn quoted(bytes: &[u8], closes: impl Fn(u8) -> bool) -> (TokenKind, usize) {
    let mut at = 1;
    loop {
        match &bytes[at..] {
            [] | [b'\n' | b'\r', ..] => return (TokenKind::Unclosed, at),
            [b'\\', b'z', rest @ ..] => at = bytes.len() - rest.trim_ascii_start().len(),
            [b'\\', b'\r', b'\n', ..] | [b'\\', b'u', b'{', ..] => at += 3,
            [b'\\', _, ..] => at += 2,
            [mark, ..] if closes(*mark) => return (TokenKind::String, at + 1),
            _ => at += 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::TokenKind::*;
    use super::*;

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
