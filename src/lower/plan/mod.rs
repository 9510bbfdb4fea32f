//! What must be decided for the whole script before any call is lowered to a `.lscript`.

mod callbacks;
mod definite_creation;
mod globals;
mod handed_functions;
mod mirrored_globals;
pub mod obstacles;
pub mod renames;
mod tags;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

pub use callbacks::{is_always_defined, is_stub};
pub use tags::{Declared, Tag};

use super::build::Builder;
use super::ir::{Expr, Stmt};
use crate::analysis::VarId;
use crate::catalog::Dialect;
use crate::source::ast::{ExprId, FuncId};

#[derive(Default)]
pub struct Plan {
    /// What stands for an expression, such as a live field for one of the engine's variables.
    pub replaced: FxHashMap<ExprId, Expr>,
    /// The objects that are given functions.
    pub wrapped: FxHashSet<ExprId>,
    pub renamed: FxHashMap<VarId, String>,
    /// The variables that the output declares anew, under the names that they have.
    pub redeclared: FxHashSet<VarId>,
    /// The sprites and texts that this script makes, by their tags.
    pub tags: FxHashMap<String, Tag>,
    /// A callback's new parameters, and the statements that open its body.
    pub functions: FxHashMap<FuncId, (Option<Vec<String>>, Vec<Stmt>)>,
    /// For a note callback's index, the parameter that holds the note itself.
    pub notes: FxHashMap<VarId, String>,
    /// The variables of loops that now count from 1.
    pub counts_from_one: FxHashSet<VarId>,
    /// For the top of the script, below the helpers.
    pub declarations: Vec<Stmt>,
    /// The callbacks that the script lacked: the name, the parameters and the body.
    pub added_callbacks: Vec<(&'static str, Vec<String>, Vec<Stmt>)>,
    /// The script's functions that the Haxe helpers call by name.
    pub relayed: IndexSet<String>,
    /// The script has code for the game-over screen.
    pub watches_game_over: bool,
    /// Statements that must run first in a callback. `$a` in them is its first argument.
    hooks: IndexMap<&'static str, Vec<Stmt>>,
    /// The name that a callback's first argument is to have.
    parameter_names: FxHashMap<&'static str, String>,
}

impl Builder<'_> {
    pub fn plan(&mut self) {
        self.plan_game_over();
        if self.target.is_lscript() {
            self.plan_tags();
            self.plan_globals();
            self.plan_callbacks();
        }
        // In a `.lua` they never ran, so a migration must not wake them.
        if self.analysis.dialect == Dialect::LScript {
            self.plan_handed_functions();
        }
    }
}
