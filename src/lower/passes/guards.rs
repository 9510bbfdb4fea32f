//! Fewer tests for objects that may be missing: none for an object that is known to be there, and
//! one around a run of statements that all need the same object.

use std::rc::Rc;

use crate::lower::invalidation::{Change, Invalidation};
use crate::lower::ir::{Block, Body, Expr, Item, Literal, Missing, Part};
use crate::source::ast::{Ast, BinaryOp, ExprId, ExprKind, StmtId, StmtKind};

/// Keeps the work for a very long function linear.
const MAX_KNOWN: usize = 64;

pub fn share(body: &mut Block, ast: &Ast, invalidation: &Invalidation) {
    let pass = Guards { ast, invalidation };
    pass.assume(&mut body.items, Vec::new());
    pass.merge(&mut body.items);
    pass.assume(&mut body.items, Vec::new());
}

struct Guards<'p> {
    ast: &'p Ast,
    invalidation: &'p Invalidation<'p>,
}

/// Marks the known lookups in an expression as sure.
fn mark(expr: &mut Expr, known: &[Expr]) {
    expr.rewrite(&mut |part| {
        if part.may_be_nil()
            && known.contains(part)
            && let Expr::Lookup(lookup) = part
        {
            lookup.may_be_nil = false;
        }
    });
}

fn common(mut tests: Vec<Expr>, others: &[Expr]) -> Vec<Expr> {
    tests.retain(|test| others.contains(test));
    tests
}

