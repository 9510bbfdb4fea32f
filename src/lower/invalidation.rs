//! What running a piece of the script may change, and which lookups that makes stale.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ir::Expr;
use crate::analysis::{Analysis, Pattern, PsychCall, Ty, Usage, VarId};
use crate::catalog::{Changes, Meaning};
use crate::source::ast::{ExprId, ExprKind, FuncId, Part, StmtId, StmtKind};

#[derive(Clone, Debug, Default)]
pub struct Change {
    /// It may run other scripts, yield, or call a function that is not known.
    pub anything: bool,
    /// Leaving it out would show, if only in the next random number.
    pub has_effects: bool,
    variables: FxHashSet<VarId>,
    /// The names of the engine's fields that it writes.
    fields: FxHashSet<String>,
    /// The tags that it makes or destroys.
    tags: FxHashSet<Pattern>,
    writes_tables: bool,
    calls_engine: bool,
}

impl Change {
    fn anything() -> Self {
        Self { anything: true, has_effects: true, ..Self::default() }
    }

    pub fn add(&mut self, other: &Self) {
        self.anything |= other.anything;
        self.has_effects |= other.has_effects;
        self.writes_tables |= other.writes_tables;
        self.calls_engine |= other.calls_engine;
        if !self.anything {
            self.variables.extend(&other.variables);
            self.fields.extend(other.fields.iter().cloned());
            self.tags.extend(other.tags.iter().cloned());
        }
    }

    /// Whether another value or a lookup could tell that it ran.
    pub fn is_observable(&self) -> bool {
        let is_empty = self.variables.is_empty() && self.fields.is_empty() && self.tags.is_empty();
        self.anything || self.writes_tables || self.calls_engine || !is_empty
    }
}

pub struct Invalidation<'a> {
    analysis: &'a Analysis<'a>,
    statements: RefCell<FxHashMap<StmtId, Rc<Change>>>,
    functions: RefCell<FxHashMap<FuncId, Rc<Change>>>,
}

impl<'a> Invalidation<'a> {
    pub fn new(analysis: &'a Analysis<'a>) -> Self {
        Self { analysis, statements: RefCell::default(), functions: RefCell::default() }
    }

    /// All that the statement does, the blocks inside it included.
    pub fn of_statement(&self, stmt: StmtId) -> Rc<Change> {
        if let Some(known) = self.statements.borrow().get(&stmt) {
            return known.clone();
        }
        let (ast, mut change) = (self.analysis.ast, Change::default());
        for part in ast[stmt].kind.parts() {
            match part {
                Part::Expr(expr) => self.add_expr(expr, &mut change),
                Part::Block(block) => {
                    ast[block].stmts.iter().for_each(|&it| change.add(&self.of_statement(it)))
                }
            }
        }
        let change = Rc::new(change);
        self.statements.borrow_mut().insert(stmt, change.clone());
        change
    }

    /// What can happen before the statement has read its values and conditions.
    pub fn of_operands(&self, stmt: StmtId) -> Change {
        let (ast, mut change) = (self.analysis.ast, Change::default());
        for part in ast[stmt].kind.parts() {
            let Part::Expr(expr) = part else { continue };
            let is_last_step = self.analysis.scopes.assigned_to(expr).is_some()
                || matches!(ast[stmt].kind, StmtKind::Call(_));
            match is_last_step {
                true => ast[expr].kind.each_child(|child| self.add_expr(child, &mut change)),
                false => self.add_expr(expr, &mut change),
            }
        }
        change
    }

    pub fn of_expr(&self, expr: ExprId) -> Change {
        let mut change = Change::default();
        self.add_expr(expr, &mut change);
        change
    }

    fn of_function(&self, func: FuncId) -> Rc<Change> {
        if let Some(known) = self.functions.borrow().get(&func) {
            return known.clone();
        }
        // This stands for a function that calls itself.
        self.functions.borrow_mut().insert(func, Change::anything().into());
        let (ast, mut change) = (self.analysis.ast, Change::default());
        ast[ast[func].body].stmts.iter().for_each(|&it| change.add(&self.of_statement(it)));
        let is_own = |id: VarId| {
            self.analysis.scopes[id]
                .declaration
                .is_some_and(|it| ast[func].params.contains(&it) || ast.func_of(it) == func)
        };
        change.variables.retain(|&id| !is_own(id));
        let change = Rc::new(change);
        self.functions.borrow_mut().insert(func, change.clone());
        change
    }

