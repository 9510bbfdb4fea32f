//! Tokens that are wrong wherever they stand.

use super::Cause;
use crate::catalog;
use crate::source::LineIndex;
use crate::source::tokens::{Token, TokenKind};

/// In order of position.
pub fn find(code: &[Token], lines: &LineIndex) -> Vec<Cause> {
    let mut causes = Vec::new();
    let mut at = 0;
    while let Some(token) = code.get(at) {
        let (before, after) = (&code[..at], &code[at + 1..]);
        at += 1;
        if let Some((cause, skipped)) = curly_string(token, after, lines) {
            causes.push(cause);
            at += skipped;
        } else {
            causes.extend(
                wide_punctuation(token)
                    .or_else(|| foreign_operator(before, token, after, lines))
                    .or_else(|| split_name(token, after, lines))
                    .or_else(|| bare_header(before, token, after, lines))
                    .or_else(|| misplaced(before, token, after)),
            );
        }
    }
    causes
}

/// What stands between curly quotes is text, so it is skipped.
fn curly_string(token: &Token, after: &[Token], lines: &LineIndex) -> Option<(Cause, usize)> {
    let (marks, plain) = [(["“", "”"], "\""), (["‘", "’"], "'")]
        .into_iter()
        .find(|(marks, _)| marks.contains(&token.text))?;
    let line_end = lines.line_span(lines.line(token.span.start())).end();
    let close = after
        .iter()
        .take(200)
        .take_while(|next| next.span.start() < line_end)
        .position(|next| marks.contains(&next.text));
    let mut cause = Cause::new(
        token.span,
        format!("`{}` is a curly quote", token.text),
        format!("write `{plain}`, and edit scripts in a code editor"),
    )
    .replaced_by(plain);
    cause.edits.extend(close.map(|close| crate::source::Edit::replace(after[close].span, plain)));
    Some((cause, close.map_or(0, |close| close + 1)))
}

fn wide_punctuation(token: &Token) -> Option<Cause> {
    const FULL_WIDTH_OFFSET: u32 = 0xFEE0;
    let c =
        token.text.chars().next().filter(|c| token.kind == TokenKind::Symbol && !c.is_ascii())?;
    let plain = match c {
        '！'..='～' => char::from_u32(c as u32 - FULL_WIDTH_OFFSET)?,
        '。' => '.',
        '【' => '[',
        '】' => ']',
        '\u{a0}' | '\u{3000}' | '\u{200b}' | '\u{feff}' => ' ',
        _ => {
            return Some(Cause::new(
                token.span,
                format!("`{c}` cannot stand outside a string or a comment"),
                "names can hold only English letters, digits and `_`",
            ));
        }
    };
    let cause = match plain {
        ' ' => Cause::new(
            token.span,
            format!("U+{:04X} looks like a space but is none", c as u32),
            "replace it with a plain space",
        ),
        _ => Cause::new(
            token.span,
            format!("`{c}` is full-width punctuation"),
            format!("write `{plain}`"),
        ),
    };
    Some(cause.replaced_by(&plain.to_string()))
}

fn foreign_operator(
    before: &[Token],
    token: &Token,
    after: &[Token],
    lines: &LineIndex,
) -> Option<Cause> {
    let starts_line = || {
        before
            .last()
            .is_none_or(|last| lines.line(last.span.end()) < lines.line(token.span.start()))
    };
    let touches_next = after.first().is_some_and(|next| next.span.start() == token.span.end());
    let touches_last = before.last().is_some_and(|last| last.span.end() == token.span.start());
    let word = |word: &str| {
        format!(
            "{}{word}{}",
            if touches_last { " " } else { "" },
            if touches_next { " " } else { "" }
        )
    };
    let meant = match token.text {
        "!=" | "!==" => "~=".into(),
        "===" => "==".into(),
        "&&" => word("and"),
        "||" => word("or"),
        "!" => word("not"),
        "//" if starts_line() => "--".into(),
        "elif" | "elsif" if starts_line() && after.first().is_some_and(|next| next.text != "=") => {
            "elseif".into()
        }
        "++" => return Some(Cause::new(token.span, "Luau has no `++`", "write `x += 1`")),
        "/" if touches_next && after[0].text == "*" => {
            return Some(Cause::new(
                token.span,
                "Luau has no `/* */` comments",
                "write `--[[ ... ]]`",
            ));
        }
        "#" if before.is_empty() => {
            return Some(Cause::new(
                token.span,
                "the engine does not skip a `#!` line",
                "remove the line",
            ));
        }
        _ => return None,
    };
    Some(
        Cause::new(
            token.span,
            format!("Luau has no `{}` here", token.text),
            format!("write `{}`", meant.trim()),
        )
        .replaced_by(&meant),
    )
}

