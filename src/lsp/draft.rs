//! A half-written script, finished just enough for the parser to read the code at the cursor.

use crate::source::tokens::{Token, TokenKind, tokens};
use crate::source::{LineIndex, Span, closer_of, compile_error};

/// The same as the original up to the cut.
pub struct Draft {
    pub text: String,
    cut: usize,
    /// Where the original's rest starts, in the draft and in the original.
    resumes: (usize, usize),
}

/// A bracket or a block that is not closed yet.
#[derive(Clone, Copy)]
pub struct Open<'a> {
    pub token: Token<'a>,
    /// The `then` or `do` that has yet to come.
    awaits: Option<&'static str>,
    /// Directly inside it.
    pub commas: usize,
}

impl Draft {
    /// Puts `filler` at `cut`, and gives up as little of the text after it as makes a valid script:
    /// nothing, the rest of the line, or the rest of the top-level function.
    pub fn new(text: &str, cut: usize, filler: &str) -> Self {
        let head = [&text[..cut], filler].concat();
        let (open, lines) = (still_open(&head), LineIndex::new(text));
        let line = lines.line_span(lines.line(cut));
        let own = &open[open.partition_point(|open| open.token.span.start() < line.start())..];
        let blocks = own.iter().rposition(|open| open.token.kind == TokenKind::Keyword);
        let brackets = blocks.map_or(own, |last| &own[last + 1..]);
        let awaited = blocks.and_then(|last| own[last].awaits).unwrap_or_default();
        let quote = open_quote(&head);
        let endings = [
            (String::new(), cut),
            (format!("{quote}{} {awaited}", closers(brackets)), line.end().max(cut)),
            (format!("{quote}{}", closers(own)), line.end().max(cut)),
            (format!("{quote}{}", closers(&open)), next_function(text, cut)),
        ];
        let draft = |call: &str, (closers, rest): &(String, usize)| {
            let start = [&head, call, closers].concat();
            Self { resumes: (start.len(), *rest), text: start + &text[*rest..], cut }
        };
        // A name alone is no statement, but a call is.
        let mut drafts =
            endings.iter().flat_map(|ending| ["", "()"].map(|call| draft(call, ending)));
        let ends_in_name =
            quote.is_empty() && head.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let valid = drafts.find(|draft| compile_error(&draft.text).is_none());
        valid.unwrap_or_else(|| draft(if ends_in_name { "()" } else { "" }, &endings[3]))
    }

    /// Where a span of the draft is in the original.
    pub fn original(&self, span: Span) -> Span {
        let (here, there) = self.resumes;
        let place = |at: usize| {
            if at <= self.cut || at < here { at.min(self.cut) } else { at - here + there }
        };
        Span::new(place(span.start()), place(span.end()))
    }
}

/// What is open at the end of the text, outermost first.
pub fn still_open(text: &str) -> Vec<Open<'_>> {
    let (mut open, mut last) = (Vec::<Open>::new(), "");
    for token in tokens(text).filter(|token| token.kind != TokenKind::Comment) {
        let opening = |awaits| Open { token, awaits, commas: 0 };
        let is_operand = matches!(last, "=" | "(" | "{" | "," | ".." | "return" | "and" | "or");
        match (token.text, open.last_mut()) {
            ("then" | "do", Some(inner)) if inner.awaits == Some(token.text) => inner.awaits = None,
            ("elseif", Some(inner)) if inner.token.text == "if" => inner.awaits = Some("then"),
            (",", Some(inner)) => inner.commas += 1,
            ("if", _) if !is_operand => open.push(opening(Some("then"))),
            ("for" | "while", _) => open.push(opening(Some("do"))),
            ("(" | "[" | "{" | "function" | "do" | "repeat", _) => open.push(opening(None)),
            (")" | "]" | "}", _) => {
                _ = open.pop_if(|inner| closer_of(inner.token.text) == token.text)
            }
            // A bracket that was left open does not outlast its block.
            ("end" | "until", _) => {
                while open.pop().is_some_and(|inner| inner.token.kind != TokenKind::Keyword) {}
            }
            _ => {}
        }
        last = token.text;
    }
    open
}

/// The quote of a string that the text ends in, or nothing.
fn open_quote(text: &str) -> &str {
    let unclosed = tokens(text)
        .last()
        .filter(|last| last.kind == TokenKind::Unclosed && last.span.end() == text.len());
    unclosed
        .filter(|string| string.text.starts_with(['\'', '"']))
        .map_or("", |string| &string.text[..1])
}

fn closers(open: &[Open]) -> String {
    let close = |open: &Open| {
        let condition = if open.token.text == "repeat" { " true" } else { "" };
        format!(" {} {}{condition}", open.awaits.unwrap_or_default(), closer_of(open.token.text))
    };
    open.iter().rev().map(close).collect()
}

/// The line end before the next function that is not indented.
fn next_function(text: &str, from: usize) -> usize {
    let found = ["\nfunction ", "\nlocal function "]
        .into_iter()
        .filter_map(|start| text[from..].find(start));
    found.min().map_or(text.len(), |at| from + at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_written_code_becomes_valid_and_keeps_what_it_can() {
        for marked in [
            "function f()\n  game.dad.|\n  kept()\nend",
            "function f()\n  g('dad.|, 1)\n  kept()\nend",
            "function f()\n  g(1, {game.|\n  kept()\nend",
            "function f()\n  if game.|\n    kept()\n  end\nend",
            "function f()\n  for i = 1, game.|\n  kept()\nend",
            "function f()\n  local a = if b then 1 else 2\n  repeat\n    while a.|\nfunction kept() end",
        ] {
            let (text, cut) = (marked.replace('|', ""), marked.find('|').unwrap());
            let draft = Draft::new(&text, cut, "_");
            assert_eq!(compile_error(&draft.text), None, "{}", draft.text);
            let at = draft.text.find("kept").expect(marked);
            assert_eq!(&text[draft.original(Span::new(at, at + 4)).range()], "kept");
        }
    }
}
