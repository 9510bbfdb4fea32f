//! The tree, in the real parser's shape. Types have no effect at run time and are left out.

use std::sync::Arc;

use super::{MAX_NESTING, ParseError, Parsed};
use crate::source::Span;

pub type Name = Arc<str>;

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    /// The depth of the tree below this node. It is limited, so that recursion over the tree cannot
    /// overflow the stack.
    height: u16,
}

#[derive(Debug)]
pub enum ExprKind {
    Number(f64),
    /// Single quotes do not interpolate.
    String(String),
    /// Also `null`, `true` and `false`, which are ordinary variables.
    Name(Name),
    Var(Name, Option<Box<Expr>>),
    /// Parentheses, a cast or a type check.
    Group(Box<Expr>),
    Block(Vec<Expr>),
    Field(Box<Expr>, Name),
    Index(Box<Expr>, Box<Expr>),
    /// Assignments too.
    Binary(&'static str, Box<Expr>, Box<Expr>),
    Prefix(&'static str, Box<Expr>),
    Postfix(&'static str, Box<Expr>),
    Call(Box<Expr>, Vec<Expr>),
    New(String, Vec<Expr>),
    /// A map when its first element is a `=>`.
    Array(Vec<Expr>),
    Object(Vec<(Name, Expr)>),
    Function(Arc<Function>),
    If(Box<Expr>, Box<Expr>, Option<Box<Expr>>),
    Ternary(Box<Expr>, Box<Expr>, Box<Expr>),
    Switch(Box<Expr>, Vec<Case>, Option<Box<Expr>>),
    /// The condition, then the body.
    While(Box<Expr>, Box<Expr>),
    /// The condition, then the body.
    DoWhile(Box<Expr>, Box<Expr>),
    /// The head is `name in values` or `key => value in values`; any other fails when it runs.
    For(Box<Expr>, Box<Expr>),
    Try(Box<Expr>, Name, Box<Expr>),
    Throw(Box<Expr>),
    Return(Option<Box<Expr>>),
    Break,
    Continue,
}

#[derive(Debug)]
pub struct Case {
    pub values: Vec<Expr>,
    pub body: Expr,
}

#[derive(Debug)]
pub struct Function {
    pub name: Option<Name>,
    pub params: Vec<Param>,
    pub body: Expr,
}

#[derive(Debug)]
pub struct Param {
    pub name: Name,
    /// Only `?` makes a parameter optional: hscript ignores a default value.
    pub optional: bool,
}

impl Expr {
    pub(super) fn new(kind: ExprKind, span: Span) -> Parsed<Self> {
        let mut expr = Self { kind, span, height: 0 };
        expr.height = expr.children().iter().map(|child| child.height + 1).max().unwrap_or(0);
        if expr.height > MAX_NESTING { Err(ParseError::too_deep(span)) } else { Ok(expr) }
    }

    pub fn children(&self) -> Vec<&Expr> {
        use ExprKind::*;
        match &self.kind {
            Number(_) | String(_) | Name(_) | Break | Continue => Vec::new(),
            Var(_, value) | Return(value) => value.as_deref().into_iter().collect(),
            Group(a) | Field(a, _) | Prefix(_, a) | Postfix(_, a) | Throw(a) => vec![a],
            Index(a, b) | Binary(_, a, b) | While(a, b) | DoWhile(a, b) => vec![a, b],
            For(a, b) | Try(a, _, b) => vec![a, b],
            Ternary(a, b, c) => vec![a, b, c],
            If(a, b, c) => [&**a, b].into_iter().chain(c.as_deref()).collect(),
            Block(items) | Array(items) | New(_, items) => items.iter().collect(),
            Call(callee, arguments) => [&**callee].into_iter().chain(arguments).collect(),
            Object(fields) => fields.iter().map(|(_, value)| value).collect(),
            Function(function) => vec![&function.body],
            Switch(subject, cases, default) => {
                let arms = cases.iter().flat_map(|case| case.values.iter().chain([&case.body]));
                [&**subject].into_iter().chain(arms).chain(default.as_deref()).collect()
            }
        }
    }

    /// Whether it needs no semicolon after it.
    pub(super) fn ends_in_brace(&self) -> bool {
        use ExprKind::*;
        match &self.kind {
            Block(_) | Object(_) | Switch(..) => true,
            Function(function) => function.body.ends_in_brace(),
            If(_, then, otherwise) => otherwise.as_ref().unwrap_or(then).ends_in_brace(),
            Var(_, Some(last)) | Return(Some(last)) | Binary(_, _, last) | Postfix(_, last) => {
                last.ends_in_brace()
            }
            While(_, last) | DoWhile(_, last) | For(_, last) | Try(_, _, last) => {
                last.ends_in_brace()
            }
            _ => false,
        }
    }
}