/// `makeLua Sprite(`: names on one line that together are a function or a callback of the engine.
fn split_name(token: &Token, after: &[Token], lines: &LineIndex) -> Option<Cause> {
    let rest = &after[..after.iter().take(3).take_while(|it| it.kind == TokenKind::Name).count()];
    let span = token.span.to(rest.last().filter(|_| token.kind == TokenKind::Name)?.span);
    let joined: String = [token].into_iter().chain(rest).map(|part| part.text).collect();
    let functions = catalog::functions().map(|function| function.name);
    let mut names = functions.chain(catalog::callbacks().map(|callback| callback.name));
    let name = names.find(|name| name.eq_ignore_ascii_case(&joined))?;
    let cause = Cause::new(
        span,
        "a space splits the function's name",
        format!("write `{name}` as one word"),
    );
    (lines.line(span.start()) == lines.line(span.end())).then(|| cause.replaced_by(name))
}

/// `function onStepHit` with nothing more on its line.
fn bare_header(
    before: &[Token],
    token: &Token,
    after: &[Token],
    lines: &LineIndex,
) -> Option<Cause> {
    let ends_line = |next: &Token| {
        next.text != "(" && lines.line(next.span.start()) > lines.line(token.span.start())
    };
    if before.last()?.text != "function"
        || token.kind != TokenKind::Name
        || !after.first().is_none_or(ends_line)
    {
        return None;
    }
    let header = format!("{}()", token.text);
    let help = format!("write `function {header}`");
    Some(
        Cause::new(token.span, "this function's header has no parentheses", help)
            .replaced_by(&header),
    )
}

fn misplaced(before: &[Token], token: &Token, after: &[Token]) -> Option<Cause> {
    let text = |index: usize| after.get(index).map_or("", |next| next.text);
    let name_follows = after.first().is_some_and(|next| next.kind == TokenKind::Name);
    Some(match token.text {
        _ if token.kind == TokenKind::Unclosed => {
            let what = if token.text.starts_with("--") { "comment" } else { "string" };
            let opening = crate::source::Span::new(token.span.start(), token.span.start() + 1);
            Cause::new(
                opening,
                format!("this {what} is never closed"),
                "close it with the mark that opens it; a quoted string must end on its line",
            )
        }
        "goto"
            if name_follows
                && !matches!(before.last().map(|last| last.text), Some("." | ":" | "=")) =>
        {
            Cause::new(
                token.span.to(after[0].span),
                "Luau has no `goto`",
                "in a loop write `continue`; elsewhere use `if`, `break` or `return`",
            )
        }
        "::" if name_follows && text(1) == "::" => Cause::new(
            token.span.to(after[1].span),
            "Luau has no labels",
            "remove it, and write `continue` for the `goto`",
        ),
        ":" if name_follows && !is_annotation(before) => match text(1) {
            ":" | "." => Cause::new(
                token.span,
                "a colon must be followed by a method and its call",
                "use a dot for a field: `this.camGame:flash()`",
            )
            .replaced_by("."),
            "," | ")" | "=" if ["String", "Int", "Float", "Bool", "Dynamic"].contains(&text(0)) => {
                Cause::new(
                    token.span.to(after[0].span),
                    "this is a signature from the documentation, with its types",
                    "write only the values: `setTextSize('title', 20)`",
                )
            }
            "=" => Cause::new(
                token.span,
                "a colon must be followed by a method and its call",
                "use a dot to assign a field",
            )
            .replaced_by("."),
            _ => return None,
        },
        "=" if is_in_condition(before) => Cause::new(
            token.span,
            "`=` assigns, and cannot stand in a condition",
            "compare with `==`",
        )
        .replaced_by("=="),
        _ => return None,
    })
}

/// How far back the start of a statement is looked for.
const LOOK_BACK: usize = 60;

/// Whether a colon after these tokens may start one of Luau's own types.
fn is_annotation(before: &[Token]) -> bool {
    let mut back = before.iter().rev().take(LOOK_BACK).peekable();
    let is_type_part = |token: &&Token| {
        token.kind == TokenKind::Name || matches!(token.text, "," | ":" | "?" | "." | "...")
    };
    if back.peek().is_some_and(|last| last.text == ")") {
        return true;
    }
    let opener = back.find(|token| !is_type_part(token)).map(|token| token.text);
    matches!(opener, Some("local" | "for" | "{"))
        || (opener == Some("(")
            && back
                .find(|token| !is_type_part(token))
                .is_some_and(|token| token.text == "function"))
}

/// Whether an `if` or `while` is open, with no bracket open inside it.
fn is_in_condition(before: &[Token]) -> bool {
    let ends_search = |token: &&Token| {
        token.text == "{"
            || (token.kind == TokenKind::Keyword
                && !matches!(token.text, "and" | "or" | "not" | "true" | "false" | "nil"))
    };
    let back = || before.iter().rev().take(LOOK_BACK);
    // Two operands in a row start a new statement: then it is `then` that is missing.
    let is_operand = |token: &Token| {
        matches!(token.kind, TokenKind::Name | TokenKind::Number | TokenKind::String)
            || matches!(token.text, ")" | "true" | "false" | "nil")
    };
    let restarts = back()
        .zip(back().skip(1))
        .take_while(|(token, _)| !ends_search(token))
        .any(|(token, last)| token.kind == TokenKind::Name && is_operand(last));
    !restarts
        && back()
            .find(ends_search)
            .is_some_and(|token| matches!(token.text, "if" | "elseif" | "while"))
}
