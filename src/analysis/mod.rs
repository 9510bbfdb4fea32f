//! What a script means: variables, values, when code runs, and what it does to the engine.
//!
//! Rules and lowering both read this. [`Analysis`] is about one script, and [`ModIndex`] about all
//! the scripts of a mod.

mod access;
mod calls;
mod completion_handlers;
mod engine_type;
mod facts;
mod forwarding;
mod guards;
mod handed_functions;
mod index;
mod origins;
mod path;
mod path_access;
mod pattern;
mod proxy_access;
mod psych;
mod purity;
mod results;
mod scope;
mod summary;
mod template;
mod timing;
mod types;
mod words;

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

pub use access::{Access, Form, Key, Root, Step, Usage};
pub use calls::{CallGraph, Entries};
pub use completion_handlers::{COMPLETIONS, Wait};
pub use engine_type::Ty;
pub use handed_functions::HandedFunction;
pub use index::{Holder, ModIndex, ScriptContext, ScriptText, Search};
pub use path::{exact_text, path_steps};
pub use pattern::Pattern;
pub use psych::PsychCall;
pub use scope::{Assigned, Scopes, VarId, VarKind, Variable, Write};
use summary::Summary;
pub use summary::{Act, Mention, Namespace};
pub use template::{Constant, Piece};
pub use types::Types;
pub use words::Words;

use crate::catalog::{Dialect, Moment};
use crate::project::Role;
use crate::source::ast::Ast;

pub struct Analysis<'a> {
    pub ast: &'a Ast,
    pub dialect: Dialect,
    pub role: Role,
    pub scopes: Scopes<'a>,
    pub graph: CallGraph,
    /// Calls of the `.lua` API, innermost first. In a `.lscript` these are leftovers that fail.
    pub psych_calls: Vec<PsychCall<'a>>,
    /// Every engine access in either dialect's form, ordered by expression.
    pub accesses: Vec<Access>,
    pub summary: Summary,
    values: Vec<types::Value>,
    /// For each function.
    moments: Vec<(Moment, Moment)>,
    waits: OnceLock<Vec<Wait>>,
    words: OnceLock<Words>,
    haxe_words: OnceLock<Words>,
    quoted_classes: OnceLock<FxHashSet<u64>>,
}

impl<'a> Analysis<'a> {
    pub fn new(ast: &'a Ast, dialect: Dialect, role: &Role) -> Self {
        Self::with_called(ast, dialect, role, &[])
    }

    /// `called` has the global functions that other scripts call too.
    fn with_called(ast: &'a Ast, dialect: Dialect, role: &Role, called: &[String]) -> Self {
        let scopes = Scopes::new(ast);
        let mut analysis = Self {
            ast,
            dialect,
            role: role.clone(),
            graph: CallGraph::new(ast, &scopes, called),
            scopes,
            psych_calls: Vec::new(),
            accesses: Vec::new(),
            summary: Summary::default(),
            values: Vec::new(),
            moments: Vec::new(),
            waits: OnceLock::new(),
            words: OnceLock::new(),
            haxe_words: OnceLock::new(),
            quoted_classes: OnceLock::new(),
        };
        // Each step reads the ones before it.
        analysis.moments = ast.funcs().map(|func| analysis.moments_of(func)).collect();
        analysis.psych_calls = analysis.find_psych_calls();
        analysis.summary = analysis.summarise_arguments();
        analysis.accesses = analysis.find_path_accesses();
        analysis.values = analysis.infer_values();
        let proxies = analysis.find_proxy_accesses();
        analysis.accesses.extend(proxies);
        analysis.accesses.sort_by_cached_key(|access| access.expr);
        let mut mentions = std::mem::take(&mut analysis.summary.mentions);
        mentions.extend(analysis.summarise_accesses());
        analysis.summary = Summary::new(mentions);
        analysis
    }
}

#[cfg(test)]
mod tests;
