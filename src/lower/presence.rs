//! Where a tag that this script makes is sure to have its object.

use super::fractions::may_hold_point;
use super::tags::{Reference, Verb};
use crate::analysis::{Analysis, Piece};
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

/// What happens to one name in one script.
pub struct History<'r, 'a> {
    pub analysis: &'a Analysis<'a>,
    /// The calls that make it.
    pub makes: Vec<&'r Reference<'a>>,
    /// The calls that may destroy it.
    pub removals: Vec<&'r Reference<'a>>,
}

impl<'r, 'a> History<'r, 'a> {
    pub fn of(
        analysis: &'a Analysis<'a>,
        same_name: &[&'r Reference<'a>],
        removals: &[&'r Reference<'a>],
    ) -> Self {
        let overlaps = |other: &&Reference| {
            other.names.iter().any(|name| same_name[0].names.iter().any(|own| own.may_equal(name)))
        };
        Self {
            analysis,
            makes: same_name.iter().copied().filter(|r| matches!(r.verb, Verb::Make(_))).collect(),
            removals: removals.iter().copied().filter(overlaps).collect(),
        }
    }

    /// The make whose object the reference is sure to mean, and whose local is in scope there.
    pub fn binder(&self, reference: &Reference) -> Option<&'r Reference<'a>> {
        let (ast, site) = (self.analysis.ast, reference.call.expr);
        let make = *self.makes.iter().rfind(|make| make.call.expr < site)?;
        let holes = reference
            .pieces
            .iter()
            .filter_map(|piece| piece.hole())
            .flat_map(|hole| ast.descendants(hole));
        if reference
            .pieces
            .iter()
            .filter_map(Piece::hole)
            .any(|it| may_hold_point(self.analysis, it))
        {
            return None;
        }
        let writes = holes
            .filter_map(|part| self.analysis.scopes.variable_of(part))
            .flat_map(|variable| &variable.writes);
        let others = self.removals.iter().chain(&self.makes).map(|other| other.call.expr);
        let mut changes = others
            .filter(|&other| other != make.call.expr && other != site)
            .chain(writes.map(|write| write.target));
        let from = ast[make.call.expr].stmt;
        let outermost = sibling_after(ast, from, ast[site].stmt)?;
        // In a loop, a change that stands after the reference also comes before it.
        let in_loop = ast
            .enclosing(ast[site].stmt)
            .take_while(|&stmt| stmt >= outermost)
            .any(|stmt| ast[stmt].kind.is_loop());
        let end = if in_loop { ast[outermost].span.end() } else { ast[site].span.start() };
        let is_between =
            |change: ExprId| (ast[from].span.end()..end).contains(&ast[change].span.start());
        (!changes.any(is_between)).then_some(make)
    }

    /// Whether a make has run before the expression does. Says nothing of removals.
    pub fn is_made_before(&self, site: ExprId) -> bool {
        let makers: Vec<_> =
            self.makes.iter().flat_map(|make| self.making_statements(make.call.expr, 0)).collect();
        self.follows(&makers, site, 0)
    }

    /// A make's statement, and the calls of functions that always run it.
    fn making_statements(&self, call: ExprId, depth: usize) -> Vec<StmtId> {
        let (ast, stmt) = (self.analysis.ast, self.analysis.ast[call].stmt);
        if !matches!(ast[stmt].kind, StmtKind::Call(whole) if whole == call) {
            return Vec::new();
        }
        let callers = if depth < MAX_DEPTH && always_runs(ast, stmt) {
            self.analysis.graph.callers(ast.func_of(call))
        } else {
            &[]
        };
        callers
            .iter()
            .flat_map(|&caller| self.making_statements(caller, depth + 1))
            .chain([stmt])
            .collect()
    }

    fn follows(&self, makers: &[StmtId], site: ExprId, depth: usize) -> bool {
        let Analysis { ast, graph, .. } = self.analysis;
        let func = ast.func_of(site);
        if makers.iter().any(|&maker| sibling_after(ast, maker, ast[site].stmt).is_some()) {
            return true;
        }
        let precedes = |callback: &str| {
            makers.iter().filter(|&&maker| always_runs(ast, maker)).any(|&maker| {
                match ast[ast[maker].block].func {
                    FuncId::MAIN => true,
                    made_in => match graph
                        .callback(made_in)
                        .filter(|_| self.is_last_definition(made_in))
                        .map(|c| c.name)
                    {
                        Some("onCreate") => callback != "onCreate",
                        Some("onCreatePost") => !EARLY_CALLBACKS.contains(&callback),
                        _ => false,
                    },
                }
            })
        };
        let callers = graph.callers(func);
        let is_entered_after = match graph.callback(func) {
            Some(callback) => precedes(callback.name),
            // Other scripts, if any, call it while the song plays.
            None => {
                !graph.is_open(func)
                    || callers.is_empty()
                        && graph.entries(func).callbacks().all(|c| precedes(c.name))
                        && precedes("onUpdate")
                        && !graph.entries(func).has_top_level()
            }
        };
        func != FuncId::MAIN
            && depth < MAX_DEPTH
            && is_entered_after
            && callers.iter().all(|&caller| self.follows(makers, caller, depth + 1))
    }

    fn is_last_definition(&self, func: FuncId) -> bool {
        let Analysis { ast, graph, scopes, .. } = self.analysis;
        let last =
            graph.callback(func).and_then(|callback| scopes.global(callback.name)?.writes.last());
        last.is_some_and(|last| {
            last.value.expr() == ast[func].expr
                && ast[ast[last.target].stmt].block == ast[FuncId::MAIN].body
        })
    }

    /// Whether an earlier object may still have the name when this make runs.
    pub fn may_replace_one(&self, make: &Reference) -> bool {
        let (ast, site) = (self.analysis.ast, make.call.expr);
        let is_earlier = |other: ExprId| {
            ast.func_of(other) != ast.func_of(site)
                || other < site && !exclude_each_other(ast, other, site)
        };
        !self.runs_once(site, 0) || self.makes.iter().any(|other| is_earlier(other.call.expr))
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
fn sibling_after(ast: &Ast, first: StmtId, later: StmtId) -> Option<StmtId> {
    ast.enclosing(later).find(|&stmt| ast[stmt].block == ast[first].block && stmt > first)
}

/// Whether the statement runs whenever its function does.
fn always_runs(ast: &Ast, stmt: StmtId) -> bool {
    let block = &ast[ast[stmt].block];
    let before = ast.stmts().take_while(|&other| other < stmt).skip(block.stmts[0].index());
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
