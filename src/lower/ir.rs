//! The output as a tree. The author's code stays opaque in it, and is printed from the original text.

use std::rc::Rc;

use super::invalidation::Change;
use crate::analysis::{Namespace, Pattern};
use crate::source::ast::{BinaryOp, BlockId, ExprId, FuncId, StmtId, UnaryOp};

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Source(Box<Source>),
    Function(Box<Function>),
    Root(Root),
    /// A global that Luau or the engine gives.
    Global(&'static str),
    Helper(&'static str),
    /// A variable that the output adds.
    Local(String),
    /// The local that holds an argument. Another statement may have one of the same name.
    Hoisted(ExprId, String),
    Literal(Literal),
    Field(Box<Expr>, String),
    Index(Box<Expr>, Box<Expr>),
    Call(Box<Expr>, Vec<Expr>),
    /// `object:name(arguments)`.
    Method(Box<Expr>, String, Vec<Expr>),
    Table(Vec<(Option<String>, Expr)>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// The condition, and the two values.
    If(Box<[Expr; 3]>),
    Lookup(Box<Lookup>),
    /// A value that is reached through lookups which may find nothing.
    Read(Box<Expr>, Missing),
    /// Only in a template.
    Slot(Slot),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Root {
    Game,
    Class(&'static str),
    Registry(Namespace),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Nil,
    Bool(bool),
    Number(f64),
    String(String),
    /// A number whose spelling matters: `0xFF8800`, or `10 --[[normal]]`.
    Spelled(String),
}

/// An expression of the author's.
#[derive(Clone, Debug)]
pub struct Source {
    pub expr: ExprId,
    /// The first expression with the same text and the same variables.
    pub first_equal: ExprId,
    pub parts: Vec<Part>,
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        self.first_equal == other.first_equal
    }
}

/// What is printed in the place of one of the author's expressions.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub expr: ExprId,
    pub value: Expr,
}

/// The parameters and the body of a function of the author's.
#[derive(Clone, Debug)]
pub struct Function {
    pub func: FuncId,
    /// New parameters, for a callback that a `.lscript` gets with other arguments.
    pub parameters: Option<Vec<String>>,
    pub body: Block,
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.func == other.func
    }
}

/// An object that passes may test for, or keep in a local. It prints as its `value`.
#[derive(Clone, Debug)]
pub struct Lookup {
    pub value: Expr,
    pub may_be_nil: bool,
    /// The name for its local.
    pub noun: String,
    /// The tags that it may stand for.
    pub tags: Vec<Pattern>,
    /// Any call of the engine may replace it, as playing an animation replaces `curAnim`.
    pub is_volatile: bool,
}

impl PartialEq for Lookup {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

/// What a [`Expr::Read`] gives when one of its lookups finds nothing.
#[derive(Clone, Debug, PartialEq)]
pub enum Missing {
    /// `gf and gf.x`
    Nil,
    /// `gf and gf.x or 0`. The value itself may be nil too, if it is a lookup.
    Zero,
    /// `not gf or gf.visible`, where only truth counts: the 0 of a `.lua` is true.
    True,
    /// `if gf then gf.visible else 0`
    Value(Literal),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Slot {
    /// An argument of the call, with the name of its conversion.
    Argument { index: usize, how: String, is_optional: bool },
    /// The object that the form acts on.
    Subject,
    /// A value that the form was given.
    Given(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stmt {
    Assign(Expr, Option<BinaryOp>, Expr),
    Call(Expr),
    Local(Vec<String>, Option<Expr>),
    /// The call of a helper that makes the object of a lookup, and returns it.
    Make {
        lookup: Expr,
        call: Expr,
    },
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    Return(Expr),
    /// A comment of the author's, with its dashes.
    Comment(String),
    /// A call that does nothing on Parker, kept as a comment.
    NoEffect(String),
}

#[derive(Clone, Debug)]
pub struct Block {
    pub id: BlockId,
    pub prologue: Vec<Stmt>,
    pub items: Vec<Item>,
}

/// One or more statements of the author's, as they are to be printed.
#[derive(Clone, Debug)]
pub struct Item {
    pub ahead: Vec<Stmt>,
    pub body: Body,
    pub change: Rc<Change>,
    /// A lookup that is sure to find its object after this.
    pub makes: Option<Expr>,
}

#[derive(Clone, Debug)]
pub enum Body {
    Source {
        stmt: StmtId,
        parts: Vec<Part>,
        blocks: Vec<Block>,
    },
    Lowered {
        stmt: StmtId,
        stmts: Vec<Stmt>,
    },
    /// `if a and b then … end`, around at least one item.
    Guard {
        tests: Vec<Expr>,
        items: Vec<Item>,
    },
}

/// Writes a visit of a node's direct expressions once, for shared and for mutable references.
macro_rules! children {
    ($name:ident, $iter:ident, $($mutable:ident)?) => {
        impl Expr {
            /// The direct parts, in the order of their evaluation. A function has none.
            pub fn $name(& $($mutable)? self) -> Vec<& $($mutable)? Expr> {
                match self {
                    Self::Source(source) => source.parts.$iter().map(|it| & $($mutable)? it.value).collect(),
                    Self::Field(only, _) | Self::Unary(_, only) | Self::Read(only, _) => vec![only],
                    Self::Index(left, right) | Self::Binary(_, left, right) => vec![left, right],
                    Self::Call(first, rest) | Self::Method(first, _, rest) => {
                        [& $($mutable)? **first].into_iter().chain(rest).collect()
                    }
                    Self::Table(fields) => fields.$iter().map(|(_, value)| value).collect(),
                    Self::If(parts) => parts.$iter().collect(),
                    Self::Lookup(lookup) => vec![& $($mutable)? lookup.value],
                    _ => Vec::new(),
                }
            }
        }

        impl Stmt {
            /// Its expressions, those of an `if`'s branches included.
            pub fn $name(& $($mutable)? self) -> Vec<& $($mutable)? Expr> {
                match self {
                    Self::Assign(target, _, value) => vec![target, value],
                    Self::Call(only) | Self::Make { call: only, .. } | Self::Return(only) => vec![only],
                    Self::Local(_, value) => value.$iter().collect(),
                    Self::If(test, then, otherwise) => {
                        let branches = then.$iter().chain(otherwise).flat_map(Self::$name);
                        [test].into_iter().chain(branches).collect()
                    }
                    Self::Comment(_) | Self::NoEffect(_) => Vec::new(),
                }
            }
        }

        impl Item {
            /// Its own expressions, without those of the items inside it.
            pub fn $name(& $($mutable)? self) -> Vec<& $($mutable)? Expr> {
                let own: Vec<_> = match & $($mutable)? self.body {
                    Body::Source { parts, .. } => parts.$iter().map(|it| & $($mutable)? it.value).collect(),
                    Body::Lowered { stmts, .. } => stmts.$iter().flat_map(Stmt::$name).collect(),
                    Body::Guard { tests, .. } => tests.$iter().collect(),
                };
                self.ahead.$iter().flat_map(Stmt::$name).chain(own).collect()
            }
        }
    };
}

children!(children, iter,);
children!(children_mut, iter_mut, mut);

impl Expr {
    pub const GAME: Self = Self::Root(Root::Game);
    pub const NIL: Self = Self::Literal(Literal::Nil);

    pub fn number(value: f64) -> Self {
        Self::Literal(Literal::Number(value))
    }

    pub fn string(text: impl Into<String>) -> Self {
        Self::Literal(Literal::String(text.into()))
    }

    pub fn bool(value: bool) -> Self {
        Self::Literal(Literal::Bool(value))
    }

    pub fn field(self, name: &str) -> Self {
        Self::Field(self.into(), name.to_owned())
    }

    pub fn index(self, key: Self) -> Self {
        match key {
            Self::Literal(Literal::String(name)) => Self::Field(self.into(), name),
            key => Self::Index(self.into(), key.into()),
        }
    }

    pub fn call<const N: usize>(self, arguments: [Self; N]) -> Self {
        Self::Call(self.into(), arguments.into())
    }

    pub fn binary(self, op: BinaryOp, right: Self) -> Self {
        Self::Binary(op, self.into(), right.into())
    }

    pub fn not(self) -> Self {
        Self::Unary(UnaryOp::Not, self.into())
    }

    pub fn or_zero(self) -> Self {
        self.binary(BinaryOp::Or, Self::number(0.0))
    }

    pub fn read(self, missing: Missing) -> Self {
        Self::Read(self.into(), missing)
    }

    /// The expression without the mark of a lookup around it.
    pub fn unmarked(self) -> Self {
        match self {
            Self::Lookup(lookup) => lookup.value,
            other => other,
        }
    }

    pub fn may_be_nil(&self) -> bool {
        matches!(self, Self::Lookup(lookup) if lookup.may_be_nil)
    }

    /// The lookups that must find something for this to be evaluated, innermost first.
    pub fn guards(&self) -> Vec<Self> {
        let owner = match self {
            Self::Lookup(lookup) => return lookup.value.guards(),
            Self::Unary(_, operand) | Self::Binary(_, operand, _) => return operand.guards(),
            Self::Field(owner, _) | Self::Index(owner, _) | Self::Method(owner, ..) => owner,
            _ => return Vec::new(),
        };
        owner.guards_and_self()
    }

    /// The same, for a use of the object that this expression gives.
    pub fn guards_and_self(&self) -> Vec<Self> {
        let mut guards = self.guards();
        guards.extend(self.may_be_nil().then(|| self.clone()));
        guards
    }

    /// Whether the test holds for the expression or a part of it, function bodies aside.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.any(test))
    }

    /// Visits the parts first. Function bodies are not entered.
    pub fn rewrite(&mut self, change: &mut impl FnMut(&mut Self)) {
        self.children_mut().into_iter().for_each(|child| child.rewrite(change));
        change(self);
    }

    /// Visits each part that the output adds, and each [`Source`], but does not enter one.
    pub fn each_added<'e>(&'e self, visit: &mut impl FnMut(&'e Self)) {
        visit(self);
        if !matches!(self, Self::Source(_)) {
            self.children().into_iter().for_each(|child| child.each_added(visit));
        }
    }
}

impl Item {
    /// The first and the last statement of the author's that it stands for.
    pub fn statements(&self) -> (StmtId, StmtId) {
        match &self.body {
            Body::Source { stmt, .. } | Body::Lowered { stmt, .. } => (*stmt, *stmt),
            Body::Guard { items, .. } => {
                (items[0].statements().0, items[items.len() - 1].statements().1)
            }
        }
    }

    /// Visits every expression in it, at any depth, function bodies aside.
    pub fn each_expr(&self, visit: &mut dyn FnMut(&Expr)) {
        self.children().into_iter().for_each(&mut *visit);
        match &self.body {
            Body::Source { blocks, .. } => {
                blocks.iter().flat_map(|it| &it.items).for_each(|it| it.each_expr(visit))
            }
            Body::Guard { items, .. } => items.iter().for_each(|it| it.each_expr(visit)),
            Body::Lowered { .. } => {}
        }
    }

    /// The same, for a change.
    pub fn each_expr_mut(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        self.children_mut().into_iter().for_each(&mut *visit);
        let inner = match &mut self.body {
            Body::Source { blocks, .. } => blocks.iter_mut().map(|it| &mut it.items).collect(),
            Body::Guard { items, .. } => vec![items],
            Body::Lowered { .. } => Vec::new(),
        };
        inner.into_iter().flatten().for_each(|item| item.each_expr_mut(visit));
    }
}

impl Block {
    /// Visits this block, and then the body of every function in it.
    pub fn each_function(&mut self, visit: &mut dyn FnMut(&mut Block)) {
        visit(self);
        for item in &mut self.items {
            item.each_expr_mut(&mut |expr| {
                expr.rewrite(&mut |part| {
                    if let Expr::Function(function) = part {
                        function.body.each_function(visit);
                    }
                })
            });
        }
    }

    /// Visits every node of the script, the parts of each first.
    pub fn rewrite(&mut self, change: &mut dyn FnMut(&mut Expr)) {
        self.each_function(&mut |body| {
            let mut visit = |expr: &mut Expr| expr.rewrite(&mut |part| change(part));
            body.prologue.iter_mut().flat_map(Stmt::children_mut).for_each(&mut visit);
            body.items.iter_mut().for_each(|item| item.each_expr_mut(&mut visit));
        });
    }
}
