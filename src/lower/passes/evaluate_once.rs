//! A Psych function gets each argument once and in order, before it looks anything up. Its new
//! form may reorder an argument, repeat it, drop it, or put it under a guard.

use crate::analysis::PsychCall;
use crate::lower::build::Builder;
use crate::lower::ir::{Expr, Stmt};
use crate::lower::names::numbered;
use crate::lower::reason::{LowerResult, ReasonKind, refuse};
use crate::source::ast::{BinaryOp, ExprId, ExprKind};

/// One of the author's expressions in the new form, and whether it may be skipped there.
type Use = (ExprId, bool);

fn add_uses(expr: &Expr, is_conditional: bool, uses: &mut Vec<Use>) {
    if let Expr::Source(source) = expr {
        return uses.push((source.expr, is_conditional));
    }
    if let Expr::Read(value, _) = expr {
        let tests = value.guards();
        tests.iter().for_each(|test| add_uses(test, true, uses));
        return add_uses(value, is_conditional || !tests.is_empty(), uses);
    }
    let has_branches = matches!(expr, Expr::If(_) | Expr::Binary(BinaryOp::And | BinaryOp::Or, ..));
    for (position, child) in expr.children().into_iter().enumerate() {
        add_uses(child, is_conditional || has_branches && position > 0, uses);
    }
}

/// The calls in the arguments that have effects, without those inside another.
fn effects(b: &Builder, expr: ExprId, found: &mut Vec<ExprId>) {
    let is_call = matches!(b.ast[expr].kind, ExprKind::Call { .. });
    match is_call && b.invalidation.of_expr(expr).has_effects {
        true => found.push(expr),
        false => b.ast[expr].kind.each_child(|child| effects(b, child, found)),
    }
}

fn effects_of(b: &Builder, call: &PsychCall) -> Vec<ExprId> {
    let mut found = Vec::new();
    call.args.iter().for_each(|&arg| effects(b, arg, &mut found));
    found
}

fn is_once_and_in_order(b: &Builder, effects: &[ExprId], uses: &[Use]) -> bool {
    let evaluated = uses.iter().flat_map(|&(source, is_conditional)| {
        let inside = effects.iter().filter(move |&&it| b.ast[source].span.contains(b.ast[it].span));
        inside.map(move |&effect| (effect, is_conditional))
    });
    evaluated.eq(effects.iter().map(|&effect| (effect, false)))
}

/// An expression can hold no local, so its form must be right as it is.
pub fn check_value(b: &Builder, call: &PsychCall, value: &Expr) -> LowerResult<()> {
    let mut uses = Vec::new();
    add_uses(value, false, &mut uses);
    match is_once_and_in_order(b, &effects_of(b, call), &uses) {
        true => Ok(()),
        false => {
            refuse(ReasonKind::SideEffects, "an argument with effects would not run exactly once")
        }
    }
}

/// Moves arguments into locals where that is needed, and gives their declarations.
pub fn hoist(
    b: &mut Builder,
    call: &PsychCall,
    guards: &mut [Expr],
    stmts: &mut [Stmt],
) -> LowerResult<Vec<Stmt>> {
    let mut effects = effects_of(b, call);
    // A read in a later statement of the form would see what the earlier ones did.
    let mut later = Vec::new();
    stmts.iter().skip(1).flat_map(Stmt::children).for_each(|it| add_uses(it, false, &mut later));
    let mut later_reads = later.iter().flat_map(|(source, _)| b.ast.descendants(*source));
    let late_read = later_reads.find(|&it| b.analysis.psych_call(it).is_some());
    effects.extend(late_read.filter(|_| effects.is_empty()));
    let Some(&last) = effects.last() else { return Ok(Vec::new()) };
    let mut uses = Vec::new();
    guards.iter().for_each(|guard| add_uses(guard, true, &mut uses));
    for stmt in &*stmts {
        let is_conditional = !guards.is_empty() || matches!(stmt, Stmt::If(..));
        stmt.children().into_iter().for_each(|it| add_uses(it, is_conditional, &mut uses));
    }
    // `f()` in `game.dad.x = f()` may replace dad, or a variable that another argument reads.
    let is_observable =
        late_read.is_some() || effects.iter().any(|&it| b.invalidation.of_expr(it).is_observable());
    if !is_observable && is_once_and_in_order(b, &effects, &uses) {
        return Ok(Vec::new());
    }
    let (ast, end) = (b.ast, b.ast[last.max(late_read.unwrap_or(last))].span.end());
    let holds = |outer: ExprId, inner: ExprId| ast[outer].span.contains(ast[inner].span);
    let must_move = |&source: &ExprId| {
        effects.iter().any(|&effect| holds(source, effect))
            || is_observable
                && ast[source].span.start() < end
                && b.analysis.constant(source).is_none()
    };
    let mut moved: Vec<_> = uses.iter().map(|(source, _)| *source).filter(must_move).collect();
    let dropped: Vec<_> =
        effects.iter().filter(|&&it| !moved.iter().any(|&by| holds(by, it))).collect();
    moved.extend(dropped);
    moved.sort_by_key(|&it| ast[it].span);
    moved.dedup();
    let overlaps = moved.windows(2).any(|pair| ast[pair[0]].span.end() > ast[pair[1]].span.start());
    if overlaps || !moved.iter().all(|_| b.names.claim_local(ast.func_of(call.expr))) {
        return refuse(
            ReasonKind::SideEffects,
            "an argument with effects would not run exactly once",
        );
    }
    let names: Vec<_> =
        numbered(&["value"]).take(moved.len()).map(|it| b.names.shared(&it)).collect();
    let exprs = guards.iter_mut().chain(stmts.iter_mut().flat_map(|stmt| match stmt {
        Stmt::Make { lookup, call } => vec![lookup, call],
        other => other.children_mut(),
    }));
    let mut replace = |part: &mut Expr| {
        if let Expr::Source(source) = part
            && let Some(position) = moved.iter().position(|&it| it == source.expr)
        {
            *part = Expr::Hoisted(source.expr, names[position].clone());
        }
    };
    exprs.for_each(|expr| expr.rewrite(&mut replace));
    Ok(moved
        .into_iter()
        .zip(names)
        .map(|(it, name)| Stmt::Local(vec![name], Some(b.source(it))))
        .collect())
}
