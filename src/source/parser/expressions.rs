//! Parsing expressions.

use super::Parser;
use crate::source::Span;
use crate::source::ast::{
    BinaryOp, BlockId, ExprId, ExprKind, Func, FuncId, TableField, TableKey, UnaryOp,
};
use crate::source::literal::{delimited_value, number_value, string_value};
use crate::source::tokens::{TokenKind, interpolated_piece};

const UNARY_PRECEDENCE: u8 = 7;

/// The operator, and how tightly it binds.
pub(super) fn binary_op(symbol: &str) -> Option<(BinaryOp, u8)> {
    Some(match symbol {
        "or" => (BinaryOp::Or, 1),
        "and" => (BinaryOp::And, 2),
        "==" => (BinaryOp::Equal, 3),
        "~=" => (BinaryOp::NotEqual, 3),
        "<" => (BinaryOp::Less, 3),
        "<=" => (BinaryOp::LessEqual, 3),
        ">" => (BinaryOp::Greater, 3),
        ">=" => (BinaryOp::GreaterEqual, 3),
        ".." => (BinaryOp::Concat, 4),
        "+" => (BinaryOp::Add, 5),
        "-" => (BinaryOp::Subtract, 5),
        "*" => (BinaryOp::Multiply, 6),
        "/" => (BinaryOp::Divide, 6),
        "//" => (BinaryOp::FloorDivide, 6),
        "%" => (BinaryOp::Modulo, 6),
        "^" => (BinaryOp::Power, 8),
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn expr(&mut self) -> ExprId {
        self.expr_above(0)
    }

    pub(super) fn exprs(&mut self) -> Vec<ExprId> {
        let mut list = Vec::new();
        loop {
            list.push(self.expr());
            if !self.take_if(",") {
                return list;
            }
        }
    }

    /// An expression that ends before the first operator of this precedence or a lower one.
    fn expr_above(&mut self, lowest: u8) -> ExprId {
        let depth = self.depth;
        self.descend();
        let mut left = match self.token.text {
            "not" => self.unary(UnaryOp::Not),
            "-" => self.unary(UnaryOp::Negate),
            "#" => self.unary(UnaryOp::Length),
            _ => self.operand(),
        };
        while let Some((op, precedence)) = binary_op(self.token.text).filter(|it| it.1 > lowest) {
            self.take();
            let joins_rightwards = matches!(op, BinaryOp::Concat | BinaryOp::Power);
            let right = self.expr_above(precedence - u8::from(joins_rightwards));
            left = self.push(ExprKind::Binary { op, left, right }, self.ast[left].span);
            self.descend();
        }
        self.depth = depth;
        left
    }

    fn unary(&mut self, op: UnaryOp) -> ExprId {
        let first = self.take();
        let operand = self.expr_above(UNARY_PRECEDENCE);
        self.push(ExprKind::Unary { op, operand }, first)
    }

    fn operand(&mut self) -> ExprId {
        self.skip_attributes();
        let value = match (self.token.kind, self.token.text) {
            (TokenKind::Name, _) | (_, "(") => self.chain(),
            (TokenKind::String | TokenKind::Unclosed, _) => self.string(),
            (TokenKind::Number, text) => {
                self.single(number_value(text).map_or(ExprKind::Unknown, ExprKind::Number))
            }
            (_, "nil") => self.single(ExprKind::Nil),
            (_, "true") => self.single(ExprKind::Bool(true)),
            (_, "false") => self.single(ExprKind::Bool(false)),
            (_, "...") => self.single(ExprKind::Vararg),
            (_, "{") => self.table(),
            (_, "if") => self.if_expression(),
            (_, "function") => {
                let keyword = self.take();
                self.function(keyword)
            }
            _ => self.missing(),
        };
        if !self.take_if("::") {
            return value;
        }
        self.skip_type();
        self.push(ExprKind::Paren(value), self.ast[value].span)
    }

    /// An expression of one token.
    fn single(&mut self, kind: ExprKind) -> ExprId {
        let span = self.take();
        self.push(kind, span)
    }

    fn missing(&mut self) -> ExprId {
        self.fail();
        self.push(ExprKind::Unknown, Span::empty(self.done))
    }

    /// A name or a value in parentheses, with its fields, indices and calls.
    pub(super) fn chain(&mut self) -> ExprId {
        let (first, depth) = (self.token.span, self.depth);
        let mut value = if self.token.kind == TokenKind::Name {
            self.single(ExprKind::Name)
        } else if self.take_if("(") {
            let inner = self.expr();
            self.expect(")");
            self.push(ExprKind::Paren(inner), first)
        } else {
            return self.missing();
        };
        while let Some(longer) = self.suffix(value) {
            value = longer;
            self.descend();
        }
        self.depth = depth;
        value
    }

    fn suffix(&mut self, object: ExprId) -> Option<ExprId> {
        self.skip_type_arguments();
        match self.token.text {
            "." => self.field(object),
            ":" => {
                let method = self.field(object)?;
                self.skip_type_arguments();
                Some(self.call(method).unwrap_or(method))
            }
            "[" => {
                let key = self.bracketed();
                Some(self.push(ExprKind::Index { object, key }, self.ast[object].span))
            }
            _ => self.call(object),
        }
    }

    /// The `<<T>>` of `f<<T>>(x)`.
    fn skip_type_arguments(&mut self) {
        if self.token.text == "<" && self.peek() == "<" {
            self.skip_generics();
        }
    }

    /// `.name` or `:name`.
    pub(super) fn field(&mut self, object: ExprId) -> Option<ExprId> {
        let colon = self.token.text == ":";
        self.take();
        let name = self.name()?;
        Some(self.push(ExprKind::Field { object, name, colon }, self.ast[object].span))
    }

    fn bracketed(&mut self) -> ExprId {
        self.take();
        let key = self.expr();
        self.expect("]");
        key
    }

    fn call(&mut self, callee: ExprId) -> Option<ExprId> {
        let args = match self.token.text {
            "(" => {
                self.take();
                let args = if self.token.text == ")" { Vec::new() } else { self.exprs() };
                self.expect(")");
                args
            }
            "{" => vec![self.table()],
            _ if self.token.kind == TokenKind::String => vec![self.string()],
            _ => return None,
        };
        Some(self.push(ExprKind::Call { callee, args }, self.ast[callee].span))
    }

    fn string(&mut self) -> ExprId {
        if self.token.text.starts_with('`') {
            return self.interpolated();
        }
        if self.token.kind == TokenKind::Unclosed {
            self.fail();
            return self.single(ExprKind::Unknown);
        }
        self.single(ExprKind::String(string_value(self.ast.text(self.token.span))))
    }

    /// The lexer takes a backtick string for one token, so it is read again piece by piece.
    fn interpolated(&mut self) -> ExprId {
        let (first, mut texts, mut holes) = (self.token.span, Vec::new(), Vec::new());
        loop {
            let start = self.token.span.start();
            let (kind, length) = interpolated_piece(&self.input[start..]);
            let piece = self.ast.text(Span::new(start, start + length));
            let opens_hole = kind == TokenKind::String && piece.ends_with('{');
            texts.push(delimited_value(piece));
            self.resume_at(start + length);
            if !opens_hole {
                break;
            }
            holes.push(self.expr());
            if self.token.text != "}" {
                self.fail();
                texts.push(String::new());
                break;
            }
        }
        self.push(ExprKind::Interpolated { texts, holes }, first)
    }

    fn table(&mut self) -> ExprId {
        let (first, mut fields) = (self.take(), Vec::new());
        while self.token.text != "}" {
            let key = match self.token.kind {
                TokenKind::Name if self.peek() == "=" => TableKey::Name(self.take()),
                _ if self.token.text == "[" => TableKey::Computed(self.bracketed()),
                _ => TableKey::Positional,
            };
            if !matches!(key, TableKey::Positional) {
                self.expect("=");
            }
            fields.push(TableField { key, value: self.expr() });
            if !self.take_if(",") && !self.take_if(";") {
                break;
            }
        }
        self.expect("}");
        self.push(ExprKind::Table(fields), first)
    }

    fn if_expression(&mut self) -> ExprId {
        let (first, mut branches) = (self.token.span, Vec::new());
        while branches.is_empty() || self.token.text == "elseif" {
            self.take();
            let condition = self.expr();
            self.expect("then");
            branches.push((condition, self.expr()));
        }
        let otherwise = if self.take_if("else") { self.expr() } else { self.missing() };
        self.push(ExprKind::If { branches, otherwise }, first)
    }

    /// Adds a function whose body is the next block.
    pub(super) fn add_function(&mut self, params: Vec<ExprId>, is_vararg: bool, list: Span) {
        let body = BlockId(self.ast.blocks.len() as u32);
        self.func = FuncId(self.ast.funcs.len() as u32);
        self.ast.funcs.push(Func { params, is_vararg, param_list: list, body, expr: None });
    }

    /// What follows `function` and its name, if it has one.
    pub(super) fn function(&mut self, keyword: Span) -> ExprId {
        self.skip_generics();
        let (open, mut params) = (self.token.span, Vec::new());
        self.expect("(");
        while self.token.kind == TokenKind::Name {
            params.extend(self.declared());
            if !self.take_if(",") {
                break;
            }
        }
        let is_vararg = self.take_if("...");
        self.skip_annotation();
        self.expect(")");
        let outer = self.func;
        self.add_function(params, is_vararg, self.since(open));
        self.skip_annotation();
        self.block(None);
        self.expect("end");
        let func = std::mem::replace(&mut self.func, outer);
        let expr = self.push(ExprKind::Function(func), keyword);
        self.ast.funcs[func.index()].expr = Some(expr);
        expr
    }

    /// A new variable's name, with its type.
    pub(super) fn declared(&mut self) -> Option<ExprId> {
        let name = self.name()?;
        let declared = self.push(ExprKind::Declared, name);
        self.skip_annotation();
        Some(declared)
    }
}
