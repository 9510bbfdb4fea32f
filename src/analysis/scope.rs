//! Which variable each name stands for, and where each is read and written.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::source::ast::{
    Ast, BinaryOp, BlockId, ExprId, ExprKind, FuncId, Part, StmtId, StmtKind,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VarId(u32);

impl VarId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VarKind {
    Global,
    Local,
    Param {
        func: FuncId,
        index: usize,
    },
    /// The `self` of a method.
    Receiver,
    /// A variable of a `for`, numeric or generic.
    Loop {
        stmt: StmtId,
        index: usize,
    },
}

#[derive(Debug)]
pub struct Variable<'a> {
    pub name: &'a str,
    pub kind: VarKind,
    pub declaration: Option<ExprId>,
    /// `x += 1` counts as a read and a write.
    pub reads: Vec<ExprId>,
    /// In source order, a local's first value included.
    pub writes: Vec<Write>,
}

#[derive(Clone, Copy, Debug)]
pub struct Write {
    pub target: ExprId,
    pub value: Assigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assigned {
    Expr(ExprId),
    Nil,
    /// `target op= value`.
    Compound(BinaryOp, ExprId),
    /// A later result of a call.
    Unknown,
}

impl Assigned {
    pub fn expr(self) -> Option<ExprId> {
        match self {
            Self::Expr(value) => Some(value),
            _ => None,
        }
    }
}

pub struct Scopes<'a> {
    variables: Vec<Variable<'a>>,
    of_expr: Vec<Option<VarId>>,
    globals: FxHashMap<&'a str, VarId>,
    /// What each assignment's target gets, fields and indices included.
    assigned: FxHashMap<ExprId, Assigned>,
    /// The names after the dot in all assignments to fields.
    written_fields: FxHashSet<&'a str>,
    /// The keys of writes such as `_G[name] = value`.
    pub computed_globals: Vec<ExprId>,
}

impl<'a> std::ops::Index<VarId> for Scopes<'a> {
    type Output = Variable<'a>;

    fn index(&self, id: VarId) -> &Variable<'a> {
        &self.variables[id.index()]
    }
}

impl<'a> Scopes<'a> {
    pub fn new(ast: &'a Ast) -> Self {
        let scopes = Self {
            variables: Vec::new(),
            of_expr: vec![None; ast.exprs().len()],
            globals: FxHashMap::default(),
            assigned: FxHashMap::default(),
            written_fields: FxHashSet::default(),
            computed_globals: Vec::new(),
        };
        let mut resolver =
            Resolver { ast, scopes, visible: FxHashMap::default(), shadowed: Vec::new() };
        resolver.block(ast[FuncId::MAIN].body);
        resolver.scopes
    }

    /// In order of first appearance.
    pub fn variables(&self) -> impl ExactSizeIterator<Item = &Variable<'a>> {
        self.variables.iter()
    }

    pub fn id_of(&self, name: ExprId) -> Option<VarId> {
        self.of_expr[name.index()]
    }

    /// The variable of a `Name` or `Declared` expression.
    pub fn variable_of(&self, name: ExprId) -> Option<&Variable<'a>> {
        self.id_of(name).map(|id| &self[id])
    }

    /// The global of this name, if the script mentions it.
    pub fn global(&self, name: &str) -> Option<&Variable<'a>> {
        self.globals.get(name).map(|&id| &self[id])
    }

    /// Whether the script assigns this global anywhere.
    pub fn defines(&self, name: &str) -> bool {
        self.global(name).is_some_and(|global| !global.writes.is_empty())
    }

    /// The name of a global that the script never assigns, and so is the engine's, Luau's or nil.
    pub fn outside_name(&self, expr: ExprId) -> Option<&'a str> {
        let variable = self.variable_of(expr)?;
        (variable.kind == VarKind::Global && variable.writes.is_empty()).then_some(variable.name)
    }

    /// What is assigned to this expression, if it is the target of an assignment.
    pub fn assigned_to(&self, target: ExprId) -> Option<Assigned> {
        self.assigned.get(&target).copied()
    }

    /// Whether the script assigns `anything.name`.
    pub fn writes_field(&self, name: &str) -> bool {
        self.written_fields.contains(name)
    }
}

struct Resolver<'a> {
    ast: &'a Ast,
    scopes: Scopes<'a>,
    visible: FxHashMap<&'a str, VarId>,
    /// For each open local, what its name meant before.
    shadowed: Vec<(&'a str, Option<VarId>)>,
}

impl<'a> Resolver<'a> {
    fn scoped(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = self.shadowed.len();
        walk(self);
        for (name, before) in self.shadowed.drain(outer..).rev() {
            match before {
                Some(id) => self.visible.insert(name, id),
                None => self.visible.remove(name),
            };
        }
    }

    fn add(&mut self, name: &'a str, kind: VarKind, declaration: Option<ExprId>) -> VarId {
        let id = VarId(self.scopes.variables.len() as u32);
        self.scopes.variables.push(Variable {
            name,
            kind,
            declaration,
            reads: Vec::new(),
            writes: Vec::new(),
        });
        if kind == VarKind::Global {
            self.scopes.globals.insert(name, id);
        } else {
            self.shadowed.push((name, self.visible.insert(name, id)));
        }
        id
    }

