//! Pieces of generated Luau.

use std::fmt;

use super::ReasonKind;
use crate::source::ast::BinaryOp;

/// A guarded statement longer than this gets three lines.
const SHORT_LINE: usize = 90;

/// How tightly an expression holds together, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    Conditional,
    Or,
    And,
    Comparison,
    Concat,
    Sum,
    Product,
    Unary,
    Power,
    Literal,
    /// Can be indexed or called as it stands.
    Prefix,
}

impl Binding {
    pub fn of(op: BinaryOp) -> Self {
        match op {
            BinaryOp::Or => Self::Or,
            BinaryOp::And => Self::And,
            BinaryOp::Concat => Self::Concat,
            BinaryOp::Add | BinaryOp::Subtract => Self::Sum,
            BinaryOp::Power => Self::Power,
            _ if op.is_arithmetic() => Self::Product,
            _ => Self::Comparison,
        }
    }

    /// What the right operand of a left-associative operator needs.
    pub fn tighter(self) -> Self {
        match self {
            Self::Conditional => Self::Or,
            Self::Or => Self::And,
            Self::And => Self::Comparison,
            Self::Comparison => Self::Concat,
            Self::Concat => Self::Sum,
            Self::Sum => Self::Product,
            Self::Product => Self::Unary,
            _ => Self::Literal,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Code {
    pub text: String,
    pub binding: Binding,
}

impl Code {
    pub fn new(text: impl Into<String>, binding: Binding) -> Self {
        Self { text: text.into(), binding }
    }

    pub fn prefix(text: impl Into<String>) -> Self {
        Self::new(text, Binding::Prefix)
    }

    pub fn literal(text: impl Into<String>) -> Self {
        let text = text.into();
        let binding = if text.starts_with('-') { Binding::Unary } else { Binding::Literal };
        Self { text, binding }
    }

    /// Code of our own, whose operators all have spaces around them.
    pub fn written(text: impl Into<String>) -> Self {
        let text = text.into();
        let mut depth = 0;
        let mut outside = text.clone();
        outside.retain(|c| {
            depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
            depth == 0
        });
        let binding = outside.split(' ').map(|word| match word {
            "if" => Binding::Conditional,
            "or" => Binding::Or,
            "and" => Binding::And,
            "==" | "~=" | "<" | ">" => Binding::Comparison,
            ".." => Binding::Concat,
            "+" | "-" => Binding::Sum,
            "*" | "/" => Binding::Product,
            "not" => Binding::Unary,
            "true" | "false" | "nil" => Binding::Literal,
            _ if word.starts_with(['#', '-']) => Binding::Unary,
            _ if word.starts_with(|c: char| c.is_ascii_digit() || "'\"}".contains(c)) => {
                Binding::Literal
            }
            _ => Binding::Prefix,
        });
        Self { binding: binding.min().unwrap_or(Binding::Prefix), text }
    }

    /// The text, in parentheses if it binds more loosely than its place needs.
    pub fn at_least(&self, needed: Binding) -> String {
        if self.binding < needed { format!("({})", self.text) } else { self.text.clone() }
    }

    pub fn or(&self, fallback: &str) -> Self {
        Self::new(format!("{} or {fallback}", self.at_least(Binding::Or)), Binding::Or)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The statements that replace one call.
#[derive(Clone, Debug, Default)]
pub struct Steps {
    /// Runs before the guards, in any case.
    pub setup: Vec<String>,
    /// Expressions that must all be there for `lines` to run.
    pub guards: Vec<String>,
    /// A name for a local that holds the first guard.
    pub noun: &'static str,
    /// Leading tabs stand for the script's own indentation.
    pub lines: Vec<String>,
    /// The call has no lines because the output does its job elsewhere.
    pub is_absorbed: bool,
}

impl Steps {
    pub fn of(lines: impl IntoIterator<Item = String>) -> Self {
        Self { lines: lines.into_iter().collect(), ..Self::default() }
    }

    pub fn line(line: String) -> Self {
        Self::of([line])
    }

    /// The setup, and the lines inside their `if`.
    pub fn guarded_lines(self) -> Vec<String> {
        let (mut result, condition) = (self.setup, self.guards.join(" and "));
        match &self.lines[..] {
            _ if condition.is_empty() => result.extend(self.lines),
            [only] if condition.len() + only.len() <= SHORT_LINE && !only.contains("--") => {
                result.push(match lone_test(only) {
                    Some(rest) => format!("if {condition} and {rest}"),
                    None => format!("if {condition} then {only} end"),
                });
            }
            lines => {
                let indented = |line: &String| match line.is_empty() {
                    true => String::new(),
                    false => format!("\t{line}"),
                };
                result.push(format!("if {condition} then"));
                result.extend(lines.iter().map(indented));
                result.push("end".to_owned());
            }
        }
        result
    }

    pub fn rewrite(&mut self, change: impl Fn(String) -> String) {
        for text in self.guards.iter_mut().chain(&mut self.lines) {
            *text = change(std::mem::take(text));
        }
    }
}

/// What follows the `if` of a line such as `if a then b() end`, which can take more conditions.
fn lone_test(line: &str) -> Option<&str> {
    let rest = line.strip_prefix("if ").filter(|rest| rest.ends_with(" end"))?;
    let has_more = ["if", "else", "elseif", "or"].iter().any(|word| has_word(rest, word));
    (!has_more && find_word(rest, "end").count() == 1).then_some(rest)
}

pub enum Lowering {
    Value(Code),
    Steps(Steps),
}

/// Why a construct has no `.lscript` form.
#[derive(Debug)]
pub struct Refusal {
    pub kind: ReasonKind,
    pub message: String,
}

pub type Lowers<T> = Result<T, Refusal>;

pub fn refuse<T>(kind: ReasonKind, message: impl Into<String>) -> Lowers<T> {
    Err(Refusal { kind, message: message.into() })
}

pub fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Where `word` stands in `text` as a whole, and not as a field of something else.
pub fn find_word<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    text.match_indices(word).map(|(at, _)| at).filter(move |&at| {
        let (before, after) = (&text[..at], &text[at + word.len()..]);
        let is_field = before.ends_with(['.', ':']) && !before.ends_with("..");
        let goes_on = word.ends_with(is_word_char) && after.starts_with(is_word_char);
        !(is_field || before.ends_with(is_word_char) || goes_on)
    })
}

pub fn has_word(text: &str, word: &str) -> bool {
    find_word(text, word).next().is_some()
}

pub fn replace_word(text: &str, word: &str, with: &str) -> String {
    let (mut result, mut done) = (String::new(), 0);
    for at in find_word(text, word) {
        result.extend([&text[done..at], with]);
        done = at + word.len();
    }
    result + &text[done..]
}
