//! Printing expressions, with parentheses only where they are needed.

use super::Printer;
use super::statements::Inner;
use crate::lower::helper_block::class_name;
use crate::lower::ir::{Expr, Function, Literal, Part, Root};
use crate::source::ast::{BinaryOp, ExprId, ExprKind, StmtKind, UnaryOp};
use crate::source::{Span, is_identifier, quote};

/// How tightly an expression holds together, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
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

use Precedence::{And, Comparison, Concat, Conditional, Or, Power, Prefix, Product, Sum, Unary};

/// An operator's text, its own precedence, and what its left and right operands need.
fn operator(op: BinaryOp) -> (&'static str, Precedence, [Precedence; 2]) {
    let comparison = |text| (text, Comparison, [Concat, Concat]);
    let product = |text| (text, Product, [Product, Unary]);
    match op {
        BinaryOp::Or => ("or", Or, [Or, Or]),
        BinaryOp::And => ("and", And, [And, And]),
        BinaryOp::Equal => comparison("=="),
        BinaryOp::NotEqual => comparison("~="),
        BinaryOp::Less => comparison("<"),
        BinaryOp::LessEqual => comparison("<="),
        BinaryOp::Greater => comparison(">"),
        BinaryOp::GreaterEqual => comparison(">="),
        BinaryOp::Concat => ("..", Concat, [Sum, Concat]),
        BinaryOp::Add => ("+", Sum, [Sum, Product]),
        BinaryOp::Subtract => ("-", Sum, [Sum, Product]),
        BinaryOp::Multiply => product("*"),
        BinaryOp::Divide => product("/"),
        BinaryOp::FloorDivide => product("//"),
        BinaryOp::Modulo => product("%"),
        BinaryOp::Power => ("^", Power, [Precedence::Literal, Unary]),
    }
}

pub(super) fn symbol(op: BinaryOp) -> &'static str {
    operator(op).0
}

