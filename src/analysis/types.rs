//! The Lua type and the engine type of every expression.

use std::ops::BitOr;

use super::{Analysis, Assigned, Ty, Usage, VarKind, Variable};
use crate::catalog::{self, Dialect};
use crate::source::ast::{BinaryOp, ExprId, ExprKind, FuncId, StmtKind, UnaryOp};

/// Values flow backwards through at most this many variables before all count as unknown.
const MAX_ROUNDS: usize = 12;

/// The set of Lua types that a value can have. Empty for code that never runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Types(u8);

impl Types {
    pub const NIL: Self = Self(1);
    pub const BOOLEAN: Self = Self(2);
    pub const NUMBER: Self = Self(4);
    pub const STRING: Self = Self(8);
    pub const TABLE: Self = Self(16);
    pub const FUNCTION: Self = Self(32);
    pub const PROXY: Self = Self(64);
    pub const ANY: Self = Self(127);

    pub fn may_be(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether it is this type whenever it is not nil.
    pub fn is(self, other: Self) -> bool {
        self.without(Self::NIL) == other
    }

    /// How a script sees a present value of an engine type.
    pub fn of(ty: Ty) -> Self {
        match ty {
            Ty::Int | Ty::Float | Ty::Color => Self::NUMBER,
            Ty::Bool => Self::BOOLEAN,
            Ty::String => Self::STRING,
            Ty::Method(..) => Self::FUNCTION,
            Ty::Unknown | Ty::Callback => Self::ANY,
            _ => Self::PROXY,
        }
    }
}

impl BitOr for Types {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Value {
    types: Types,
    engine: Ty,
}

impl Value {
    const NEVER: Self = Self::plain(Types(0));
    const NIL: Self = Self::plain(Types::NIL);
    const ANY: Self = Self::plain(Types::ANY);

    const fn plain(types: Types) -> Self {
        Self { types, engine: Ty::Unknown }
    }

    fn of(engine: Ty) -> Self {
        Self { types: Types::of(engine), engine }
    }

    /// Numbers and booleans cannot be null in Haxe; all else can.
    fn of_field(engine: Ty) -> Self {
        let is_sure = engine.is_number() || matches!(engine, Ty::Bool | Ty::Method(..));
        Self::of(engine).or(if is_sure { Self::NEVER } else { Self::NIL })
    }

    fn or(self, other: Self) -> Self {
        let engine = match (self.types.is(Types(0)), other.types.is(Types(0))) {
            (true, _) => other.engine,
            (_, true) => self.engine,
            _ if self.engine == other.engine => self.engine,
            _ => Ty::Unknown,
        };
        Self { types: self.types | other.types, engine }
    }
}

impl Analysis<'_> {
    pub fn types(&self, expr: ExprId) -> Types {
        self.values[expr.index()].types
    }

    /// The type that the engine declares for the value, followed through variables and calls.
    pub fn engine_type(&self, expr: ExprId) -> Ty {
        self.values[expr.index()].engine
    }

    pub(super) fn infer_values(&self) -> Vec<Value> {
        let mut inference = Inference {
            analysis: self,
            exprs: vec![Value::NEVER; self.ast.exprs().len()],
            variables: self.scopes.variables().map(|variable| self.given_value(variable)).collect(),
            results: vec![Value::NEVER; self.ast.funcs().len()],
        };
        for (name, path) in self.imported_names() {
            let read = self.scopes.global(name).and_then(|global| global.reads.first());
            if let Some(id) = read
                .filter(|_| !self.scopes.defines(name))
                .and_then(|&read| self.scopes.id_of(read))
            {
                inference.variables[id.index()] =
                    Value::of(catalog::class(path).map_or(Ty::Unknown, Ty::Class));
            }
        }
        if (0..MAX_ROUNDS).all(|_| inference.round()) {
            inference.variables.fill(Value::ANY);
            inference.results.fill(Value::ANY);
            inference.round();
        }
        inference.exprs
    }

    /// What a variable can hold that no code of this script put there.
    fn given_value(&self, variable: &Variable) -> Value {
        match variable.kind {
            VarKind::Local => Value::NEVER,
            VarKind::Global => self.given_global(variable),
            VarKind::Param { func, .. } if self.graph.is_open(func) => Value::ANY,
            VarKind::Param { func, index } => {
                self.graph.callback(func).map_or(Value::NEVER, |callback| {
                    callback
                        .arguments(self.dialect)
                        .get(index)
                        .map_or(Value::ANY, |(_, ty)| Value::of(Ty::parse(ty)))
                })
            }
            VarKind::Loop { stmt, index } => match &self.ast[stmt].kind {
                StmtKind::GenericFor { values, .. }
                    if index > 0
                        || values.iter().any(|&v| !self.ast.code(v).starts_with("ipairs(")) =>
                {
                    Value::plain(Types::ANY.without(Types::NIL))
                }
                _ => Value::plain(Types::NUMBER),
            },
            VarKind::Receiver => Value::ANY,
        }
    }

