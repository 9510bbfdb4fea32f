//! One local for a long lookup that is repeated, for as long as it finds the same object.
//!
//! ```lua
//! local lamp = game.modchartSprites.lamp
//! if lamp then lamp.alpha = 0 end
//! ```

use rustc_hash::FxHashSet;

use crate::lower::invalidation::{Change, Invalidation};
use crate::lower::ir::{Block, Body, Expr, Item, Lookup, Root, Stmt};
use crate::lower::names::{Names, numbered};
use crate::source::ast::{Ast, BinaryOp, ExprId, ExprKind, FuncId, StmtKind};

/// How many later items are searched for a second use.
const LOOK_AHEAD: usize = 32;

pub fn reuse(body: &mut Block, ast: &Ast, invalidation: &Invalidation, names: &mut Names) {
    let (func, mut parameters) = (ast[body.id].func, FxHashSet::default());
    for item in &mut body.items {
        item.each_expr_mut(&mut |expr| {
            expr.rewrite(&mut |part| {
                if let Expr::Local(name) = part {
                    parameters.insert(name.clone());
                }
            })
        });
    }
    let mut pass = Cache { ast, invalidation, names, func, parameters, locals: Vec::new() };
    pass.items(&mut body.items);
}

struct Cached {
    name: String,
    lookup: Expr,
    /// The lookup would still find the object that the local holds.
    is_current: bool,
}

struct Cache<'p> {
    ast: &'p Ast,
    invalidation: &'p Invalidation<'p>,
    names: &'p mut Names,
    func: FuncId,
    /// The added variables that the function uses already, such as a callback's `note`.
    parameters: FxHashSet<String>,
    /// The locals in scope.
    locals: Vec<Cached>,
}

/// `game.gf` and `lamp.shader` are as short as a local would be.
fn is_long(lookup: &Lookup) -> bool {
    let is_short = |owner: &Expr| match owner {
        Expr::Lookup(inner) => matches!(inner.value, Expr::Local(_)),
        other => matches!(other, Expr::Root(Root::Game) | Expr::Local(_)),
    };
    !matches!(&lookup.value, Expr::Local(_))
        && !matches!(&lookup.value, Expr::Field(owner, _) if is_short(owner))
}

fn count(expr: &Expr, lookup: &Expr) -> usize {
    match expr == lookup {
        true => 1,
        false => expr.children().into_iter().map(|child| count(child, lookup)).sum(),
    }
}

/// The lookups that can be done ahead of the expression. One with a computed key, which could
/// raise an error, must be done in any case.
fn add_candidates(expr: &Expr, is_conditional: bool, found: &mut Vec<Expr>) {
    let has_branches = matches!(expr, Expr::If(_) | Expr::Binary(BinaryOp::And | BinaryOp::Or, ..));
    for (position, child) in expr.children().into_iter().enumerate() {
        let is_in_source =
            matches!(expr, Expr::Source(source) if source.parts[position].expr != source.expr);
        add_candidates(
            child,
            is_conditional || is_in_source || has_branches && position > 0,
            found,
        );
    }
    let is_computed = |part: &Expr| matches!(part, Expr::Source(_) | Expr::Hoisted(..));
    if let Expr::Lookup(lookup) = expr
        && is_long(lookup)
        && expr.guards().is_empty()
        && !(is_conditional && expr.any(&is_computed))
        && !found.contains(expr)
    {
        found.push(expr.clone());
    }
}