impl Printer<'_> {
    fn precedence(&self, expr: &Expr) -> Precedence {
        match expr {
            Expr::Source(source) => match (&source.parts[..], &self.ast[source.expr].kind) {
                ([only], _) if only.expr == source.expr => self.precedence(&only.value),
                (_, ExprKind::Binary { op, .. }) => operator(*op).1,
                (_, ExprKind::Unary { .. }) => Unary,
                (_, ExprKind::If { .. }) => Conditional,
                (_, ExprKind::Paren(_)) if !self.ast.code(source.expr).starts_with('(') => {
                    Conditional
                }
                (
                    _,
                    ExprKind::Name
                    | ExprKind::Field { .. }
                    | ExprKind::Index { .. }
                    | ExprKind::Call { .. }
                    | ExprKind::Paren(_),
                ) => Prefix,
                _ => Precedence::Literal,
            },
            Expr::Lookup(lookup) => self.precedence(&lookup.value),
            Expr::Binary(op, ..) => operator(*op).1,
            Expr::Unary(..) | Expr::Literal(Literal::Number(..0.0)) => Unary,
            Expr::If(_) => Conditional,
            Expr::Literal(_) | Expr::Table(_) | Expr::Function(_) => Precedence::Literal,
            _ => Prefix,
        }
    }

    /// What the place of one of the author's expressions needs.
    fn needed_at(&self, expr: ExprId) -> Precedence {
        let Some(parent) = self.ast[expr].parent else {
            let is_condition = matches!(
                self.ast[self.ast[expr].stmt].kind,
                StmtKind::If { .. } | StmtKind::While { .. }
            );
            return if is_condition { Or } else { Conditional };
        };
        match self.ast[parent].kind {
            ExprKind::Binary { op, left, .. } => operator(op).2[usize::from(left != expr)],
            ExprKind::Unary { .. } => Unary,
            ExprKind::Call { callee, .. } if callee == expr => Prefix,
            ExprKind::Paren(_) if !self.ast.code(parent).starts_with('(') => Prefix,
            _ if self.ast.object_of(parent) == Some(expr) => Prefix,
            _ => Conditional,
        }
    }

    pub(super) fn expr(&mut self, expr: &Expr, needed: Precedence) {
        if self.precedence(expr) < needed {
            return self.parenthesized(expr);
        }
        match expr {
            Expr::Source(source) => match &source.parts[..] {
                [only] if only.expr == source.expr && !matches!(only.value, Expr::Function(_)) => {
                    self.marks.insert(self.ast[only.expr].span.start(), self.line);
                    self.expr(&only.value, needed)
                }
                parts => {
                    self.splice(self.ast[source.expr].span, parts.iter().map(Inner::Part).collect())
                }
            },
            Expr::Function(function) => self.parameters_and_body(function),
            Expr::Root(Root::Game) => self.token(self.target.game()),
            Expr::Root(Root::Registry(kind)) => self.expr(&self.target.registry(*kind), needed),
            Expr::Root(Root::Class(path)) => {
                let (name, _) = class_name(path, self.names);
                self.token(&name)
            }
            Expr::Helper(name) => {
                let name = self.names.shared(name);
                self.token(&name)
            }
            Expr::Global(name) => self.token(name),
            Expr::Local(name) | Expr::Hoisted(_, name) | Expr::Literal(Literal::Spelled(name)) => {
                self.token(name)
            }
            Expr::Literal(Literal::Nil) => self.token("nil"),
            Expr::Literal(Literal::Bool(value)) => self.token(&value.to_string()),
            Expr::Literal(Literal::Number(value)) => self.token(&(value + 0.0).to_string()),
            Expr::Literal(Literal::String(text)) => self.token(&quote(text, self.quote)),
            Expr::Field(owner, name) => {
                self.expr(owner, Prefix);
                self.push(&if is_identifier(name) {
                    format!(".{name}")
                } else {
                    format!("[{}]", quote(name, self.quote))
                });
            }
            Expr::Index(owner, key) => {
                self.expr(owner, Prefix);
                self.push("[");
                self.expr(key, Conditional);
                self.push("]");
            }
            Expr::Call(callee, arguments) => {
                self.expr(callee, Prefix);
                self.list(["(", ")"], arguments.iter().map(|it| (None, it)));
            }
            Expr::Method(owner, name, arguments) => {
                self.expr(owner, Prefix);
                self.list([&format!(":{name}("), ")"], arguments.iter().map(|it| (None, it)));
            }
            Expr::Table(fields) if fields.is_empty() => self.push("{}"),
            Expr::Table(fields) => {
                self.list(["{ ", " }"], fields.iter().map(|(key, value)| (key.as_ref(), value)))
            }
            Expr::Unary(op, operand) => {
                self.token(match op {
                    UnaryOp::Negate => "-",
                    UnaryOp::Not => "not ",
                    UnaryOp::Length => "#",
                });
                self.expr(operand, Unary);
            }
            Expr::Binary(op, left, right) => {
                let (text, _, needs) = operator(*op);
                self.expr(left, needs[0]);
                self.push(&if *op == BinaryOp::Power {
                    text.to_owned()
                } else {
                    format!(" {text} ")
                });
                self.expr(right, needs[1]);
            }
            Expr::If(parts) => {
                for (keyword, part) in ["if ", " then ", " else "].into_iter().zip(parts.iter()) {
                    self.token(keyword);
                    self.expr(part, Or);
                }
            }
            Expr::Lookup(lookup) => self.expr(&lookup.value, needed),
            Expr::Read(..) | Expr::Slot(_) => unreachable!("the passes leave no {expr:?}"),
        }
    }

    fn parenthesized(&mut self, expr: &Expr) {
        self.push("(");
        self.expr(expr, Conditional);
        self.push(")");
    }

    fn list<'e>(
        &mut self,
        [open, close]: [&str; 2],
        values: impl ExactSizeIterator<Item = (Option<&'e String>, &'e Expr)>,
    ) {
        self.push(open);
        let count = values.len();
        for (position, (key, value)) in values.enumerate() {
            self.push(if position > 0 { ", " } else { "" });
            key.iter().for_each(|key| self.push(&format!("{key} = ")));
            match value {
                // At the end of a list, a call would give all of its results.
                Expr::Source(source)
                    if key.is_none()
                        && position + 1 == count
                        && !self.analysis.gives_one_value(source.expr) =>
                {
                    self.parenthesized(value)
                }
                _ => self.expr(value, Conditional),
            }
        }
        self.push(close);
    }

    fn parameters_and_body(&mut self, function: &Function) {
        let (list, body) = (self.ast[function.func].param_list, self.ast[function.body.id].span);
        match &function.parameters {
            Some(names) => self.push(&format!("({})", names.join(", "))),
            None => self.copy(list),
        }
        self.copy(Span::new(list.end(), body.start()));
        self.block(&function.body);
    }

    /// The original text of `whole`, with other text for what is inside it.
    pub(super) fn splice(&mut self, whole: Span, inner: Vec<Inner>) {
        let span_of = |inner: &Inner| match inner {
            Inner::Part(Part { value: Expr::Function(it), .. }) => {
                self.ast[it.func].param_list.to(self.ast[it.body.id].span)
            }
            Inner::Part(part) => self.ast[part.expr].span,
            Inner::Block(block) => self.ast[block.id].span,
        };
        let mut inner: Vec<_> = inner.into_iter().map(|it| (span_of(&it), it)).collect();
        inner.sort_by_key(|(span, _)| *span);
        let mut done = whole.start();
        for (span, inner) in inner {
            self.copy(Span::new(done, span.start()));
            self.marks.insert(span.start(), self.line);
            match inner {
                Inner::Part(Part { value: Expr::Function(function), .. }) => {
                    self.parameters_and_body(function)
                }
                Inner::Part(part) => self.expr(&part.value, self.needed_at(part.expr)),
                Inner::Block(block) => self.block(block),
            }
            done = span.end();
        }
        self.copy(Span::new(done, whole.end()));
    }
}
