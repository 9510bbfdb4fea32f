//! Where a tag that this script makes is sure to have its object.

use crate::analysis::{Act, Analysis, Namespace, ScriptContext};
use crate::source::ast::{Ast, ExprId, FuncId, StmtId, StmtKind};

/// How many calls deep the search goes, in either direction.
const MAX_DEPTH: usize = 3;

/// The callbacks that can run before `onCreatePost` has.
const EARLY_CALLBACKS: [&str; 10] = [
    "onCreate",
    "onCreatePost",
    "onStartCountdown",
    "onCountdownStarted",
    "preModifierRegister",
    "postModifierRegister",
    "onMoveCamera",
    "onRecalculateRating",
    "onUpdateScore",
    "eventEarlyTrigger",
];

pub struct Creation<'a> {
    pub script: ScriptContext<'a>,
    pub analysis: &'a Analysis<'a>,
    /// The calls that make the tag.
    pub makes: Vec<ExprId>,
}

impl Creation<'_> {
    /// Whether a make has run before the expression does. Says nothing of removals.
    pub fn is_made_before(&self, site: ExprId) -> bool {
        let makers: Vec<_> =
            self.makes.iter().flat_map(|&make| self.making_statements(make, 0)).collect();
        self.follows(&makers, site, 0)
    }

    /// A make's statement, and the calls of functions that always run it.
    fn making_statements(&self, call: ExprId, depth: usize) -> Vec<StmtId> {
        let (ast, stmt) = (self.analysis.ast, self.analysis.ast[call].stmt);
        if !matches!(ast[stmt].kind, StmtKind::Call(whole) if whole == call) {
            return Vec::new();
        }
        let is_certain = depth < MAX_DEPTH && always_runs(ast, stmt);
        let callers = self.analysis.graph.callers(ast.func_of(call)).iter().filter(|_| is_certain);
        callers
            .flat_map(|&caller| self.making_statements(caller, depth + 1))
            .chain([stmt])
            .collect()
    }

    fn follows(&self, makers: &[StmtId], site: ExprId, depth: usize) -> bool {
        let Analysis { ast, graph, .. } = self.analysis;
        if makers.iter().any(|&maker| sibling_after(ast, maker, ast[site].stmt).is_some()) {
            return true;
        }
        let precedes = |callback: &str| {
            let mut functions = makers
                .iter()
                .filter(|&&it| always_runs(ast, it))
                .map(|&it| ast[ast[it].block].func);
            functions.any(|func| {
                match graph
                    .callback(func)
                    .filter(|_| self.is_last_definition(func))
                    .map(|it| it.name)
                {
                    Some("onCreate") => callback != "onCreate",
                    Some("onCreatePost") => !self.may_be_early(callback),
                    _ => func == FuncId::MAIN,
                }
            })
        };
        let func = ast.func_of(site);
        let is_entered_after =
            graph.callback(func).map_or(!graph.is_open(func), |callback| precedes(callback.name));
        // A global function that no script calls never runs.
        let is_unused = graph.callers(func).is_empty()
            && graph.callback(func).is_none()
            && precedes("onUpdate")
            && self.is_named(func);
        func != FuncId::MAIN
            && depth < MAX_DEPTH
            && (is_entered_after || is_unused)
            && graph.callers(func).iter().all(|&caller| self.follows(makers, caller, depth + 1))
    }

    fn is_named(&self, func: FuncId) -> bool {
        let Analysis { ast, scopes, .. } = self.analysis;
        let statement = ast[func].expr.map(|it| &ast[ast[it].stmt].kind);
        matches!(statement, Some(&StmtKind::Function { target, .. }) if scopes.variable_of(target).is_some_and(|it| it.reads.is_empty()))
    }

    fn may_be_early(&self, callback: &str) -> bool {
        let triggers_early = |it: &Analysis| {
            let mut entries =
                it.summary.all(Namespace::Event, Act::Use).map(|event| it.entries(event.expr));
            entries.any(|it| {
                it.has_top_level() || it.callbacks().any(|it| EARLY_CALLBACKS.contains(&it.name))
            })
        };
        EARLY_CALLBACKS.contains(&callback)
            || callback == "onEvent" && self.script.everyone().any(triggers_early)
    }

    fn is_last_definition(&self, func: FuncId) -> bool {
        let Analysis { ast, graph, scopes, .. } = self.analysis;
        let last =
            graph.callback(func).and_then(|callback| scopes.global(callback.name)?.writes.last());
        last.is_some_and(|last| {
            last.value.expr() == ast[func].expr && runs_at_load(ast, ast[last.target].stmt)
        })
    }

    /// Whether an earlier object may still have the tag when this make runs.
    pub fn may_replace_one(&self, make: ExprId) -> bool {
        let ast = self.analysis.ast;
        let is_earlier = |&other: &ExprId| {
            ast.func_of(other) != ast.func_of(make)
                || other < make && !exclude_each_other(ast, other, make)
        };
        !self.runs_once(make, 0) || self.makes.iter().any(is_earlier)
    }

    fn runs_once(&self, site: ExprId, depth: usize) -> bool {
        let Analysis { ast, graph, .. } = self.analysis;
        let func = ast.func_of(site);
        let is_entered_once = match (graph.callback(func), graph.callers(func)) {
            (Some(callback), []) => matches!(
                callback.name,
                "onCreate" | "onCreatePost" | "onSongStart" | "onCountdownStarted"
            ),
            (None, &[caller]) => {
                depth < MAX_DEPTH && !graph.is_open(func) && self.runs_once(caller, depth + 1)
            }
            _ => func == FuncId::MAIN,
        };
        is_entered_once && !ast.enclosing(ast[site].stmt).any(|stmt| ast[stmt].kind.is_loop())
    }
}

/// The later statement of `first`'s block that is or holds `later`.
pub fn sibling_after(ast: &Ast, first: StmtId, later: StmtId) -> Option<StmtId> {
    ast.enclosing(later).find(|&stmt| ast[stmt].block == ast[first].block && stmt > first)
}

/// Whether the statement is at the top level, and no `return` can come before it.
pub fn runs_at_load(ast: &Ast, stmt: StmtId) -> bool {
    ast[ast[stmt].block].func == FuncId::MAIN && always_runs(ast, stmt)
}

/// Whether the statement runs whenever its function does.
fn always_runs(ast: &Ast, stmt: StmtId) -> bool {
    let block = &ast[ast[stmt].block];
    let before = ast.stmts().take(stmt.index()).skip(block.stmts[0].index());
    let mut returns = before.filter(|&other| matches!(ast[other].kind, StmtKind::Return(_)));
    block.owner.is_none() && !returns.any(|other| ast[ast[other].block].func == block.func)
}

/// Whether the two stand in different branches of one `if`.
fn exclude_each_other(ast: &Ast, a: ExprId, b: ExprId) -> bool {
    let blocks = |expr: ExprId| ast.enclosing(ast[expr].stmt).map(|stmt| ast[stmt].block);
    blocks(a).any(|x| {
        blocks(b).any(|y| x != y && ast[x].owner.is_some() && ast[x].owner == ast[y].owner)
    })
}