impl Cache<'_> {
    fn forget(&mut self, change: &Change) {
        for local in self.locals.iter_mut().filter(|local| local.is_current) {
            local.is_current = !self.invalidation.affects(change, &local.lookup);
        }
    }

    fn substitute(&self, expr: &mut Expr) {
        match self.locals.iter().rfind(|local| local.is_current && local.lookup == *expr) {
            Some(local) => *expr = Expr::Local(local.name.clone()),
            None => expr.children_mut().into_iter().for_each(|child| self.substitute(child)),
        }
    }

    fn items(&mut self, items: &mut [Item]) {
        let outer = self.locals.len();
        for position in 0..items.len() {
            let (item, later) = items[position..].split_first_mut().expect("position is in range");
            self.item(item, &later[..later.len().min(LOOK_AHEAD)], outer);
        }
        self.locals.truncate(outer);
    }

    fn item(&mut self, item: &mut Item, later: &[Item], outer: usize) {
        let (first, _) = item.statements();
        let operands = match self.ast[first].kind.is_loop() {
            true => Change::clone(&item.change),
            false => self.invalidation.of_operands(first),
        };
        // The locals of `ahead` hold the operands, so a lookup after them is in its right place.
        let is_hoisted = item.ahead.iter().any(|stmt| matches!(stmt, Stmt::Local(..)));
        self.forget(&operands);
        for lookup in self.candidates(item) {
            let is_stable = is_hoisted || !self.invalidation.affects(&operands, &lookup);
            let is_cached = self.locals.iter().any(|it| it.is_current && it.lookup == lookup);
            if is_stable && !is_cached && self.count_uses(&lookup, item, later) > 1 {
                let mut value = lookup.clone().unmarked();
                self.substitute(&mut value);
                item.ahead.extend(self.declare(lookup, value, outer));
            }
        }
        let change = item.change.clone();
        match &mut item.body {
            Body::Source { parts, blocks, .. } => {
                parts.iter_mut().for_each(|part| self.substitute(&mut part.value));
                let before: Vec<_> = self.locals.iter().map(|local| local.is_current).collect();
                for block in blocks {
                    self.items(&mut block.items);
                    self.locals.iter_mut().zip(&before).for_each(|(it, was)| it.is_current = *was);
                }
            }
            Body::Guard { tests, items } => {
                tests.iter_mut().for_each(|test| self.substitute(test));
                self.items(items);
            }
            Body::Lowered { stmts, .. } => {
                if matches!(stmts.first(), Some(Stmt::Make { .. })) {
                    return self.make(stmts, &change, later, outer);
                }
                stmts.iter_mut().flat_map(Stmt::children_mut).for_each(|it| self.substitute(it));
            }
        }
        self.forget(&change);
    }

    /// The helper that makes an object also returns it, which saves the lookup.
    fn make(&mut self, stmts: &mut [Stmt], change: &Change, later: &[Item], outer: usize) {
        let Some((first, setup)) = stmts.split_first_mut() else { return };
        let Stmt::Make { lookup, mut call } = first.clone() else { return };
        self.substitute(&mut call);
        self.forget(change);
        let is_used = !setup.is_empty() || self.count_later_uses(&lookup, later) > 0;
        let declaration = is_used.then(|| self.declare(lookup, call.clone(), outer)).flatten();
        *first = declaration.unwrap_or(Stmt::Call(call));
        setup.iter_mut().flat_map(Stmt::children_mut).for_each(|it| self.substitute(it));
    }

    fn candidates(&self, item: &Item) -> Vec<Expr> {
        let mut found = Vec::new();
        match &item.body {
            Body::Source { stmt, .. } if self.ast[*stmt].kind.is_loop() => {}
            Body::Source { parts, .. } => parts.iter().for_each(|part| {
                add_candidates(&part.value, self.is_conditional(part.expr), &mut found)
            }),
            Body::Guard { tests, .. } => add_candidates(&tests[0], false, &mut found),
            Body::Lowered { stmts, .. } => {
                let stmts = stmts.iter().take_while(|it| !matches!(it, Stmt::Make { .. }));
                stmts.flat_map(Stmt::children).for_each(|it| add_candidates(it, false, &mut found))
            }
        }
        found
    }

    /// Whether its statement may run without evaluating the expression.
    fn is_conditional(&self, expr: ExprId) -> bool {
        let ast = self.ast;
        let is_later = |first: ExprId| !ast[first].span.contains(ast[expr].span);
        matches!(&ast[ast[expr].stmt].kind, StmtKind::If { branches, .. } if is_later(branches[0].0))
            || ast.ancestors(expr).any(|around| match ast[around].kind {
                ExprKind::Binary { op: BinaryOp::And | BinaryOp::Or, left, .. } => is_later(left),
                ExprKind::If { .. } => true,
                _ => false,
            })
    }

    fn count_uses(&self, lookup: &Expr, item: &Item, later: &[Item]) -> usize {
        let mut uses = 0;
        item.each_expr(&mut |expr| uses += count(expr, lookup));
        // A lookup that needs no test reads as well as a local, unless the next line repeats it.
        let later = if lookup.may_be_nil() { later } else { &later[..later.len().min(1)] };
        match uses > 1 || self.invalidation.affects(&item.change, lookup) {
            true => uses,
            false => uses + self.count_later_uses(lookup, later),
        }
    }

    fn count_later_uses(&self, lookup: &Expr, later: &[Item]) -> usize {
        let mut uses = 0;
        for item in later {
            let is_affected = self.invalidation.affects(&item.change, lookup);
            if is_affected && (item.makes.is_some() || !matches!(item.body, Body::Lowered { .. })) {
                break;
            }
            item.each_expr(&mut |expr| uses += count(expr, lookup));
            if uses > 0 || is_affected {
                break;
            }
        }
        uses
    }

    /// `outer` counts the locals of the blocks around this one.
    fn declare(&mut self, lookup: Expr, value: Expr, outer: usize) -> Option<Stmt> {
        let Expr::Lookup(marked) = &lookup else { return None };
        let is_like =
            |local: &Cached| matches!(&local.lookup, Expr::Lookup(it) if it.noun == marked.noun);
        let stale = self.locals.iter().skip(outer).position(|it| !it.is_current && is_like(it));
        if let Some(position) = stale {
            let local = &mut self.locals[outer + position];
            (local.lookup, local.is_current) = (lookup, true);
            return Some(Stmt::Assign(Expr::Local(local.name.clone()), None, value));
        }
        let is_free = |name: &String| {
            self.names.is_free(name)
                && !self.parameters.contains(name)
                && !self.locals.iter().any(|it| it.name == *name)
        };
        let other = format!("{}Object", marked.noun);
        let wishes = [if self.names.is_free(&marked.noun) { marked.noun.as_str() } else { &other }];
        let name = numbered(&wishes).find(is_free)?;
        self.names.claim_local(self.func).then(|| {
            self.locals.push(Cached { name: name.clone(), lookup, is_current: true });
            Stmt::Local(vec![name], Some(value))
        })
    }
}
