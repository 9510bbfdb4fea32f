//! Parsing blocks and statements. `None` stands for code that makes no statement.

use super::Parser;
use super::expressions::binary_op;
use crate::source::Span;
use crate::source::ast::{Block, BlockId, ExprId, ExprKind, Stmt, StmtId, StmtKind};
use crate::source::tokens::TokenKind;

impl Parser<'_> {
    pub(super) fn script(&mut self) {
        self.add_function(Vec::new(), false, Span::default());
        let main = self.block(None);
        // What follows an `end` too many is still code.
        while !self.token.text.is_empty() {
            self.fail();
            self.take();
            self.statements(main);
        }
        self.ast.blocks[main.index()].span = Span::new(0, self.ast.source.len());
    }

    /// The statements up to the next keyword that closes a block.
    pub(super) fn block(&mut self, owner: Option<StmtId>) -> BlockId {
        let (id, start) = (BlockId(self.ast.blocks.len() as u32), self.done);
        let span = Span::default();
        self.ast.blocks.push(Block { stmts: Vec::new(), span, owner, func: self.func });
        self.descend();
        self.statements(id);
        self.depth -= 1;
        self.ast.blocks[id.index()].span = Span::new(start, self.token.span.start());
        id
    }

    fn is_block_end(&self) -> bool {
        matches!(self.token.text, "" | "end" | "else" | "elseif" | "until")
    }

    fn statements(&mut self, block: BlockId) {
        let outer = self.stmt;
        while !self.is_block_end() {
            self.skip_attributes();
            let (first, mark) = (self.token.span, self.mark());
            // The id is taken first, so that the statement's parts can name it.
            let id = StmtId(self.ast.stmts.len() as u32);
            self.ast.stmts.push(Stmt { kind: StmtKind::Other, span: first, block });
            self.stmt = id;
            if let Some(kind) = self.statement() {
                self.ast.stmts[id.index()] = Stmt { kind, span: self.since(first), block };
                self.ast.blocks[block.index()].stmts.push(id);
            } else {
                self.fail();
                self.drop_since(mark);
                if self.token.span == first {
                    self.take();
                }
            }
            self.take_if(";");
        }
        self.stmt = outer;
    }

    fn statement(&mut self) -> Option<StmtKind> {
        if self.token.kind != TokenKind::Keyword {
            return self.call_or_assignment();
        }
        let (word, keyword) = (self.token.text, self.take());
        Some(match word {
            "local" => self.local()?,
            "function" => self.function_statement(keyword)?,
            "if" => self.if_statement(),
            "for" => self.for_statement()?,
            "while" => StmtKind::While { condition: self.expr(), body: self.loop_body() },
            "do" => StmtKind::Do(self.body_to("end")),
            "repeat" => StmtKind::Repeat { body: self.body_to("until"), condition: self.expr() },
            "return" if self.is_block_end() || self.token.text == ";" => {
                StmtKind::Return(Vec::new())
            }
            "return" => StmtKind::Return(self.exprs()),
            "break" => StmtKind::Break,
            _ => return None,
        })
    }

    fn body_to(&mut self, closer: &str) -> BlockId {
        let body = self.block(Some(self.stmt));
        self.expect(closer);
        body
    }

    fn loop_body(&mut self) -> BlockId {
        self.expect("do");
        self.body_to("end")
    }

    fn call_or_assignment(&mut self) -> Option<StmtKind> {
        let (word, mark) = (self.token.text, self.mark());
        let first = self.chain();
        if matches!(self.ast[first].kind, ExprKind::Call { .. }) {
            return Some(StmtKind::Call(first));
        }
        let mut targets = vec![self.assignable(first)?];
        while self.take_if(",") {
            let next = self.chain();
            targets.push(self.assignable(next)?);
        }
        if self.take_if("=") {
            return Some(StmtKind::Assign { targets, values: self.exprs() });
        }
        let [target] = targets[..] else { return None };
        if let Some((op, _)) = self.token.text.strip_suffix('=').and_then(binary_op)
            && !op.is_equality()
            && !op.is_ordering()
        {
            self.take();
            return Some(StmtKind::Compound { target, op, value: self.expr() });
        }
        let is_word = matches!(self.ast[target].kind, ExprKind::Name);
        self.drop_since(mark);
        if is_word { self.after_word(word) } else { None }
    }

    fn assignable(&self, expr: ExprId) -> Option<ExprId> {
        use ExprKind::{Field, Index, Name};
        matches!(self.ast[expr].kind, Name | Index { .. } | Field { colon: false, .. })
            .then_some(expr)
    }

    /// Statements that start with a word that may also name a variable.
    fn after_word(&mut self, word: &str) -> Option<StmtKind> {
        match word {
            "continue" => Some(StmtKind::Continue),
            "const" => self.local(),
            "type" => self.type_declaration(),
            "export" if self.take_if("type") => self.type_declaration(),
            _ => None,
        }
    }

    fn type_declaration(&mut self) -> Option<StmtKind> {
        let (keyword, mark) = (self.token.span, self.mark());
        let is_function = self.take_if("function");
        self.name()?;
        if is_function {
            self.function(keyword);
            self.drop_since(mark);
        } else {
            self.skip_generics();
            self.expect("=");
            self.skip_type();
        }
        Some(StmtKind::Other)
    }

    fn local(&mut self) -> Option<StmtKind> {
        let keyword = self.token.span;
        if self.take_if("function") {
            let target = self.declared()?;
            return Some(StmtKind::Function { target, value: self.function(keyword) });
        }
        let names = self.declared_names()?;
        let values = if self.take_if("=") { self.exprs() } else { Vec::new() };
        Some(StmtKind::Local { names, values })
    }

    fn declared_names(&mut self) -> Option<Vec<ExprId>> {
        let mut names = vec![self.declared()?];
        while self.take_if(",") {
            names.extend(self.declared());
        }
        Some(names)
    }

    fn function_statement(&mut self, keyword: Span) -> Option<StmtKind> {
        let (name, depth) = (self.name()?, self.depth);
        let mut target = self.push(ExprKind::Name, name);
        while matches!(self.token.text, "." | ":")
            && let Some(field) = self.field(target)
        {
            target = field;
            self.descend();
        }
        self.depth = depth;
        Some(StmtKind::Function { target, value: self.function(keyword) })
    }

    fn if_statement(&mut self) -> StmtKind {
        let mut branches = Vec::new();
        while branches.is_empty() || self.take_if("elseif") {
            let condition = self.expr();
            self.expect("then");
            branches.push((condition, self.block(Some(self.stmt))));
        }
        let otherwise = self.take_if("else").then(|| self.block(Some(self.stmt)));
        self.expect("end");
        StmtKind::If { branches, otherwise }
    }

    fn for_statement(&mut self) -> Option<StmtKind> {
        let names = self.declared_names()?;
        if let [variable] = names[..]
            && self.take_if("=")
        {
            let start = self.expr();
            self.expect(",");
            let limit = self.expr();
            let step = self.take_if(",").then(|| self.expr());
            let body = self.loop_body();
            return Some(StmtKind::NumericFor { variable, start, limit, step, body });
        }
        self.expect("in");
        Some(StmtKind::GenericFor { names, values: self.exprs(), body: self.loop_body() })
    }
}
