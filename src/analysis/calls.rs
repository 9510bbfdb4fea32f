//! Who calls each function, and so which callbacks reach each piece of code.

use rustc_hash::FxHashMap;

use super::{Scopes, VarKind, Variable};
use crate::catalog::{self, Callback};
use crate::source::ast::{Ast, ExprId, ExprKind, FuncId, StmtKind};

/// A set of ways in which the engine enters a script.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Entries(u128);

impl Entries {
    const TOP_LEVEL: Self = Self(1);
    const UNKNOWN: Self = Self(2);

    fn of(callback: &Callback) -> Self {
        let index = catalog::callbacks().position(|known| std::ptr::eq(known, callback));
        index.and_then(|index| 4u128.checked_shl(index as u32)).map_or(Self::UNKNOWN, Self)
    }

    /// Nothing runs the code.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn has_top_level(self) -> bool {
        self.0 & Self::TOP_LEVEL.0 != 0
    }

    /// The function is stored, handed over, or global and left for other scripts to call.
    pub fn has_unknown(self) -> bool {
        self.0 & Self::UNKNOWN.0 != 0
    }

    /// By name alone: whether the dialect gets them is not considered.
    pub fn callbacks(self) -> impl Iterator<Item = &'static Callback> {
        let bits = self.0 >> 2;
        let candidates = catalog::callbacks().take((u128::BITS - bits.leading_zeros()) as usize);
        candidates
            .enumerate()
            .filter(move |(index, _)| bits >> index & 1 == 1)
            .map(|(_, callback)| callback)
    }
}

#[derive(Default)]
struct Node {
    callback: Option<&'static Callback>,
    /// Direct calls by name.
    callers: Vec<ExprId>,
    /// It is stored, handed over or called by other scripts, so `callers` may not be all.
    is_open: bool,
    returns: Vec<Option<ExprId>>,
    /// The functions that it calls or mentions.
    reaches: Vec<FuncId>,
    entries: Entries,
}

pub struct CallGraph {
    nodes: Vec<Node>,
    targets: FxHashMap<ExprId, FuncId>,
}

impl CallGraph {
    pub(super) fn new(ast: &Ast, scopes: &Scopes, called: &[String]) -> Self {
        let unnamed = |_| Node { is_open: true, ..Node::default() };
        let mut graph =
            Self { nodes: ast.funcs().map(unnamed).collect(), targets: FxHashMap::default() };
        graph.nodes[FuncId::MAIN.index()].entries = Entries::TOP_LEVEL;
        for node in &mut graph.nodes[1..] {
            node.entries = Entries::UNKNOWN;
        }
        scopes.variables().for_each(|variable| {
            graph.link(ast, variable, called.iter().any(|it| it == variable.name))
        });
        for stmt in ast.stmts() {
            if let StmtKind::Return(values) = &ast[stmt].kind {
                graph.nodes[ast[ast[stmt].block].func.index()]
                    .returns
                    .push(values.first().copied());
            }
        }
        graph.spread(ast);
        graph
    }

    /// Connects the functions that a variable holds with the places that use it.
    fn link(&mut self, ast: &Ast, variable: &Variable, is_called_by_others: bool) {
        let held = variable.writes.iter().filter_map(|write| match ast[write.value.expr()?].kind {
            ExprKind::Function(func) => Some(func),
            _ => None,
        });
        let held: Vec<FuncId> = held.collect();
        let Some(&last) = held.last() else { return };
        let is_global = variable.kind == VarKind::Global;
        let callback = catalog::callback(variable.name).filter(|_| is_global);
        let callers: Vec<ExprId> =
            variable.reads.iter().filter_map(|&read| ast.call_of(read)).collect();
        let is_open = callers.len() < variable.reads.len()
            || (is_global && callback.is_none() && (callers.is_empty() || is_called_by_others));
        let unknown = if is_open { Entries::UNKNOWN.0 } else { 0 };
        let entries = Entries(callback.map_or(0, |callback| Entries::of(callback).0) | unknown);
        for &func in &held {
            let node = &mut self.nodes[func.index()];
            (node.callback, node.entries) = (callback, entries);
            node.is_open = is_open || (held.len() > 1 && !callers.is_empty());
        }
        // Several functions under one name form a chain, which keeps the graph linear in size.
        for pair in held.windows(2) {
            self.nodes[pair[1].index()].reaches.push(pair[0]);
        }
        for &read in &variable.reads {
            self.nodes[ast.func_of(read).index()].reaches.push(last);
        }
        if variable.writes.len() == 1 {
            self.targets.extend(callers.iter().map(|&call| (call, last)));
        }
        self.nodes[last.index()].callers = callers;
    }

    fn spread(&mut self, ast: &Ast) {
        let mut pending: Vec<FuncId> = ast.funcs().collect();
        while let Some(func) = pending.pop() {
            let entries = self.nodes[func.index()].entries.0;
            for index in 0..self.nodes[func.index()].reaches.len() {
                let reached = self.nodes[func.index()].reaches[index];
                let known = &mut self.nodes[reached.index()].entries.0;
                if *known | entries != *known {
                    *known |= entries;
                    pending.push(reached);
                }
            }
        }
    }

    /// The callback that a global function is named after.
    pub fn callback(&self, func: FuncId) -> Option<&'static Callback> {
        self.nodes[func.index()].callback
    }

    /// The script's own direct calls of a function.
    pub fn callers(&self, func: FuncId) -> &[ExprId] {
        &self.nodes[func.index()].callers
    }

    /// Whether something besides the engine and [`Self::callers`] may call it.
    pub fn is_open(&self, func: FuncId) -> bool {
        self.nodes[func.index()].is_open
    }

    /// The script's function that a call is sure to run.
    pub fn target(&self, call: ExprId) -> Option<FuncId> {
        self.targets.get(&call).copied()
    }

    /// The first value of each `return`.
    pub fn returns(&self, func: FuncId) -> &[Option<ExprId>] {
        &self.nodes[func.index()].returns
    }

    pub fn entries(&self, func: FuncId) -> Entries {
        self.nodes[func.index()].entries
    }
}