    fn declare(&mut self, name: ExprId, kind: VarKind) {
        self.scopes.of_expr[name.index()] = Some(self.add(self.ast.code(name), kind, Some(name)));
    }

    fn global(&mut self, name: &'a str) -> VarId {
        self.scopes
            .globals
            .get(name)
            .copied()
            .unwrap_or_else(|| self.add(name, VarKind::Global, None))
    }

    fn resolve(&mut self, expr: ExprId) -> VarId {
        let name = self.ast.code(expr);
        let id = self.visible.get(name).copied().unwrap_or_else(|| self.global(name));
        self.scopes.of_expr[expr.index()] = Some(id);
        id
    }

    fn block(&mut self, block: BlockId) {
        self.scoped(|this| this.statements(block));
    }

    fn statements(&mut self, block: BlockId) {
        self.ast[block].stmts.iter().for_each(|&stmt| self.statement(stmt));
    }

    fn statement(&mut self, stmt: StmtId) {
        match &self.ast[stmt].kind {
            StmtKind::Call(call) => self.read(*call),
            StmtKind::Local { names: targets, values } | StmtKind::Assign { targets, values } => {
                values.iter().for_each(|&value| self.read(value));
                let is_open = values.last().is_some_and(|&last| self.ast.is_multiple(last));
                let rest = if is_open { Assigned::Unknown } else { Assigned::Nil };
                for (index, &target) in targets.iter().enumerate() {
                    self.write(
                        target,
                        values.get(index).map_or(rest, |&value| Assigned::Expr(value)),
                    );
                }
            }
            &StmtKind::Compound { target, op, value } => {
                if matches!(self.ast[target].kind, ExprKind::Name) {
                    self.read(target);
                }
                self.read(value);
                self.write(target, Assigned::Compound(op, value));
            }
            &StmtKind::Function { target, value } => self.scoped_function(target, value),
            &StmtKind::Repeat { body, condition } => self.scoped(|this| {
                this.statements(body);
                this.read(condition);
            }),
            &StmtKind::NumericFor { variable, start, limit, step, body } => {
                [start, limit].into_iter().chain(step).for_each(|bound| self.read(bound));
                self.loop_body(stmt, &[variable], body);
            }
            StmtKind::GenericFor { names, values, body } => {
                values.iter().for_each(|&value| self.read(value));
                self.loop_body(stmt, names, *body);
            }
            other => other.parts().into_iter().for_each(|part| match part {
                Part::Expr(expr) => self.read(expr),
                Part::Block(block) => self.block(block),
            }),
        }
    }

    fn scoped_function(&mut self, target: ExprId, function: ExprId) {
        self.write(target, Assigned::Expr(function));
        self.scoped(|this| {
            if matches!(this.ast[target].kind, ExprKind::Field { colon: true, .. }) {
                this.add("self", VarKind::Receiver, None);
            }
            this.read(function);
        });
    }

    fn loop_body(&mut self, stmt: StmtId, names: &[ExprId], body: BlockId) {
        self.scoped(|this| {
            for (index, &name) in names.iter().enumerate() {
                this.declare(name, VarKind::Loop { stmt, index });
            }
            this.statements(body);
        });
    }

    fn read(&mut self, expr: ExprId) {
        match &self.ast[expr].kind {
            ExprKind::Name => {
                let id = self.resolve(expr);
                self.scopes.variables[id.index()].reads.push(expr);
            }
            &ExprKind::Function(func) => self.scoped(|this| {
                for (index, &param) in this.ast[func].params.iter().enumerate() {
                    this.declare(param, VarKind::Param { func, index });
                }
                this.statements(this.ast[func].body);
            }),
            other => other.each_child(|child| self.read(child)),
        }
    }

    fn write(&mut self, target: ExprId, value: Assigned) {
        self.scopes.assigned.insert(target, value);
        if matches!(self.ast[target].kind, ExprKind::Declared) {
            self.declare(target, VarKind::Local);
        }
        let id = match self.ast[target].kind {
            ExprKind::Name | ExprKind::Declared => Some(self.resolve(target)),
            _ => self.write_member(target),
        };
        if let Some(id) = id {
            self.scopes.variables[id.index()].writes.push(Write { target, value });
        }
    }

    /// Gives the global that a write through `_G` sets.
    fn write_member(&mut self, target: ExprId) -> Option<VarId> {
        let ast = self.ast;
        self.read(target);
        let name = match ast[target].kind {
            ExprKind::Field { object, name, .. } => {
                self.scopes.written_fields.insert(ast.text(name));
                (ast.code(object) == "_G").then_some(ast.text(name))
            }
            ExprKind::Index { object, key } if ast.code(object) == "_G" => match &ast[key].kind {
                ExprKind::String(name) => Some(name.as_str()),
                _ => {
                    self.scopes.computed_globals.push(key);
                    None
                }
            },
            _ => None,
        };
        name.map(|name| self.global(name))
    }
}
