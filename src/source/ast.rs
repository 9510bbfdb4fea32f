//! A compact syntax tree. Nodes live in flat lists and name each other by id, so a pass is a
//! loop over [`Ast::exprs`] or [`Ast::stmts`], and a fact about a node is an entry in a table.

use std::ops::Index;

use super::Span;

macro_rules! node_ids {
    ($($id:ident => $list:ident: $node:ty),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(pub(super) u32);

        impl $id {
            /// The place in a table that has one entry for each node.
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Index<$id> for Ast {
            type Output = $node;

            fn index(&self, id: $id) -> &$node {
                &self.$list[id.index()]
            }
        }

        impl Ast {
            pub fn $list(&self) -> impl DoubleEndedIterator<Item = $id> + ExactSizeIterator + use<> {
                (0..self.$list.len() as u32).map($id)
            }
        }
    )*};
}

node_ids!(ExprId => exprs: Expr, StmtId => stmts: Stmt, BlockId => blocks: Block, FuncId => funcs: Func);

impl FuncId {
    /// The script's top level.
    pub const MAIN: Self = Self(0);
}

/// Statements, blocks and functions are in source order. An expression comes after its parts.
#[derive(Debug, Default)]
pub struct Ast {
    /// The text that every span points into.
    pub source: String,
    /// In source order, with their dashes.
    pub comments: Vec<Span>,
    pub(super) exprs: Vec<Expr>,
    pub(super) stmts: Vec<Stmt>,
    pub(super) blocks: Vec<Block>,
    pub(super) funcs: Vec<Func>,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    /// `None` directly under a statement, and for a parameter.
    pub parent: Option<ExprId>,
    /// The innermost statement around it.
    pub stmt: StmtId,
}

#[derive(Debug)]
pub enum ExprKind {
    Nil,
    Bool(bool),
    Number(f64),
    /// The value, with escapes resolved.
    String(String),
    /// A backtick string: one more text than holes.
    Interpolated {
        texts: Vec<String>,
        holes: Vec<ExprId>,
    },
    Vararg,
    /// A variable that is read or assigned. The name is the span's text.
    Name,
    /// The name in a `local`, a parameter list or a `for`.
    Declared,
    /// `object.name`, and `object:name` as a callee or as a function statement's name.
    Field {
        object: ExprId,
        name: Span,
        colon: bool,
    },
    Index {
        object: ExprId,
        key: ExprId,
    },

    Call {
        callee: ExprId,
        args: Vec<ExprId>,
    },
    Function(FuncId),
    Table(Vec<TableField>),
    Unary {
        op: UnaryOp,
        operand: ExprId,
    },
    Binary {
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
    },
    /// `(inner)`, or `inner :: Type`.
    Paren(ExprId),
    /// Conditions with their values, then the `else` value.
    If {
        branches: Vec<(ExprId, ExprId)>,
        otherwise: ExprId,
    },
    /// Something unreadable in a broken script.
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub struct TableField {
    pub key: TableKey,
    pub value: ExprId,
}

#[derive(Clone, Copy, Debug)]
pub enum TableKey {
    Positional,
    Name(Span),
    Computed(ExprId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Not,
    Length,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Concat,
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
}

impl BinaryOp {
    pub fn is_arithmetic(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Subtract | Multiply | Divide | FloorDivide | Modulo | Power)
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }

    pub fn is_ordering(self) -> bool {
        matches!(self, Self::Less | Self::LessEqual | Self::Greater | Self::GreaterEqual)
    }
}

#[derive(Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    /// Without a trailing semicolon.
    pub span: Span,
    pub block: BlockId,
}

#[derive(Debug)]
pub enum StmtKind {
    Local {
        names: Vec<ExprId>,
        values: Vec<ExprId>,
    },
    Assign {
        targets: Vec<ExprId>,
        values: Vec<ExprId>,
    },
    /// `target += value` and the like.
    Compound {
        target: ExprId,
        op: BinaryOp,
        value: ExprId,
    },
    Call(ExprId),
    /// `function target() end`. The target of a `local function` is `Declared`.
    Function {
        target: ExprId,
        value: ExprId,
    },
    Do(BlockId),
    While {
        condition: ExprId,
        body: BlockId,
    },
    Repeat {
        body: BlockId,
        condition: ExprId,
    },
    /// The `if` and each `elseif` with its body, then the `else`.
    If {
        branches: Vec<(ExprId, BlockId)>,
        otherwise: Option<BlockId>,
    },
    NumericFor {
        variable: ExprId,
        start: ExprId,
        limit: ExprId,
        step: Option<ExprId>,
        body: BlockId,
    },
    GenericFor {
        names: Vec<ExprId>,
        values: Vec<ExprId>,
        body: BlockId,
    },
    Return(Vec<ExprId>),
    Break,
    Continue,
    /// A type declaration.
    Other,
}

#[derive(Debug)]
pub struct Block {
    pub stmts: Vec<StmtId>,
    /// Everything between the keywords that open and close it.
    pub span: Span,
    /// The `if`, loop or `do` that it belongs to; `None` for a function's body.
    pub owner: Option<StmtId>,
    pub func: FuncId,
}

#[derive(Debug)]
pub struct Func {
    /// `Declared` names. The `self` of a method is not among them.
    pub params: Vec<ExprId>,
    pub is_vararg: bool,
    /// Covers the parentheses.
    pub param_list: Span,
    pub body: BlockId,
    /// Its `Function` expression; `None` for [`FuncId::MAIN`].
    pub expr: Option<ExprId>,
}