    fn add_expr(&self, expr: ExprId, change: &mut Change) {
        let Analysis { ast, scopes, graph, .. } = self.analysis;
        ast[expr].kind.each_child(|child| self.add_expr(child, change));
        if scopes.assigned_to(expr).is_some() {
            return match (scopes.id_of(expr), ast.object_of(expr)) {
                (Some(id), _) => {
                    change.has_effects |= self.is_shared(expr);
                    change.variables.insert(id);
                }
                (_, Some(owner))
                    if self.analysis.engine_type(owner).is_proxy() || ast.code(owner) == "_G" =>
                {
                    self.add_write(expr, change)
                }
                _ => (change.writes_tables, change.has_effects) = (true, true),
            };
        }
        let ExprKind::Call { callee, .. } = ast[expr].kind else { return };
        match (self.analysis.psych_call(expr), graph.target(expr)) {
            (Some(call), _) => self.add_call(call, change),
            (_, Some(func)) => change.add(&self.of_function(func)),
            _ if self.analysis.is_pure_call(expr) => {}
            _ => match ast.code(callee) {
                "math.random" | "print" => change.has_effects = true,
                "table.insert" | "table.remove" => {
                    (change.writes_tables, change.has_effects) = (true, true)
                }
                _ => change.add(&Change::anything()),
            },
        }
    }

    /// Whether the variable outlives the call of the function that this name stands in.
    fn is_shared(&self, name: ExprId) -> bool {
        let ast = self.analysis.ast;
        let declaration = self.analysis.scopes.variable_of(name).and_then(|it| it.declaration);
        let func = ast.func_of(name);
        declaration.is_none_or(|it| ast.func_of(it) != func && !ast[func].params.contains(&it))
    }

    fn add_call(&self, call: &PsychCall, change: &mut Change) {
        let tag = call.arg(Meaning::NewSprite).or(call.arg(Meaning::NewText));
        let removed = call.args.first().filter(|_| call.function.changes == Changes::Removes);
        match call.function.changes {
            Changes::Nothing => return,
            _ if call.meanings.contains(&Meaning::Value) => self.add_write(call.expr, change),
            _ if tag.is_some() || removed.is_some() => {
                let names = tag.iter().chain(removed).flat_map(|&it| self.analysis.patterns(it));
                change.tags.extend(names.map(|name| name.without('.')));
            }
            Changes::Fields => change.calls_engine |= call.function.group != "random",
            _ => change.anything = true,
        }
        change.has_effects = true;
    }

    /// A write of a number, a flag or a text leaves every object in its place.
    fn add_write(&self, write: ExprId, change: &mut Change) {
        let accesses = self.analysis.accesses_of(write).iter();
        let mut writes = accesses.filter(|it| matches!(it.usage, Usage::Write(_))).peekable();
        change.anything |= writes.peek().is_none();
        change.has_effects = true;
        for access in writes {
            let Some(name) = access.steps.last().and_then(|step| step.name()) else {
                change.anything = true;
                continue;
            };
            change.fields.insert(name.to_owned());
            let sprite_field = || Ty::instance("flixel.FlxSprite").member(name).map(|it| it.1);
            let ty = Some(access.ty()).filter(|&ty| ty != Ty::Unknown).or_else(sprite_field);
            change.calls_engine |= !ty.is_some_and(|ty| ty.is_number() || ty == Ty::Bool);
        }
    }

    /// Whether the lookup may find another object after the change.
    pub fn affects(&self, change: &Change, lookup: &Expr) -> bool {
        let is_stale = |part: &Expr| match part {
            Expr::Lookup(lookup) => {
                lookup.is_volatile && change.calls_engine
                    || change.tags.iter().any(|it| lookup.tags.iter().any(|tag| tag.may_equal(it)))
            }
            Expr::Field(_, name) => change.fields.contains(name),
            Expr::Source(source) => {
                !source.parts.is_empty() && change.calls_engine
                    || self.analysis.ast.descendants(source.expr).any(|it| self.reads(it, change))
            }
            // A helper follows a path that may lead through any field or tag.
            Expr::Helper(_) => change.is_observable(),
            _ => false,
        };
        change.anything || lookup.any(&is_stale)
    }

    /// Whether this node of the author's code reads something that the change writes.
    fn reads(&self, expr: ExprId, change: &Change) -> bool {
        match self.analysis.ast[expr].kind {
            ExprKind::Name => {
                self.analysis.scopes.id_of(expr).is_some_and(|id| change.variables.contains(&id))
            }
            ExprKind::Field { .. } | ExprKind::Index { .. } | ExprKind::Unary { .. } => {
                change.writes_tables
            }
            ExprKind::Call { .. } => {
                self.analysis.graph.target(expr).is_some() && change.is_observable()
                    || !self.analysis.is_pure_call(expr)
            }
            _ => false,
        }
    }
}