    fn given_global(&self, global: &Variable) -> Value {
        let Some(first) = global.writes.first().filter(|_| !self.is_given(global.name)) else {
            let is_late = self.dialect == Dialect::Lua && global.name == "curSection";
            return Value::of(self.given_type(global.name)).or(if is_late {
                Value::NIL
            } else {
                Value::NEVER
            });
        };
        let top_level = self.ast[FuncId::MAIN].body;
        let is_set_at_once = |target: ExprId| self.ast[self.ast[target].stmt].block == top_level;
        if is_set_at_once(first.target) { Value::NEVER } else { Value::NIL }
    }
}

struct Inference<'s, 'a> {
    analysis: &'s Analysis<'a>,
    exprs: Vec<Value>,
    variables: Vec<Value>,
    results: Vec<Value>,
}

impl Inference<'_, '_> {
    /// Works out every expression, then widens variables and results. True if any grew.
    fn round(&mut self) -> bool {
        let Analysis { ast, scopes, .. } = self.analysis;
        for expr in ast.exprs() {
            self.exprs[expr.index()] = self.value(expr);
        }
        let variables: Vec<_> = scopes
            .variables()
            .zip(&self.variables)
            .map(|(v, &known)| self.widened(v, known))
            .collect();
        let results: Vec<_> = ast.funcs().map(|func| self.result(func)).collect();
        let grew = variables != self.variables || results != self.results;
        (self.variables, self.results) = (variables, results);
        grew
    }

    fn widened(&self, variable: &Variable, known: Value) -> Value {
        let written =
            variable.writes.iter().fold(known, |all, write| all.or(self.assigned(write.value)));
        let VarKind::Param { func, index } = variable.kind else { return written };
        let passed =
            self.analysis.graph.callers(func).iter().map(|&call| self.analysis.passed(call, index));
        passed.fold(written, |all, value| all.or(self.assigned(value)))
    }

    fn result(&self, func: FuncId) -> Value {
        let Analysis { ast, graph, .. } = self.analysis;
        let last = ast[ast[func].body].stmts.last();
        let ends_in_return =
            last.is_some_and(|&last| matches!(ast[last].kind, StmtKind::Return(_)));
        let known =
            self.results[func.index()].or(if ends_in_return { Value::NEVER } else { Value::NIL });
        graph
            .returns(func)
            .iter()
            .fold(known, |all, value| all.or(value.map_or(Value::NIL, |value| self.of(value))))
    }

    fn of(&self, expr: ExprId) -> Value {
        self.exprs[expr.index()]
    }

    fn assigned(&self, value: Assigned) -> Value {
        match value {
            Assigned::Expr(value) => self.of(value),
            Assigned::Nil => Value::NIL,
            Assigned::Compound(BinaryOp::Concat, _) => Value::plain(Types::STRING),
            Assigned::Compound(..) => Value::plain(Types::NUMBER),
            Assigned::Unknown => Value::ANY,
        }
    }

    fn value(&self, expr: ExprId) -> Value {
        let Analysis { ast, scopes, .. } = self.analysis;
        Value::plain(match &ast[expr].kind {
            ExprKind::Nil => Types::NIL,
            ExprKind::Bool(_) | ExprKind::Unary { op: UnaryOp::Not, .. } => Types::BOOLEAN,
            ExprKind::Number(_) | ExprKind::Unary { .. } => Types::NUMBER,
            ExprKind::String(_) | ExprKind::Interpolated { .. } => Types::STRING,
            ExprKind::Function(_) => Types::FUNCTION,
            ExprKind::Table(_) => Types::TABLE,
            ExprKind::Vararg | ExprKind::Unknown => Types::ANY,
            ExprKind::Name | ExprKind::Declared => {
                return scopes.id_of(expr).map_or(Value::ANY, |id| self.variables[id.index()]);
            }
            ExprKind::Paren(inner) => return self.of(*inner),
            &ExprKind::Binary { op, left, right } => {
                return self.binary(op, self.of(left), self.of(right), left);
            }
            ExprKind::If { branches, otherwise } => {
                return branches
                    .iter()
                    .fold(self.of(*otherwise), |all, branch| all.or(self.of(branch.1)));
            }
            ExprKind::Field { object, name, .. } => {
                return self.member(*object, Some(ast.text(*name)));
            }
            ExprKind::Index { object, key } => return self.member(*object, ast.string(*key)),
            ExprKind::Call { callee, .. } => return self.call(expr, *callee),
        })
    }

