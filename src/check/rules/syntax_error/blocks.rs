//! Which block lacks its `end`, or which `end` is one too many. Luau notices only much later;
//! the indentation shows where the author's idea of the blocks and the code part ways.

use super::Cause;
use crate::source::tokens::Token;
use crate::source::{Edit, LineIndex, Span, SyntaxError};

#[derive(Clone, Copy)]
struct Opener<'a> {
    token: Token<'a>,
    indent: usize,
    /// From `else` to `if`, when they stand on one line.
    else_if: Option<Span>,
}

#[derive(Default)]
struct Nesting<'a> {
    open: Vec<Opener<'a>>,
    /// The first block whose closer, or the next function, stands further left than it does.
    left_open: Option<(Opener<'a>, Span)>,
    /// The first `end` that stands further right than its opener.
    early_end: Option<(Span, Opener<'a>)>,
    /// The first closer with nothing to close.
    surplus: Option<Span>,
    else_ifs: Vec<Opener<'a>>,
    last_closed: Option<Opener<'a>>,
}

pub fn find(code: &[Token], lines: &LineIndex, error: &SyntaxError) -> Option<Cause> {
    let message = &error.message;
    let lacks_end = message.starts_with("Expected 'end'")
        && ["<eof>", "'else'", "'elseif'", "')'"]
            .iter()
            .any(|got| message.contains(&format!("got {got}")));
    let has_surplus =
        message.starts_with("Expected <eof>, got 'e") || message.contains("got 'end'");
    let nesting = (lacks_end || has_surplus).then(|| walk(code, lines))?;
    if lacks_end && !nesting.open.is_empty() {
        missing_end(code, &nesting, lines)
    } else {
        extra_end(&nesting)
    }
}

fn walk<'a>(code: &[Token<'a>], lines: &LineIndex) -> Nesting<'a> {
    let mut nesting = Nesting::default();
    for (at, &token) in code
        .iter()
        .enumerate()
        .filter(|(_, token)| matches!(token.text, "if" | "function" | "do" | "end"))
    {
        let (start, last) = (token.span.start(), at.checked_sub(1).map(|last| code[last]));
        let blank = lines.indentation(start);
        let indent = width(blank);
        let starts_line = lines.line_span(lines.line(start)).start() + blank.len() == start;
        let is_expression =
            last.is_some_and(|last| matches!(last.text, "=" | "(" | "," | "return" | "and" | "or"));
        match token.text {
            "end" => nesting.close(token.span, starts_line.then_some(indent)),
            "if" if is_expression => {}
            _ => {
                if token.text == "function"
                    && starts_line
                    && indent == 0
                    && let Some(&inner) = nesting.open.last()
                {
                    nesting.left_open.get_or_insert((inner, token.span));
                }
                let else_if = last
                    .filter(|last| last.text == "else" && token.text == "if" && !starts_line)
                    .map(|last| last.span.to(token.span));
                let opener = Opener { token, indent, else_if };
                nesting.else_ifs.extend(else_if.map(|_| opener));
                nesting.open.push(opener);
            }
        }
    }
    nesting
}

impl Nesting<'_> {
    fn close(&mut self, end: Span, indent: Option<usize>) {
        let Some(opener) = self.open.pop() else {
            self.surplus.get_or_insert(end);
            return;
        };
        if self.surplus.is_some() {
            return;
        }
        self.last_closed = Some(opener);
        match indent {
            Some(indent) if indent < opener.indent => {
                _ = self.left_open.get_or_insert((opener, end))
            }
            // Only the last top-level block before the surplus `end` can be at fault.
            Some(indent) if indent > opener.indent => {
                _ = self.early_end.get_or_insert((end, opener))
            }
            _ if self.open.is_empty() => self.early_end = None,
            _ => {}
        }
    }
}

fn missing_end(code: &[Token], nesting: &Nesting, lines: &LineIndex) -> Option<Cause> {
    let (opener, noticed) = match nesting.left_open {
        Some((opener, noticed)) => (opener, Some(noticed)),
        None => (*nesting.open.last()?, None),
    };
    let is_inside = |inner: &&Opener| {
        inner.token.span >= opener.token.span
            && noticed.is_none_or(|noticed| inner.token.span < noticed)
    };
    if let Some(span) = nesting.else_ifs.iter().find(is_inside).and_then(|inner| inner.else_if) {
        return Some(
            Cause::new(
                span,
                "`else if` opens a new `if` that needs an `end` of its own",
                "write `elseif` as one word",
            )
            .replaced_by("elseif"),
        );
    }
    let what =
        if opener.token.text == "do" { "loop".into() } else { format!("`{}`", opener.token.text) };
    let mut cause =
        Cause::new(opener.token.span, format!("this {what} is never closed"), "add its `end`");
    let by_indentation = end_by_indentation(code, opener, lines)
        .filter(|(_, next)| noticed.is_none_or(|it| *next <= it));
    let next = by_indentation.map(|(_, next)| next).or(noticed);
    cause.related = next.map(|next| (next, "its `end` probably belongs before this"));
    let (blank, line_end) = (lines.indentation(opener.token.span.start()), lines.line_end());
    let last_line = match (by_indentation, noticed) {
        (Some((last, _)), _) => lines.line(last.end()),
        (None, Some(noticed)) => lines.line(noticed.start()).saturating_sub(1).max(1),
        (None, None) => usize::MAX,
    };
    cause.edits =
        vec![Edit::insert(lines.line_span(last_line).end(), format!("{line_end}{blank}end"))];
    Some(cause)
}

fn width(indentation: &str) -> usize {
    indentation.len() + 3 * indentation.matches('\t').count()
}

/// The block's last token, and the first token of the line that is indented as if it came after the block.
/// `None` if the block's body is not indented.
fn end_by_indentation(code: &[Token], opener: Opener, lines: &LineIndex) -> Option<(Span, Span)> {
    let from = code.partition_point(|token| token.span < opener.token.span);
    let (mut is_past_head, mut has_body) = (opener.token.text != "if", false);
    for (last, token) in code[from..].iter().zip(&code[from + 1..]) {
        let start = token.span.start();
        let (indent, starts_line) =
            (width(lines.indentation(start)), lines.line(last.span.end()) < lines.line(start));
        let goes_on = opener.token.text == "if"
            && indent == opener.indent
            && matches!(token.text, "else" | "elseif");
        if starts_line && is_past_head && indent <= opener.indent && !goes_on {
            return has_body.then_some((last.span, token.span));
        }
        // A function's name and parameters are no body.
        has_body |= is_past_head && (starts_line || opener.token.text != "function");
        is_past_head |= token.text == "then";
    }
    None
}

fn extra_end(nesting: &Nesting) -> Option<Cause> {
    let surplus = nesting.surplus?;
    let help = "remove an `end`, or add the `if` or `function` that one was meant to close";
    Some(match nesting.early_end {
        Some((end, opener)) => Cause {
            related: Some((opener.token.span, "it closes this")),
            ..Cause::new(end, "there is one `end` too many, probably this one", help)
        },
        None => Cause {
            related: nesting
                .last_closed
                .map(|opener| (opener.token.span, "this is closed already")),
            ..Cause::new(surplus, "there is one `end` too many: this one closes nothing", help)
        },
    })
}