impl Guards<'_> {
    fn forget(&self, known: &mut Vec<Expr>, change: &Change) {
        known.retain(|lookup| !self.invalidation.affects(change, lookup));
    }

    /// Drops the tests for the `known` lookups, and for those that the items make or test.
    fn assume(&self, items: &mut Vec<Item>, mut known: Vec<Expr>) {
        for mut item in std::mem::take(items) {
            let (first, _) = item.statements();
            let mut inside = known.clone();
            match self.ast[first].kind.is_loop() || !item.ahead.is_empty() {
                true => self.forget(&mut inside, &item.change),
                false => self.forget(&mut inside, &self.invalidation.of_operands(first)),
            }
            self.forget(&mut known, &item.change);
            known.extend(item.makes.clone());
            known.drain(..known.len().saturating_sub(MAX_KNOWN));
            match &mut item.body {
                Body::Lowered { .. } => {
                    item.children_mut().into_iter().for_each(|it| mark(it, &inside))
                }
                Body::Source { parts, blocks, .. } => {
                    self.assume_in_source(first, parts, blocks, inside)
                }
                Body::Guard { tests, items: guarded } => {
                    tests.retain(|test| !inside.contains(test));
                    inside.extend(tests.iter().cloned());
                    self.assume(guarded, inside);
                    if tests.is_empty() {
                        guarded[0].ahead.splice(..0, item.ahead);
                        items.append(guarded);
                        continue;
                    }
                }
            }
            items.push(item);
        }
    }

    fn assume_in_source(
        &self,
        stmt: StmtId,
        parts: &mut [Part],
        blocks: &mut [Block],
        known: Vec<Expr>,
    ) {
        parts.iter_mut().for_each(|part| mark(&mut part.value, &known));
        let is_quiet = !self.invalidation.of_operands(stmt).is_observable();
        let branches = match &self.ast[stmt].kind {
            StmtKind::If { branches, .. } if is_quiet => &branches[..],
            _ => &[],
        };
        for (position, block) in blocks.iter_mut().enumerate() {
            let mut known = known.clone();
            if let Some(&(condition, _)) = branches.get(position) {
                self.assume_in_condition(condition, parts, &mut known);
            }
            self.assume(&mut block.items, known);
        }
    }

    /// In `gf and gf.x > 0 and …`, what follows a test needs no test of its own.
    fn assume_in_condition(&self, condition: ExprId, parts: &mut [Part], known: &mut Vec<Expr>) {
        let condition = self.ast.unwrapped(condition);
        if let ExprKind::Binary { op: BinaryOp::And, left, right } = self.ast[condition].kind {
            self.assume_in_condition(left, parts, known);
            return self.assume_in_condition(right, parts, known);
        }
        let is_inside =
            |part: &&mut Part| self.ast[condition].span.contains(self.ast[part.expr].span);
        parts.iter_mut().filter(is_inside).for_each(|part| mark(&mut part.value, known));
        known.extend(self.implied_by(condition, parts));
    }

    /// The lookups that find their objects whenever the condition holds.
    fn implied_by(&self, condition: ExprId, parts: &[Part]) -> Vec<Expr> {
        let condition = self.ast.unwrapped(condition);
        let part = parts.iter().find(|part| part.expr == condition).map(|part| &part.value);
        match (part, &self.ast[condition].kind) {
            (Some(Expr::Read(value, Missing::Nil)), _) => value.guards(),
            (Some(Expr::Binary(BinaryOp::NotEqual, tested, other)), _)
                if **other == Expr::Literal(Literal::Nil) && tested.may_be_nil() =>
            {
                tested.guards_and_self()
            }
            (None, &ExprKind::Binary { op: BinaryOp::And, left, right }) => {
                [self.implied_by(left, parts), self.implied_by(right, parts)].concat()
            }
            (None, &ExprKind::Binary { op: BinaryOp::Or, left, right }) => {
                common(self.implied_by(left, parts), &self.implied_by(right, parts))
            }
            _ => Vec::new(),
        }
    }

    /// The lookups without which the item does nothing.
    fn required_by(&self, item: &Item) -> Vec<Expr> {
        let (stmt, parts, blocks) = match &item.body {
            _ if !item.ahead.is_empty() => return Vec::new(),
            Body::Guard { tests, .. } => return tests.clone(),
            Body::Source { stmt, parts, blocks } => (*stmt, parts, blocks),
            Body::Lowered { .. } => return Vec::new(),
        };
        let StmtKind::If { branches, .. } = &self.ast[stmt].kind else { return Vec::new() };
        if self.invalidation.of_operands(stmt).has_effects {
            return Vec::new();
        }
        let needs = blocks.iter().enumerate().map(|(position, block)| {
            let condition = branches.get(position).map(|branch| branch.0);
            let mut tests = condition.map(|it| self.implied_by(it, parts)).unwrap_or_default();
            // A branch that may be taken without the object must do nothing then.
            if let [only] = &block.items[..] {
                tests.extend(self.required_by(only));
            }
            tests
        });
        needs.reduce(|all, next| common(all, &next)).unwrap_or_default()
    }

    /// How often the item tests for the lookup.
    fn count_tests(item: &Item, lookup: &Expr) -> usize {
        let mut count = 0;
        item.each_expr(&mut |expr| {
            let is_test = |part: &Expr| matches!(part, Expr::Read(value, _) if value.guards().contains(lookup));
            count += usize::from(expr == lookup || expr.any(&is_test));
        });
        count
    }

    fn merge(&self, items: &mut Vec<Item>) {
        for item in items.iter_mut() {
            if let Body::Source { blocks, .. } = &mut item.body {
                blocks.iter_mut().for_each(|block| self.merge(&mut block.items));
            }
        }
        self.merge_runs(items);
    }

    fn merge_runs(&self, items: &mut Vec<Item>) {
        let mut rest = std::mem::take(items).into_iter().peekable();
        while let Some(first) = rest.next() {
            let Some(test) = self.required_by(&first).into_iter().next() else {
                items.push(first);
                continue;
            };
            let (mut change, mut run) = (Change::clone(&first.change), vec![first]);
            while !self.invalidation.affects(&change, &test)
                && let Some(next) = rest.next_if(|it| self.required_by(it).first() == Some(&test))
            {
                change.add(&next.change);
                run.push(next);
            }
            if matches!(&run[..], [only] if Self::count_tests(only, &test) < 2 || matches!(only.body, Body::Guard { .. }))
            {
                items.append(&mut run);
                continue;
            }
            self.assume(&mut run, vec![test.clone()]);
            self.merge_runs(&mut run);
            let mut tests = vec![test];
            if let [Item { body: Body::Guard { tests: inner, items }, .. }] = &mut run[..] {
                tests.append(inner);
                run = std::mem::take(items);
            }
            let body = Body::Guard { tests, items: run };
            items.push(Item { ahead: Vec::new(), body, change: Rc::new(change), makes: None });
        }
    }
}