    fn binary(&self, op: BinaryOp, left: Value, right: Value, left_expr: ExprId) -> Value {
        let ast = self.analysis.ast;
        match op {
            BinaryOp::And => {
                Value::plain(Types(left.types.0 & (Types::NIL | Types::BOOLEAN).0)).or(right)
            }
            BinaryOp::Or => {
                // In `test and a or b` the test's own value never comes out.
                let left = match ast[ast.unwrapped(left_expr)].kind {
                    ExprKind::Binary { op: BinaryOp::And, right: chosen, .. } => self.of(chosen),
                    _ => left,
                };
                Value { types: left.types.without(Types::NIL), ..left }.or(right)
            }
            BinaryOp::Concat => Value::plain(Types::STRING),
            _ if op.is_arithmetic() => Value::plain(Types::NUMBER),
            _ => Value::plain(Types::BOOLEAN),
        }
    }

    fn member(&self, object: ExprId, name: Option<&str>) -> Value {
        let owner = self.of(object);
        if owner.types.is(Types(0)) {
            return Value::NEVER;
        }
        match (name.and_then(|name| owner.engine.member(name)), owner.engine) {
            (Some((_, ty)), _) => Value::of_field(ty),
            (None, Ty::Map(_) | Ty::Array(_)) => Value::of(owner.engine.element()).or(Value::NIL),
            _ if matches!(name, Some("pi" | "huge"))
                && self.analysis.scopes.outside_name(object) == Some("math") =>
            {
                Value::plain(Types::NUMBER)
            }
            _ => Value::ANY,
        }
    }

    fn call(&self, call: ExprId, callee: ExprId) -> Value {
        let analysis = self.analysis;
        if let Some(psych) = analysis.psych_call(call) {
            return self.psych_result(call, psych.function.returns);
        }
        match (analysis.graph.target(call), self.of(callee)) {
            (Some(func), _) => self.results[func.index()],
            (_, callee) if callee == Value::NEVER => Value::NEVER,
            (_, Value { engine: method @ Ty::Method(member, _), .. }) if member.name == "new" => {
                Value::of(method.result())
            }
            (_, Value { engine: method @ Ty::Method(..), .. }) => Value::of_field(method.result()),
            _ => Value::plain(self.library_result(callee)),
        }
    }

    /// A missing value comes back as 0, and an object as a plain copy.
    fn psych_result(&self, call: ExprId, returns: &'static str) -> Value {
        let (ty, may_be_missing) = match self.analysis.accesses_of(call) {
            [only] if only.usage == Usage::Read => {
                (only.ty(), only.parent_may_be_nil() || only.ty() == Ty::String)
            }
            _ if returns == "none" => return Value::plain(Types::NUMBER),
            _ => (Ty::parse(returns), false),
        };
        match Types::of(ty) {
            types @ (Types::NUMBER | Types::BOOLEAN | Types::STRING) => Value {
                types: if may_be_missing { types | Types::NUMBER } else { types },
                engine: ty,
            },
            Types::PROXY => Value::plain(Types::TABLE | Types::NUMBER),
            _ => Value::plain(Types::ANY.without(Types::NIL | Types::PROXY)),
        }
    }

    fn library_result(&self, callee: ExprId) -> Types {
        let Analysis { ast, scopes, .. } = self.analysis;
        let (library, name) = match ast[callee].kind {
            ExprKind::Field { object, name, .. } if !scopes.writes_field(ast.text(name)) => {
                let is_string = self.of(object).types.is(Types::STRING);
                (
                    if is_string { Some("string") } else { scopes.outside_name(object) },
                    ast.text(name),
                )
            }
            _ => (scopes.outside_name(callee), ""),
        };
        match (library.unwrap_or_default(), name) {
            ("math", name) if !name.starts_with("is") => Types::NUMBER,
            ("bit32", name) if name != "btest" => Types::NUMBER,
            ("os", "clock" | "time") | ("string", "len") => Types::NUMBER,
            ("tonumber", "") => Types::NUMBER | Types::NIL,
            ("tostring" | "type" | "typeof", "") | ("table", "concat") => Types::STRING,
            (
                "string",
                "lower" | "upper" | "sub" | "rep" | "format" | "gsub" | "char" | "reverse",
            ) => Types::STRING,
            _ => Types::ANY,
        }
    }
}
