//! Converting blocks and statements.

use full_moon::ast as moon;
use full_moon::ast::punctuated::Punctuated;
use full_moon::tokenizer::TokenReference;

use super::{Builder, between, binary_op, node_span, span, until};
use crate::source::Span;
use crate::source::ast::{BinaryOp, Block, BlockId, ExprId, ExprKind, Stmt, StmtId, StmtKind};

type Converted = (StmtKind, Span);

impl Builder<'_> {
    pub(super) fn block(
        &mut self,
        block: &moon::Block,
        span: Span,
        owner: Option<StmtId>,
    ) -> BlockId {
        let id = BlockId(self.ast.blocks.len() as u32);
        self.ast.blocks.push(Block { stmts: Vec::new(), span, owner, func: self.func });
        for stmt in block.stmts() {
            self.add_stmt(id, |builder| builder.stmt(stmt));
        }
        if let Some(last) = block.last_stmt() {
            self.add_stmt(id, |builder| builder.last_stmt(last));
        }
        id
    }

    /// Takes the id first, so that the statement's parts can name it.
    fn add_stmt(&mut self, block: BlockId, convert: impl FnOnce(&mut Self) -> Converted) {
        let id = StmtId(self.ast.stmts.len() as u32);
        self.ast.stmts.push(Stmt { kind: StmtKind::Other, span: Span::default(), block });
        self.ast.blocks[block.index()].stmts.push(id);
        let outer = std::mem::replace(&mut self.stmt, id);
        let (kind, span) = convert(self);
        self.ast.stmts[id.index()] = Stmt { kind, span: self.until_last(span), block };
        self.stmt = outer;
    }

    fn body(
        &mut self,
        open: &TokenReference,
        block: &moon::Block,
        close: &TokenReference,
    ) -> BlockId {
        self.block(block, between(open, close), Some(self.stmt))
    }

    fn stmt(&mut self, stmt: &moon::Stmt) -> Converted {
        match stmt {
            moon::Stmt::FunctionCall(call) => {
                let call = self.chain(call.prefix(), call.suffixes());
                (StmtKind::Call(call), self.ast[call].span)
            }
            moon::Stmt::Assignment(assignment) => {
                let targets: Vec<_> =
                    assignment.variables().iter().map(|var| self.var(var)).collect();
                let start =
                    targets.first().map_or_else(Span::default, |&first| self.ast[first].span);
                (StmtKind::Assign { targets, values: self.list(assignment.expressions()) }, start)
            }
            moon::Stmt::CompoundAssignment(assignment) => {
                let symbol =
                    self.text(assignment.compound_operator().token()).trim_end_matches('=');
                let op = binary_op(symbol).unwrap_or(BinaryOp::Add);
                let (target, value) = (self.var(assignment.lhs()), self.expr(assignment.rhs()));
                (StmtKind::Compound { target, op, value }, self.ast[target].span)
            }
            moon::Stmt::LocalAssignment(local) => {
                let last_type = local.type_specifiers().flatten().last();
                let head =
                    until(span(local.local_token()), last_type.map(node_span).unwrap_or_default());
                (self.local(local.names(), local.expressions()), head)
            }
            moon::Stmt::ConstAssignment(local) => {
                (self.local(local.names(), local.expressions()), span(local.const_token()))
            }
            moon::Stmt::LocalFunction(local) => (
                self.local_function(local.name(), local.function_token(), local.body()),
                span(local.local_token()),
            ),
            moon::Stmt::ConstFunction(local) => (
                self.local_function(local.name(), local.function_token(), local.body()),
                span(local.const_token()),
            ),
            moon::Stmt::FunctionDeclaration(function) => self.function_declaration(function),
            moon::Stmt::If(choice) => self.if_stmt(choice),
            moon::Stmt::Do(scope) => {
                let body = self.body(scope.do_token(), scope.block(), scope.end_token());
                (StmtKind::Do(body), until(span(scope.do_token()), span(scope.end_token())))
            }
            other => self.loop_stmt(other),
        }
    }

    fn loop_stmt(&mut self, stmt: &moon::Stmt) -> Converted {
        match stmt {
            moon::Stmt::While(repeat) => {
                let condition = self.expr(repeat.condition());
                let body = self.body(repeat.do_token(), repeat.block(), repeat.end_token());
                (
                    StmtKind::While { condition, body },
                    until(span(repeat.while_token()), span(repeat.end_token())),
                )
            }
            moon::Stmt::Repeat(repeat) => {
                let body = self.body(repeat.repeat_token(), repeat.block(), repeat.until_token());
                (
                    StmtKind::Repeat { body, condition: self.expr(repeat.until()) },
                    span(repeat.repeat_token()),
                )
            }
            moon::Stmt::NumericFor(repeat) => {
                let kind = StmtKind::NumericFor {
                    variable: self.declare(repeat.index_variable()),
                    start: self.expr(repeat.start()),
                    limit: self.expr(repeat.end()),
                    step: repeat.step().map(|step| self.expr(step)),
                    body: self.body(repeat.do_token(), repeat.block(), repeat.end_token()),
                };
                (kind, until(span(repeat.for_token()), span(repeat.end_token())))
            }
            moon::Stmt::GenericFor(repeat) => {
                let kind = StmtKind::GenericFor {
                    names: repeat.names().iter().map(|name| self.declare(name)).collect(),
                    values: self.list(repeat.expressions()),
                    body: self.body(repeat.do_token(), repeat.block(), repeat.end_token()),
                };
                (kind, until(span(repeat.for_token()), span(repeat.end_token())))
            }
            other => (StmtKind::Other, node_span(other)),
        }
    }

    fn last_stmt(&mut self, last: &moon::LastStmt) -> Converted {
        match last {
            moon::LastStmt::Return(exit) => {
                (StmtKind::Return(self.list(exit.returns())), span(exit.token()))
            }
            moon::LastStmt::Break(token) => (StmtKind::Break, span(token)),
            moon::LastStmt::Continue(token) => (StmtKind::Continue, span(token)),
            other => (StmtKind::Other, node_span(other)),
        }
    }

    fn declare(&mut self, name: &TokenReference) -> ExprId {
        self.push(ExprKind::Declared, span(name))
    }

    fn local(
        &mut self,
        names: &Punctuated<TokenReference>,
        values: &Punctuated<moon::Expression>,
    ) -> StmtKind {
        let names = names.iter().map(|name| self.declare(name)).collect();
        StmtKind::Local { names, values: self.list(values) }
    }

    fn local_function(
        &mut self,
        name: &TokenReference,
        keyword: &TokenReference,
        body: &moon::FunctionBody,
    ) -> StmtKind {
        StmtKind::Function { target: self.declare(name), value: self.function(keyword, body) }
    }

    fn function_declaration(&mut self, function: &moon::FunctionDeclaration) -> Converted {
        let keyword = function.function_token();
        let mut names = function.name().names().iter();
        let Some(first) = names.next() else { return (StmtKind::Other, span(keyword)) };
        let first = self.push(ExprKind::Name, span(first));
        let mut target = names.fold(first, |object, name| self.field(object, name, false));
        if let Some(method) = function.name().method_name() {
            target = self.field(target, method, true);
        }
        (
            StmtKind::Function { target, value: self.function(keyword, function.body()) },
            span(keyword),
        )
    }

    fn if_stmt(&mut self, choice: &moon::If) -> Converted {
        let later = || choice.else_if().into_iter().flatten();
        let heads = [(choice.condition(), choice.then_token(), choice.block())]
            .into_iter()
            .chain(later().map(|branch| (branch.condition(), branch.then_token(), branch.block())));
        let closers = later()
            .map(moon::ElseIf::else_if_token)
            .chain([choice.else_token().unwrap_or(choice.end_token())]);
        let branches = heads
            .zip(closers)
            .map(|((condition, then, block), close)| {
                (self.expr(condition), self.body(then, block, close))
            })
            .collect();
        let otherwise = choice.else_token().zip(choice.else_block());
        let otherwise = otherwise.map(|(open, block)| self.body(open, block, choice.end_token()));
        (
            StmtKind::If { branches, otherwise },
            until(span(choice.if_token()), span(choice.end_token())),
        )
    }
}
