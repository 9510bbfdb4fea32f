//! Text to tokens.

use std::fmt;

use super::operators::LEVELS;
use super::{ParseError, Parsed};
use crate::source::Span;

const PUNCTUATION: &[&str] = &["(", ")", "{", "}", "[", "]", ".", "?.", ",", ";", "?", ":"];

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    Number(f64),
    String(String),
    Word(&'a str),
    Operator(&'static str),
    Punctuation(&'static str),
    /// With its `@`.
    Metadata(&'a str),
    /// With its `#`.
    Directive(&'a str),
    End,
}

impl Token<'_> {
    /// The spelling of anything but a literal.
    pub fn symbol(&self) -> &str {
        match self {
            Self::Number(_) | Self::String(_) => "",
            Self::Word(text) | Self::Metadata(text) | Self::Directive(text) => text,
            Self::Operator(text) | Self::Punctuation(text) => text,
            Self::End => "<eof>",
        }
    }
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::String(text) => f.write_str(text),
            _ => f.write_str(self.symbol()),
        }
    }
}

pub type Spanned<'a> = (Token<'a>, Span);

pub fn unexpected((token, span): &Spanned) -> ParseError {
    ParseError::new(format!("EUnexpected({token})"), *span)
}

/// The last token is always [`Token::End`].
pub fn tokenize(text: &str, allow_json: bool) -> Parsed<Vec<Spanned<'_>>> {
    let mut lexer = Lexer { text: text.split('\0').next().unwrap_or(text), at: 0, allow_json };
    let mut tokens = Vec::new();
    while !matches!(tokens.last(), Some((Token::End, _))) {
        lexer.skip_blanks()?;
        let start = lexer.at;
        tokens.push((lexer.token()?, Span::new(start, lexer.at)));
    }
    Ok(tokens)
}

/// The tokens of text that may be broken or incomplete. What is no token is skipped.
pub fn readable_tokens(text: &str) -> Vec<Token<'_>> {
    let (mut lexer, mut tokens) = (Lexer { text, at: 0, allow_json: true }, Vec::new());
    while lexer.skip_blanks().is_ok() && !lexer.rest().is_empty() {
        let start = lexer.at;
        tokens.extend(lexer.token().ok());
        if lexer.at == start {
            lexer.next_char();
        }
    }
    tokens
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

struct Lexer<'a> {
    text: &'a str,
    at: usize,
    allow_json: bool,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take_while(&mut self, accept: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !accept(c)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let found = self.rest().starts_with(prefix);
        self.at += if found { prefix.len() } else { 0 };
        found
    }

    fn next_char(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|c| self.at += c.len_utf8())
    }

    fn invalid_char(&self, at: usize) -> ParseError {
        let c = self.text[at..].chars().next();
        let span = Span::new(at, at + c.map_or(0, char::len_utf8));
        ParseError::new(format!("EInvalidChar({})", c.map_or(0, u32::from)), span)
    }

    fn skip_blanks(&mut self) -> Parsed<()> {
        loop {
            self.take_while(|c| matches!(c, ' ' | '\t' | '\r' | '\n'));
            if self.eat("//") {
                self.take_while(|c| !matches!(c, '\r' | '\n'));
            } else if self.rest().starts_with("/*") {
                let unclosed =
                    || ParseError::new("EUnterminatedComment", Span::new(self.at, self.at + 2));
                self.at += self.rest().find("*/").ok_or_else(unclosed)? + 2;
            } else {
                return Ok(());
            }
        }
    }

    fn token(&mut self) -> Parsed<Token<'a>> {
        let start = self.at;
        match self.rest().as_bytes() {
            [] => Ok(Token::End),
            [b'0', b'x', ..] => Ok(Token::Number(self.hexadecimal())),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => self.decimal().map(Token::Number),
            [quote @ (b'\'' | b'"'), ..] => self.string(char::from(*quote)).map(Token::String),
            [b'@' | b'#', ..] => {
                let is_metadata = self.eat("@:") || self.next_char() == Some('@');
                self.take_while(is_word);
                match &self.text[start..self.at] {
                    "@" | "#" => Err(self.invalid_char(self.at)),
                    text if is_metadata => Ok(Token::Metadata(text)),
                    text => Ok(Token::Directive(text)),
                }
            }
            [first, ..] if is_word(char::from(*first)) => Ok(Token::Word(self.take_while(is_word))),
            _ => self.symbol(),
        }
    }

    fn symbol(&mut self) -> Parsed<Token<'a>> {
        let symbols = LEVELS.iter().copied().flatten().chain(PUNCTUATION);
        let rest = self.rest().as_bytes();
        let alike = symbols.filter(|symbol| symbol.as_bytes().first() == rest.first());
        let longest = alike.filter(|it| rest.starts_with(it.as_bytes())).max_by_key(|it| it.len());
        let symbol = *longest.ok_or_else(|| self.invalid_char(self.at))?;
        if symbol == "." && self.rest().starts_with("..") {
            return Err(self.invalid_char(self.at + 2));
        }
        self.at += symbol.len();
        Ok(if PUNCTUATION.contains(&symbol) {
            Token::Punctuation(symbol)
        } else {
            Token::Operator(symbol)
        })
    }

    /// Wraps to a signed Int, which is why `0xFFFF0000` is a good colour in Haxe.
    fn hexadecimal(&mut self) -> f64 {
        self.at += 2;
        let digits =
            self.take_while(|c| c.is_ascii_hexdigit()).chars().filter_map(|c| c.to_digit(16));
        f64::from(digits.fold(0, |bits, digit| bits << 4 | digit) as i32)
    }

    fn decimal(&mut self) -> Parsed<f64> {
        let start = self.at;
        let has_whole_part = !self.take_while(|c| c.is_ascii_digit()).is_empty();
        if !self.rest().starts_with("...") && self.eat(".") {
            self.take_while(|c| c.is_ascii_digit());
            if has_whole_part && self.rest().starts_with('.') {
                return Err(self.invalid_char(self.at));
            }
        }
        let exponent_at = self.at;
        if has_whole_part && (self.eat("e") || self.eat("E")) {
            self.eat("-");
            if self.take_while(|c| c.is_ascii_digit()).is_empty() {
                return Err(self.invalid_char(exponent_at));
            }
        }
        self.text[start..self.at].parse().map_err(|_| self.invalid_char(start))
    }

    fn string(&mut self, quote: char) -> Parsed<String> {
        let opening = Span::new(self.at, self.at + 1);
        self.at += 1;
        let mut text = String::new();
        loop {
            match self.next_char() {
                None => return Err(ParseError::new("EUnterminatedString", opening)),
                Some('\\') if !self.rest().is_empty() => text.push(self.escape()?),
                Some(c) if c == quote => return Ok(text),
                Some(c) => text.push(c),
            }
        }
    }

    fn escape(&mut self) -> Parsed<char> {
        let start = self.at;
        let escaped = match self.next_char() {
            Some('n') => Some('\n'),
            Some('r') => Some('\r'),
            Some('t') => Some('\t'),
            Some(c @ ('\'' | '"' | '\\')) => Some(c),
            Some('/') if self.allow_json => Some('/'),
            Some('u') if self.allow_json => (0..4)
                .try_fold(0, |code, _| Some(code << 4 | self.next_char()?.to_digit(16)?))
                .map(|code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)),
            _ => None,
        };
        escaped.ok_or_else(|| self.invalid_char(start))
    }
}
