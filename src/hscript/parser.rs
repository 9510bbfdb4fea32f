//! Statements and expressions.

use std::sync::Arc;

use super::ast::Param;
use super::lexer::{Spanned, Token, tokenize, unexpected};
use super::operators::{binary, prefix};
use super::preprocessor::preprocess;
use super::{Expr, ExprKind, Function, MAX_NESTING, Name, ParseError, Parsed};
use crate::source::Span;

/// The switches of `hscript.Parser`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dialect {
    pub types: bool,
    pub json: bool,
    pub metadata: bool,
}

impl Dialect {
    pub const ENGINE: Self = Self { types: true, json: false, metadata: false };
}

/// Parses as `runHaxeCode` does, into one [`ExprKind::Block`].
pub fn parse(text: &str) -> Parsed<Expr> {
    parse_as(text, Dialect::ENGINE)
}

pub fn parse_as(text: &str, dialect: Dialect) -> Parsed<Expr> {
    parse_tokens(preprocess(tokenize(text, dialect.json)?)?, dialect, text.len())
}

pub(super) fn parse_tokens(tokens: Vec<Spanned>, dialect: Dialect, length: usize) -> Parsed<Expr> {
    let mut parser = Parser { tokens, at: 0, depth: 0, dialect };
    let statements = parser.statements_until(&[Token::End.symbol()])?;
    Expr::new(ExprKind::Block(statements), Span::new(0, length))
}

/// The variable that `?.` and array comprehensions are rewritten to use. No script can spell it.
const TEMPORARY: &str = "<value>";

pub(super) struct Parser<'a> {
    pub tokens: Vec<Spanned<'a>>,
    pub at: usize,
    depth: u16,
    pub dialect: Dialect,
}

