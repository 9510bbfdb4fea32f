//! From full_moon's tree to ours.

mod expressions;
mod statements;

use full_moon::ast as moon;
use full_moon::ast::span::ContainedSpan;
use full_moon::node::Node;
use full_moon::tokenizer::TokenReference;

use super::Span;
use super::ast::{Ast, BinaryOp, BlockId, Expr, ExprId, ExprKind, Func, FuncId, StmtId};
use super::tokens::comments;

/// A typical script has one expression for this many bytes. Used to reserve memory.
const BYTES_IN_EXPRESSION: usize = 8;

/// With no tree, the result is an empty script that still holds the text.
pub(super) fn convert(text: &str, tree: Option<&moon::Ast>) -> Ast {
    let exprs = Vec::with_capacity(text.len() / BYTES_IN_EXPRESSION);
    let ast = Ast { source: text.to_owned(), comments: comments(text), exprs, ..Ast::default() };
    let mut builder = Builder { text, ast, stmt: StmtId(0), func: FuncId::MAIN };
    builder.open_function(Span::default());
    let empty = moon::Block::new();
    builder.block(tree.map_or(&empty, moon::Ast::nodes), Span::new(0, text.len()), None);
    builder.ast
}

fn span(token: &TokenReference) -> Span {
    Span::new(token.token().start_position().bytes(), token.token().end_position().bytes())
}

/// The span up to the end of `last`. A token that the parser made up has no position.
fn until(first: Span, last: Span) -> Span {
    Span::new(first.start(), first.end().max(last.end()))
}

fn brackets(pair: &ContainedSpan) -> Span {
    until(span(pair.tokens().0), span(pair.tokens().1))
}

fn between(open: &TokenReference, close: &TokenReference) -> Span {
    Span::new(span(open).end(), span(close).start())
}

/// full_moon's `range()` is slow on large nodes, so this is only for types and other rare nodes.
fn node_span(node: &impl Node) -> Span {
    node.range().map_or_else(Span::default, |(start, end)| Span::new(start.bytes(), end.bytes()))
}

fn binary_op(symbol: &str) -> Option<BinaryOp> {
    Some(match symbol {
        "or" => BinaryOp::Or,
        "and" => BinaryOp::And,
        "==" => BinaryOp::Equal,
        "~=" => BinaryOp::NotEqual,
        "<" => BinaryOp::Less,
        "<=" => BinaryOp::LessEqual,
        ">" => BinaryOp::Greater,
        ">=" => BinaryOp::GreaterEqual,
        ".." => BinaryOp::Concat,
        "+" => BinaryOp::Add,
        "-" => BinaryOp::Subtract,
        "*" => BinaryOp::Multiply,
        "/" => BinaryOp::Divide,
        "//" => BinaryOp::FloorDivide,
        "%" => BinaryOp::Modulo,
        "^" => BinaryOp::Power,
        _ => return None,
    })
}

struct Builder<'a> {
    text: &'a str,
    ast: Ast,
    stmt: StmtId,
    func: FuncId,
}

impl<'a> Builder<'a> {
    fn text(&self, token: &TokenReference) -> &'a str {
        self.text.get(span(token).range()).unwrap_or_default()
    }

    fn push(&mut self, kind: ExprKind, span: Span) -> ExprId {
        let id = ExprId(self.ast.exprs.len() as u32);
        kind.each_child(|child| self.ast.exprs[child.index()].parent = Some(id));
        self.ast.exprs.push(Expr { kind, span, parent: None, stmt: self.stmt });
        id
    }

    /// The span from `start` to the end of the newest expression.
    fn until_last(&self, start: Span) -> Span {
        self.ast.exprs.last().map_or(start, |last| until(start, last.span))
    }

    /// Adds a function whose body is the next block.
    fn open_function(&mut self, param_list: Span) -> FuncId {
        let body = BlockId(self.ast.blocks.len() as u32);
        self.ast.funcs.push(Func {
            params: Vec::new(),
            is_vararg: false,
            param_list,
            body,
            expr: None,
        });
        FuncId(self.ast.funcs.len() as u32 - 1)
    }

    fn function(&mut self, keyword: &TokenReference, body: &moon::FunctionBody) -> ExprId {
        let func = self.open_function(brackets(body.parameters_parentheses()));
        for parameter in body.parameters() {
            if let moon::Parameter::Name(name) = parameter {
                let param = self.push(ExprKind::Declared, span(name));
                self.ast.funcs[func.index()].params.push(param);
            } else {
                self.ast.funcs[func.index()].is_vararg = true;
            }
        }
        let head = body.return_type().map_or(self.ast[func].param_list, node_span);
        let outer = std::mem::replace(&mut self.func, func);
        self.block(body.block(), Span::new(head.end(), span(body.end_token()).start()), None);
        self.func = outer;
        let whole = self.until_last(until(span(keyword), span(body.end_token())));
        let expr = self.push(ExprKind::Function(func), whole);
        self.ast.funcs[func.index()].expr = Some(expr);
        expr
    }
}

#[cfg(test)]
mod tests {
    use crate::source::ast::{ExprKind, FuncId};
    use crate::source::parse;

    #[test]
    fn spans_cover_exactly_their_code() {
        let statements = [
            "local a: number",
            "a.b[1]:c('é') { d = -(2) }",
            "x ..= `你{1}b{2}` .. `c`",
            "function t.u:v(w, ...) end",
            "if a then elseif b then else end",
            "for i = 1, 2 do end",
            "repeat until f 'x'",
            "return if a then b else c :: any",
        ];
        let ast = parse(&statements.join(" ; -- note\r\n")).unwrap();
        let top = &ast[ast[FuncId::MAIN].body].stmts;
        assert_eq!(
            top.iter().map(|&stmt| ast.text(ast[stmt].span)).collect::<Vec<_>>(),
            statements
        );
        assert!(ast.comments.iter().all(|&comment| ast.text(comment) == "-- note"));
        assert_eq!(ast.comments.len(), statements.len() - 1);
        let texts = ast.exprs().find_map(|expr| match &ast[expr].kind {
            ExprKind::Interpolated { texts, .. } => Some(texts.join("|")),
            _ => None,
        });
        assert_eq!(texts.unwrap(), "你|b|");
    }

    #[test]
    fn descendants_include_nested_functions() {
        let ast = parse("z = 0 f(a, function(p) return b end)").unwrap();
        let names = ast.descendants(ast.exprs().next_back().unwrap()).map(|expr| ast.code(expr));
        assert_eq!(names.filter(|code| code.len() == 1).collect::<String>(), "fapb");
    }
}
