//! Validity by Luau's own compiler, then the tree.

use std::borrow::Cow;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use super::LineIndex;
use super::ast::Ast;
use super::parser::parse_tree;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct SyntaxError {
    pub line: usize,
    /// In Luau's words, when `rejected_by_luau`.
    pub message: String,
    /// False for the rare valid script that has syntax which our parser lacks.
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
    let (ast, error) = parse_tolerant(text);
    error.map_or(Ok(ast), Err)
}

/// As much of a tree as a broken script allows, and the first error.
pub fn parse_tolerant(text: &str) -> (Ast, Option<SyntaxError>) {
    let input = parser_input(text);
    let (ast, unread) = parse_tree(text, &input);
    let unsupported = |offset| SyntaxError {
        line: LineIndex::new(text).line(offset),
        message: "lscriptc cannot read this code, although Luau can".to_owned(),
        rejected_by_luau: false,
    };
    (ast, error_in(&input).or_else(|| unread.map(unsupported)))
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
}