impl<'a> Parser<'a> {
    pub fn ahead(&self, distance: usize) -> &Spanned<'a> {
        &self.tokens[(self.at + distance).min(self.tokens.len() - 1)]
    }

    pub fn peek(&self) -> &str {
        self.ahead(0).0.symbol()
    }

    pub fn advance(&mut self) -> Spanned<'a> {
        let token = self.ahead(0).clone();
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        token
    }

    pub fn eat(&mut self, symbol: &str) -> bool {
        let found = self.peek() == symbol;
        self.at += usize::from(found);
        found
    }

    pub fn unexpected<T>(&self) -> Parsed<T> {
        Err(unexpected(self.ahead(0)))
    }

    pub fn expect(&mut self, symbol: &str) -> Parsed<()> {
        if self.eat(symbol) { Ok(()) } else { self.unexpected() }
    }

    pub fn name(&mut self) -> Parsed<Name> {
        match self.advance() {
            (Token::Word(word), _) => Ok(word.into()),
            other => Err(unexpected(&other)),
        }
    }

    /// A node that reaches from `start` to the last token read.
    pub fn node(&self, kind: ExprKind, start: Span) -> Parsed<Expr> {
        Expr::new(kind, start.to(self.tokens[self.at.saturating_sub(1)].1))
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_NESTING {
            return Err(ParseError::too_deep(self.ahead(0).1));
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// Items between commas, and then `closer`.
    pub fn list<T>(
        &mut self,
        closer: &str,
        trailing_comma: bool,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !((items.is_empty() || trailing_comma) && self.eat(closer)) {
            items.push(item(self)?);
            if !self.eat(",") {
                self.expect(closer)?;
                break;
            }
        }
        Ok(items)
    }

    pub fn statements_until(&mut self, closers: &[&str]) -> Parsed<Vec<Expr>> {
        let mut statements = Vec::new();
        while !closers.contains(&self.peek()) {
            let mut statement = self.expr()?;
            while matches!(statement.kind, ExprKind::Var(..)) && self.eat(",") {
                statements.push(statement);
                let start = self.ahead(0).1;
                let variable = self.variable()?;
                statement = self.node(variable, start)?;
            }
            if !(self.eat(";") || self.ahead(0).0 == Token::End || statement.ends_in_brace()) {
                return self.unexpected();
            }
            statements.push(statement);
        }
        Ok(statements)
    }

    pub fn boxed(&mut self) -> Parsed<Box<Expr>> {
        self.expr().map(Box::new)
    }

    pub fn expr(&mut self) -> Parsed<Expr> {
        self.nested(Self::unbounded_expr)
    }

    fn unbounded_expr(&mut self) -> Parsed<Expr> {
        let (token, start) = self.advance();
        let kind = match token {
            Token::Number(number) => ExprKind::Number(number),
            Token::String(text) => ExprKind::String(text),
            Token::Word(word) => {
                let kind = self.structure(word, start)?;
                let expr = self.node(kind, start)?;
                return if expr.ends_in_brace() { Ok(expr) } else { self.continuation(expr) };
            }
            Token::Operator(operator @ ("-" | "!" | "~" | "++" | "--")) => {
                return prefix(operator, start, self.expr()?);
            }
            Token::Punctuation("(") => return self.parenthesised(start),
            Token::Punctuation("[") => self.array()?,
            Token::Punctuation("{") if self.at_object_fields() => {
                ExprKind::Object(self.list("}", true, Self::object_field)?)
            }
            Token::Punctuation("{") => {
                let statements = self.statements_until(&["}"])?;
                self.expect("}")?;
                return self.node(ExprKind::Block(statements), start);
            }
            Token::Metadata(_) if self.dialect.metadata => {
                self.metadata_arguments()?;
                return self.expr();
            }
            other => return Err(unexpected(&(other, start))),
        };
        let expr = self.node(kind, start)?;
        self.continuation(expr)
    }

    pub fn metadata_arguments(&mut self) -> Parsed<()> {
        if self.eat("(") { self.list(")", false, Self::expr).map(drop) } else { Ok(()) }
    }

    /// An expression in parentheses, or the parameters of a lambda with the rest of it.
    fn parenthesised(&mut self, start: Span) -> Parsed<Expr> {
        if self.eat(")") {
            return self.lambda(Vec::new(), start);
        }
        let inner = self.boxed()?;
        if self.eat(":") {
            self.skip_type()?;
        }
        if let ExprKind::Name(name) = &inner.kind
            && self.eat(",")
        {
            let mut params =
                vec![Param { name: name.clone(), optional: false }, self.lambda_param()?];
            while self.eat(",") {
                params.push(self.lambda_param()?);
            }
            self.expect(")")?;
            return self.lambda(params, start);
        }
        self.expect(")")?;
        self.continuation(self.node(ExprKind::Group(inner), start)?)
    }

    fn lambda_param(&mut self) -> Parsed<Param> {
        let name = self.name()?;
        if self.eat(":") {
            self.skip_type()?;
        }
        Ok(Param { name, optional: false })
    }

    fn lambda(&mut self, params: Vec<Param>, start: Span) -> Parsed<Expr> {
        self.expect("->")?;
        let result = self.boxed()?;
        let span = result.span;
        let body = Expr::new(ExprKind::Return(Some(result)), span)?;
        self.node(ExprKind::Function(Arc::new(Function { name: None, params, body })), start)
    }

    fn at_object_fields(&self) -> bool {
        let is_key = match self.ahead(0).0 {
            Token::Word(_) => true,
            Token::String(_) => self.dialect.json,
            _ => false,
        };
        self.peek() == "}" || (is_key && self.ahead(1).0.symbol() == ":")
    }

    fn object_field(&mut self) -> Parsed<(Name, Expr)> {
        let name = match self.ahead(0).0 {
            Token::String(_) if self.dialect.json => self.advance().0.to_string().into(),
            _ => self.name()?,
        };
        self.expect(":")?;
        Ok((name, self.expr()?))
    }

    fn array(&mut self) -> Parsed<ExprKind> {
        let mut items = self.list("]", true, Self::expr)?;
        let is_only = items.len() == 1;
        let is_loop = |item: &mut Expr| {
            is_only
                && matches!(
                    item.kind,
                    ExprKind::For(..) | ExprKind::While(..) | ExprKind::DoWhile(..)
                )
        };
        let Some(generator) = items.pop_if(is_loop) else { return Ok(ExprKind::Array(items)) };
        let span = generator.span;
        let empty = Expr::new(ExprKind::Array(Vec::new()), span)?;
        Ok(ExprKind::Block(vec![
            declare_temporary(empty)?,
            collecting(generator)?,
            temporary(span)?,
        ]))
    }

    /// Whatever follows an operand.
    fn continuation(&mut self, operand: Expr) -> Parsed<Expr> {
        let left = self.accesses(operand)?;
        let start = left.span;
        let combined = match self.ahead(0).0 {
            Token::Operator("->") => {
                let inner = if let ExprKind::Group(inner) = &left.kind { inner } else { &left };
                let ExprKind::Name(name) = &inner.kind else { return self.unexpected() };
                return self.lambda(vec![Param { name: name.clone(), optional: false }], start);
            }
            Token::Operator("++" | "--")
                if left.ends_in_brace() || matches!(left.kind, ExprKind::Group(_)) =>
            {
                return Ok(left);
            }
            Token::Operator(operator @ ("++" | "--")) => {
                self.advance();
                self.node(ExprKind::Postfix(operator, left.into()), start)?
            }
            Token::Operator(operator) => {
                self.advance();
                return binary(operator, left, self.expr()?);
            }
            Token::Word(word @ ("in" | "is")) => {
                self.advance();
                binary(if word == "in" { "in" } else { "is" }, left, self.expr()?)?
            }
            Token::Punctuation("?") => {
                self.advance();
                let yes = self.boxed()?;
                self.expect(":")?;
                let no = self.boxed()?;
                return self.node(ExprKind::Ternary(left.into(), yes, no), start);
            }
            _ => return Ok(left),
        };
        self.nested(|parser| parser.continuation(combined))
    }

    /// Fields, calls and indices.
    fn accesses(&mut self, mut expr: Expr) -> Parsed<Expr> {
        let start = expr.span;
        loop {
            let kind = if self.eat(".") {
                ExprKind::Field(expr.into(), self.name()?)
            } else if self.eat("?.") {
                self.nested(|parser| parser.safe_access(expr))?
            } else if self.eat("(") {
                ExprKind::Call(expr.into(), self.list(")", false, Self::expr)?)
            } else if self.eat("[") {
                let index = self.boxed()?;
                self.expect("]")?;
                ExprKind::Index(expr.into(), index)
            } else {
                return Ok(expr);
            };
            expr = self.node(kind, start)?;
        }
    }

    /// `a?.b` is `{ var value = a; value == null ? null : value.b; }`.
    fn safe_access(&mut self, object: Expr) -> Parsed<ExprKind> {
        let span = object.span;
        let null = || Expr::new(ExprKind::Name("null".into()), span);
        let field = ExprKind::Field(temporary(span)?.into(), self.name()?);
        let access = self.accesses(self.node(field, span)?)?;
        let is_null = binary("==", temporary(span)?, null()?)?;
        let choice = ExprKind::Ternary(is_null.into(), null()?.into(), access.into());
        Ok(ExprKind::Block(vec![declare_temporary(object)?, self.node(choice, span)?]))
    }
}

fn temporary(span: Span) -> Parsed<Expr> {
    Expr::new(ExprKind::Name(TEMPORARY.into()), span)
}

fn declare_temporary(value: Expr) -> Parsed<Expr> {
    let span = value.span;
    Expr::new(ExprKind::Var(TEMPORARY.into(), Some(value.into())), span)
}

/// Makes the innermost body of a comprehension push its value.
fn collecting(expr: Expr) -> Parsed<Expr> {
    let span = expr.span;
    let inside = |body: Box<Expr>| collecting(*body).map(Box::new);
    let kind = match expr.kind {
        ExprKind::For(head, body) => ExprKind::For(head, inside(body)?),
        ExprKind::While(test, body) => ExprKind::While(test, inside(body)?),
        ExprKind::DoWhile(test, body) => ExprKind::DoWhile(test, inside(body)?),
        ExprKind::If(test, body, None) => ExprKind::If(test, inside(body)?, None),
        ExprKind::Group(body) => ExprKind::Group(inside(body)?),
        ExprKind::Block(body) if body.len() == 1 => {
            ExprKind::Block(body.into_iter().map(collecting).collect::<Parsed<_>>()?)
        }
        _ => {
            let push = Expr::new(ExprKind::Field(temporary(span)?.into(), "push".into()), span)?;
            ExprKind::Call(push.into(), vec![expr])
        }
    };
    Expr::new(kind, span)
}
