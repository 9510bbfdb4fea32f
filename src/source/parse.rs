//! Validity by Luau's own compiler, then the tree by full_moon.

use std::borrow::Cow;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use full_moon::LuaVersion;

use super::ast::Ast;
use super::convert::convert;
use super::tokens::{TokenKind, tokens};

/// Luau's limit on nesting. Luau stops at a script's first error, so the rest of a broken script
/// is checked against this before full_moon, which would overflow its stack, sees it.
const MAX_DEPTH: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct SyntaxError {
    pub line: usize,
    /// In Luau's words, when `rejected_by_luau`.
    pub message: String,
    /// False for the rare valid script that full_moon cannot read.
    pub rejected_by_luau: bool,
}

/// Why Luau's compiler, set up as in the engine, rejects the text.
pub fn compile_error(text: &str) -> Option<SyntaxError> {
    error_in(&parser_input(text))
}

fn error_in(input: &str) -> Option<SyntaxError> {
    let error_at = |optimization, debug| {
        let compiler = mlua::chunk::Compiler::new().set_optimization_level(optimization);
        compiler.set_debug_level(debug).compile(input).err()
    };
    // The quickest settings are also the strictest about registers, so a failure is tried again.
    error_at(0, 0)?;
    let text = match error_at(1, 2)? {
        mlua::Error::SyntaxError { message, .. } => message,
        other => other.to_string(),
    };
    let (line, message) = text.trim_start_matches(':').split_once(": ").unwrap_or(("", &text));
    let (line, message) = (line.parse().unwrap_or(1), message.to_owned());
    Some(SyntaxError { line, message, rejected_by_luau: true })
}

/// The tree of a valid script. Deep nesting needs the large stacks that `cli` gives its workers.
pub fn parse(text: &str) -> Result<Ast, SyntaxError> {
    let input = parser_input(text);
    if let Some(error) = error_in(&input) {
        return Err(error);
    }
    let unsupported = |line, message: &str| SyntaxError {
        line,
        message: format!("lscriptc cannot read this code, although Luau can: {message}"),
        rejected_by_luau: false,
    };
    let parsed = contain_panic(|| {
        let result = full_moon::parse_fallible(&input, LuaVersion::luau());
        match result.errors().first() {
            Some(error) => Err(unsupported(error.range().0.line(), &error.error_message())),
            None => Ok(convert(text, Some(result.ast()))),
        }
    });
    parsed.unwrap_or_else(|cause| Err(unsupported(1, &cause)))
}

/// As much of a tree as a broken script allows, which may be none, and the first error.
pub fn parse_tolerant(text: &str) -> (Ast, Option<SyntaxError>) {
    let error = match parse(text) {
        Ok(ast) => return (ast, None),
        Err(error) => error,
    };
    let recover = || {
        let version = LuaVersion::luau().with_luajit();
        convert(text, Some(full_moon::parse_fallible(&parser_input(text), version).ast()))
    };
    let recovered = is_shallow(text).then(|| contain_panic(recover).ok()).flatten();
    (recovered.unwrap_or_else(|| convert(text, None)), Some(error))
}

/// The text up to a zero byte, with the same offsets, and white space that both parsers agree on.
fn parser_input(text: &str) -> Cow<'_, str> {
    let text = text.split('\0').next().unwrap_or(text);
    let is_bare_cr = |at: usize| !text[at + 1..].starts_with('\n');
    let has_odd_space = text.as_bytes().contains(&0x0b) || text.as_bytes().contains(&0x0c);
    if !has_odd_space && !text.match_indices('\r').any(|(at, _)| is_bare_cr(at)) {
        return Cow::Borrowed(text);
    }
    let plain = text.char_indices().map(|(at, c)| match c {
        '\r' if is_bare_cr(at) => '\n',
        '\x0b' | '\x0c' => ' ',
        _ => c,
    });
    plain.collect()
}

/// Whether open blocks, brackets and chains of operators stay within [`MAX_DEPTH`].
fn is_shallow(text: &str) -> bool {
    let mut open = Vec::new();
    let (mut depth, mut after_operand) = (0, false);
    for token in tokens(text).filter(|token| token.kind != TokenKind::Comment) {
        let base = open.last().map_or(0, |&(_, depth)| depth);
        match token.text {
            "(" | "[" | "{" | "function" | "do" | "if" | "repeat" => {
                depth += 1;
                open.push((token.text, depth));
            }
            ")" | "]" | "}" | "end" | "until" => {
                let closed = open.pop_if(|(opener, _)| closer_of(opener) == token.text);
                depth = closed.map_or(depth, |(_, depth)| depth);
            }
            "," | ";" | "=" | "local" | "then" | "else" | "elseif" => depth = base,
            // An interpolation nests without a token of its own.
            text if text.starts_with('`') => depth += text.matches(['{', '(', '-', '#']).count(),
            _ if token.kind == TokenKind::Name && after_operand => depth = base,
            _ => depth += usize::from(token.kind != TokenKind::Name),
        }
        after_operand = !matches!(token.kind, TokenKind::Symbol | TokenKind::Keyword)
            || matches!(token.text, ")" | "]" | "}" | "end" | "true" | "false" | "nil");
        if depth > MAX_DEPTH {
            return false;
        }
    }
    true
}

/// The token that closes a bracket or a block.
pub fn closer_of(opener: &str) -> &'static str {
    match opener {
        "(" => ")",
        "[" => "]",
        "{" => "}",
        "repeat" => "until",
        _ => "end",
    }
}

thread_local! {
    static CONTAINED: Cell<bool> = const { Cell::new(false) };
}

/// Runs `job`, and turns a panic in it into its message with nothing printed.
pub fn contain_panic<T>(job: impl FnOnce() -> T) -> Result<T, String> {
    static QUIET_HOOK: Once = Once::new();
    QUIET_HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !CONTAINED.get() {
                usual(info);
            }
        }));
    });
    let outer = CONTAINED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(job));
    CONTAINED.set(outer);
    result.map_err(|payload| match payload.downcast::<String>() {
        Ok(message) => *message,
        Err(payload) => payload.downcast_ref::<&str>().map_or("unknown cause", |text| text).into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn luau_decides_what_is_valid() {
        for text in ["\nx = \"C:\\users\"", "\nbreak", "\n@$", "\nx = 1 & 2", "\rgoto done"] {
            let error = parse_tolerant(text).1.unwrap();
            assert_eq!((error.line, error.rejected_by_luau), (2, true), "{text}");
        }
        assert!(compile_error(&"local x = 1 ".repeat(200)).is_none());
        assert!(compile_error(&"local x = 1 ".repeat(201)).is_some());
        assert!(parse("-- note\rx = 1\x0cy = 2\0 junk").is_ok());
    }

    #[test]
    fn a_half_written_script_keeps_its_good_statements() {
        let (ast, error) = parse_tolerant("a = 1\nfunction f()\n  g(2)\n");
        assert!(error.is_some());
        assert!(ast.exprs().any(|expr| ast.text(ast[expr].span) == "g(2)"));
    }

    #[test]
    fn deep_broken_text_is_not_parsed() {
        for piece in ["(", "{", "- ", "not ", "a..", "f(function() "] {
            assert!(!is_shallow(&format!("x = ) {}", piece.repeat(2000))), "{piece}");
        }
        assert!(is_shallow(&"f(a.b + 1) if x then y = 2 end\n".repeat(2000)));
    }
}
