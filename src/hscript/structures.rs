//! The constructs that begin with a keyword.

use std::sync::Arc;

use super::ast::Param;
use super::lexer::{Token, unexpected};
use super::parser::Parser;
use super::{Case, Expr, ExprKind, Function, Parsed};
use crate::source::Span;

impl Parser<'_> {
    /// What follows `word`, which is a plain name unless it is a keyword.
    pub fn structure(&mut self, word: &str, at: Span) -> Parsed<ExprKind> {
        Ok(match word {
            "if" => self.conditional()?,
            "var" | "final" => self.variable()?,
            "while" => ExprKind::While(self.boxed()?, self.boxed()?),
            "do" => {
                let body = self.boxed()?;
                self.expect("while")?;
                ExprKind::DoWhile(self.boxed()?, body)
            }
            "for" => ExprKind::For(self.in_parentheses()?, self.boxed()?),
            "break" => ExprKind::Break,
            "continue" => ExprKind::Continue,
            "function" => self.function()?,
            "inline" if self.eat("function") => self.function()?,
            "else" | "inline" => return Err(unexpected(&(Token::Word(word), at))),
            "return" if self.peek() == ";" => ExprKind::Return(None),
            "return" => ExprKind::Return(Some(self.boxed()?)),
            "new" => {
                let path = self.type_path()?;
                self.expect("(")?;
                ExprKind::New(path, self.list(")", false, Self::expr)?)
            }
            "throw" => ExprKind::Throw(self.boxed()?),
            "try" => self.try_catch()?,
            "switch" => self.switch()?,
            "cast" => self.cast()?,
            _ => ExprKind::Name(word.into()),
        })
    }

    fn in_parentheses(&mut self) -> Parsed<Box<Expr>> {
        self.expect("(")?;
        let inner = self.boxed()?;
        self.expect(")")?;
        Ok(inner)
    }

    fn conditional(&mut self) -> Parsed<ExprKind> {
        let (test, then) = (self.in_parentheses()?, self.boxed()?);
        if self.ahead(1).0 == Token::Word("else") {
            self.eat(";");
        }
        let otherwise = if self.eat("else") { Some(self.boxed()?) } else { None };
        Ok(ExprKind::If(test, then, otherwise))
    }

    pub fn variable(&mut self) -> Parsed<ExprKind> {
        let name = self.name()?;
        let is_typed = self.annotation()?;
        if self.eat("=") {
            return Ok(ExprKind::Var(name, Some(self.boxed()?)));
        }
        match self.ahead(0).0 {
            Token::Operator(_) => self.unexpected(),
            _ if is_typed || matches!(self.peek(), "," | ";") => Ok(ExprKind::Var(name, None)),
            _ => self.unexpected(),
        }
    }

    fn function(&mut self) -> Parsed<ExprKind> {
        let name = if self.peek() == "(" { None } else { Some(self.name()?) };
        self.expect("(")?;
        let params = self.list(")", false, Self::param)?;
        self.annotation()?;
        Ok(ExprKind::Function(Arc::new(Function { name, params, body: self.expr()? })))
    }

    pub fn param(&mut self) -> Parsed<Param> {
        let optional = self.eat("?");
        let name = self.name()?;
        self.annotation()?;
        if self.dialect.types && self.eat("=") {
            self.expr()?;
        }
        Ok(Param { name, optional })
    }

    /// The caught value must have a type, so `catch (e)` is an error.
    fn try_catch(&mut self) -> Parsed<ExprKind> {
        let body = self.boxed()?;
        self.expect("catch")?;
        self.expect("(")?;
        let name = self.name()?;
        if !self.annotation()? {
            self.expect(":")?;
            self.expect("Dynamic")?;
        }
        self.expect(")")?;
        Ok(ExprKind::Try(body, name, self.boxed()?))
    }

    fn switch(&mut self) -> Parsed<ExprKind> {
        let subject = self.boxed()?;
        self.expect("{")?;
        let (mut cases, mut default) = (Vec::new(), None);
        while !self.eat("}") {
            if default.is_none() && self.eat("default") {
                self.expect(":")?;
                default = Some(self.case_body()?.into());
            } else {
                self.expect("case")?;
                if self.peek() == ":" {
                    return self.unexpected();
                }
                cases.push(Case {
                    values: self.list(":", false, Self::expr)?,
                    body: self.case_body()?,
                });
            }
        }
        Ok(ExprKind::Switch(subject, cases, default))
    }

    fn case_body(&mut self) -> Parsed<Expr> {
        let start = self.ahead(0).1;
        let statements = self.statements_until(&["case", "default", "}"])?;
        self.node(ExprKind::Block(statements), start)
    }

    /// hscript leaves the `)` of `cast(value, Type)` unread, which then fails the statement.
    fn cast(&mut self) -> Parsed<ExprKind> {
        let is_checked = self.eat("(");
        let value = self.boxed()?;
        if is_checked {
            self.expect(",")?;
            self.skip_type()?;
        }
        Ok(ExprKind::Group(value))
    }
}