impl ExprKind {
    /// Visits the direct parts in source order. A function's body is not a part.
    pub fn each_child(&self, mut visit: impl FnMut(ExprId)) {
        match self {
            Self::Interpolated { holes, .. } => holes.iter().copied().for_each(visit),
            Self::Field { object: only, .. }
            | Self::Unary { operand: only, .. }
            | Self::Paren(only) => {
                visit(*only);
            }
            Self::Index { object: left, key: right } | Self::Binary { left, right, .. } => {
                [*left, *right].into_iter().for_each(visit);
            }
            Self::Call { callee, args, .. } => {
                [callee].into_iter().chain(args).copied().for_each(visit)
            }
            Self::Table(fields) => {
                for field in fields {
                    if let TableKey::Computed(key) = field.key {
                        visit(key);
                    }
                    visit(field.value);
                }
            }
            Self::If { branches, otherwise } => {
                branches.iter().flat_map(|&(a, b)| [a, b]).chain([*otherwise]).for_each(visit);
            }
            _ => {}
        }
    }
}

/// A direct part of a statement.
#[derive(Clone, Copy, Debug)]
pub enum Part {
    Expr(ExprId),
    Block(BlockId),
}

impl StmtKind {
    pub fn is_loop(&self) -> bool {
        use StmtKind::*;
        matches!(self, While { .. } | Repeat { .. } | NumericFor { .. } | GenericFor { .. })
    }

    /// The direct parts in source order.
    pub fn parts(&self) -> Vec<Part> {
        let exprs = |lists: &[&[ExprId]]| lists.concat().into_iter().map(Part::Expr);
        match self {
            Self::Local { names: left, values } | Self::Assign { targets: left, values } => {
                exprs(&[left, values]).collect()
            }
            Self::Compound { target, value, .. } | Self::Function { target, value } => {
                vec![Part::Expr(*target), Part::Expr(*value)]
            }
            Self::Call(call) => vec![Part::Expr(*call)],
            Self::Do(body) => vec![Part::Block(*body)],
            Self::While { condition, body } => vec![Part::Expr(*condition), Part::Block(*body)],
            Self::Repeat { body, condition } => vec![Part::Block(*body), Part::Expr(*condition)],
            Self::If { branches, otherwise } => branches
                .iter()
                .flat_map(|&(condition, body)| [Part::Expr(condition), Part::Block(body)])
                .chain(otherwise.map(Part::Block))
                .collect(),
            Self::NumericFor { variable, start, limit, step, body } => {
                exprs(&[&[*variable, *start, *limit], step.as_slice()])
                    .chain([Part::Block(*body)])
                    .collect()
            }
            Self::GenericFor { names, values, body } => {
                exprs(&[names, values]).chain([Part::Block(*body)]).collect()
            }
            Self::Return(values) => exprs(&[values]).collect(),
            Self::Break | Self::Continue | Self::Other => Vec::new(),
        }
    }
}

impl Ast {
    pub fn text(&self, span: Span) -> &str {
        self.source.get(span.range()).unwrap_or_default()
    }

    /// An expression as it is written.
    pub fn code(&self, expr: ExprId) -> &str {
        self.text(self[expr].span)
    }

    /// The expression inside any parentheses.
    pub fn unwrapped(&self, mut expr: ExprId) -> ExprId {
        while let ExprKind::Paren(inner) = self[expr].kind {
            expr = inner;
        }
        expr
    }

    /// The expression with all the parentheses around it.
    pub fn wrapped(&self, expr: ExprId) -> ExprId {
        let parens =
            self.ancestors(expr).take_while(|&up| matches!(self[up].kind, ExprKind::Paren(_)));
        parens.last().unwrap_or(expr)
    }

    /// The expressions around this one within its statement, innermost first.
    pub fn ancestors(&self, expr: ExprId) -> impl Iterator<Item = ExprId> {
        std::iter::successors(self[expr].parent, |&parent| self[parent].parent)
    }

    /// The expression and everything in it, the code of nested functions included.
    pub fn descendants(&self, expr: ExprId) -> impl Iterator<Item = ExprId> {
        let span = self[expr].span;
        let inside = (0..expr.0).rev().take_while(|&id| span.contains(self[ExprId(id)].span));
        (inside.last().unwrap_or(expr.0)..=expr.0).map(ExprId)
    }

    /// The statement, then the `if`s and loops around it within its function.
    pub fn enclosing(&self, stmt: StmtId) -> impl Iterator<Item = StmtId> {
        std::iter::successors(Some(stmt), |&inner| self[self[inner].block].owner)
    }

    /// The function whose code evaluates the expression.
    pub fn func_of(&self, expr: ExprId) -> FuncId {
        self[self[self[expr].stmt].block].func
    }

    /// The call of which this expression is the callee.
    pub fn call_of(&self, expr: ExprId) -> Option<ExprId> {
        let is_callee =
            |&up: &ExprId| matches!(self[up].kind, ExprKind::Call { callee, .. } if callee == expr);
        self[expr].parent.filter(is_callee)
    }

    /// What a field or an index is taken from.
    pub fn object_of(&self, expr: ExprId) -> Option<ExprId> {
        match self[expr].kind {
            ExprKind::Field { object, .. } | ExprKind::Index { object, .. } => Some(object),
            _ => None,
        }
    }

    /// The value of a string literal.
    pub fn string(&self, expr: ExprId) -> Option<&str> {
        match &self[expr].kind {
            ExprKind::String(text) => Some(text),
            _ => None,
        }
    }

    /// A call's arguments; empty for any other expression.
    pub fn args(&self, call: ExprId) -> &[ExprId] {
        match &self[call].kind {
            ExprKind::Call { args, .. } => args,
            _ => &[],
        }
    }

    /// Whether the expression can give any number of values at the end of a list.
    pub fn is_multiple(&self, expr: ExprId) -> bool {
        matches!(self[expr].kind, ExprKind::Call { .. } | ExprKind::Vararg)
    }
}
