//! Converting expressions. full_moon's flat suffix lists become nested nodes.

use full_moon::ast::punctuated::Punctuated;
use full_moon::ast::{self as moon, Expression};
use full_moon::tokenizer::TokenReference;

use super::{Builder, binary_op, brackets, node_span, span, until};
use crate::source::ast::{ExprId, ExprKind, TableField, TableKey, UnaryOp};
use crate::source::literal::{delimited_value, number_value, string_value};

impl Builder<'_> {
    pub(super) fn list(&mut self, list: &Punctuated<Expression>) -> Vec<ExprId> {
        list.iter().map(|expression| self.expr(expression)).collect()
    }

    pub(super) fn expr(&mut self, expression: &Expression) -> ExprId {
        match expression {
            Expression::Var(var) => self.var(var),
            Expression::FunctionCall(call) => self.chain(call.prefix(), call.suffixes()),
            Expression::String(token) => self.string(token),
            Expression::Number(token) => {
                let kind =
                    number_value(self.text(token)).map_or(ExprKind::Unknown, ExprKind::Number);
                self.push(kind, span(token))
            }
            Expression::Symbol(token) => self.symbol(token),
            Expression::BinaryOperator { lhs, binop, rhs } => {
                let (left, right) = (self.expr(lhs), self.expr(rhs));
                let kind = binary_op(self.text(binop.token()))
                    .map_or(ExprKind::Unknown, |op| ExprKind::Binary { op, left, right });
                self.push(kind, self.until_last(self.ast[left].span))
            }
            Expression::UnaryOperator { unop, expression } => {
                let op = match unop {
                    moon::UnOp::Not(_) => UnaryOp::Not,
                    moon::UnOp::Hash(_) => UnaryOp::Length,
                    _ => UnaryOp::Negate,
                };
                let operand = self.expr(expression);
                self.push(ExprKind::Unary { op, operand }, self.until_last(span(unop.token())))
            }
            Expression::Parentheses { contained, expression } => {
                let inner = self.expr(expression);
                self.push(ExprKind::Paren(inner), self.until_last(brackets(contained)))
            }
            Expression::TypeAssertion { expression, type_assertion } => {
                let inner = self.expr(expression);
                self.push(
                    ExprKind::Paren(inner),
                    until(self.ast[inner].span, node_span(&**type_assertion)),
                )
            }
            Expression::Function(function) => {
                self.function(function.function_token(), function.body())
            }
            Expression::TableConstructor(table) => self.table(table),
            Expression::IfExpression(choice) => self.if_expression(choice),
            Expression::InterpolatedString(string) => self.interpolated(string),
            other => self.push(ExprKind::Unknown, node_span(other)),
        }
    }

    pub(super) fn var(&mut self, var: &moon::Var) -> ExprId {
        match var {
            moon::Var::Name(name) => self.push(ExprKind::Name, span(name)),
            moon::Var::Expression(chain) => self.chain(chain.prefix(), chain.suffixes()),
            other => self.push(ExprKind::Unknown, node_span(other)),
        }
    }

    pub(super) fn chain<'m>(
        &mut self,
        prefix: &moon::Prefix,
        suffixes: impl Iterator<Item = &'m moon::Suffix>,
    ) -> ExprId {
        let first = match prefix {
            moon::Prefix::Name(name) => self.push(ExprKind::Name, span(name)),
            moon::Prefix::Expression(expression) => self.expr(expression),
            other => self.push(ExprKind::Unknown, node_span(other)),
        };
        suffixes.fold(first, |object, suffix| match suffix {
            moon::Suffix::Index(moon::Index::Dot { name, .. }) => self.field(object, name, false),
            moon::Suffix::Index(moon::Index::Brackets { brackets: pair, expression }) => {
                let key = self.expr(expression);
                let whole = self.until_last(until(self.ast[object].span, brackets(pair)));
                self.push(ExprKind::Index { object, key }, whole)
            }
            moon::Suffix::Call(moon::Call::AnonymousCall(args)) => self.call(object, args),
            moon::Suffix::Call(moon::Call::MethodCall(call)) => {
                let method = self.field(object, call.name(), true);
                self.call(method, call.args())
            }
            _ => object,
        })
    }

    pub(super) fn field(&mut self, object: ExprId, name: &TokenReference, colon: bool) -> ExprId {
        let name = span(name);
        self.push(ExprKind::Field { object, name, colon }, until(self.ast[object].span, name))
    }

    fn call(&mut self, callee: ExprId, arguments: &moon::FunctionArgs) -> ExprId {
        let (args, list) = match arguments {
            moon::FunctionArgs::Parentheses { parentheses, arguments } => {
                (self.list(arguments), self.until_last(brackets(parentheses)))
            }
            moon::FunctionArgs::String(token) => (vec![self.string(token)], span(token)),
            moon::FunctionArgs::TableConstructor(table) => {
                (vec![self.table(table)], brackets(table.braces()))
            }
            other => (Vec::new(), node_span(other)),
        };
        self.push(ExprKind::Call { callee, args }, until(self.ast[callee].span, list))
    }

    fn string(&mut self, token: &TokenReference) -> ExprId {
        self.push(ExprKind::String(string_value(self.text(token))), span(token))
    }

    fn symbol(&mut self, token: &TokenReference) -> ExprId {
        let kind = match self.text(token) {
            "nil" => ExprKind::Nil,
            "true" => ExprKind::Bool(true),
            "false" => ExprKind::Bool(false),
            "..." => ExprKind::Vararg,
            _ => ExprKind::Unknown,
        };
        self.push(kind, span(token))
    }

    fn table(&mut self, table: &moon::TableConstructor) -> ExprId {
        let fields = table.fields().iter().filter_map(|field| {
            let (key, value) = match field {
                moon::Field::NoKey(value) => (TableKey::Positional, value),
                moon::Field::NameKey { key, value, .. } => (TableKey::Name(span(key)), &**value),
                moon::Field::ExpressionKey { key, value, .. } => {
                    (TableKey::Computed(self.expr(key)), &**value)
                }
                _ => return None,
            };
            Some(TableField { key, value: self.expr(value) })
        });
        let kind = ExprKind::Table(fields.collect());
        self.push(kind, self.until_last(brackets(table.braces())))
    }

    fn if_expression(&mut self, choice: &moon::luau::IfExpression) -> ExprId {
        let mut branches = vec![(self.expr(choice.condition()), self.expr(choice.if_expression()))];
        for branch in choice.else_if_expressions().into_iter().flatten() {
            branches.push((self.expr(branch.condition()), self.expr(branch.expression())));
        }
        let otherwise = self.expr(choice.else_expression());
        self.push(ExprKind::If { branches, otherwise }, self.until_last(span(choice.if_token())))
    }

    fn interpolated(&mut self, string: &moon::luau::InterpolatedString) -> ExprId {
        let pieces =
            || string.segments().map(|segment| &segment.literal).chain([string.last_string()]);
        let texts = pieces().map(|piece| delimited_value(self.text(piece))).collect();
        let whole = pieces().map(span).reduce(until).unwrap_or_default();
        let holes = string.expressions().map(|hole| self.expr(hole)).collect();
        self.push(ExprKind::Interpolated { texts, holes }, whole)
    }
}
