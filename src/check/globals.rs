//! Globals that are read and never set. The cause of each decides which rule reports it.

use super::context::Context;
use crate::analysis::{Act, Namespace, VarKind, Variable};
use crate::catalog::{self, LScriptGlobalKind, NewerName};
use crate::source::ast::{BinaryOp, ExprId, ExprKind};

pub enum Cause {
    OtherDialect,
    NewerPsych(&'static NewerName),
    LuaJit,
    /// A Haxe type that leaves nothing to reach at run time.
    Abstract,
    Unknown,
}

pub struct MissingGlobal<'a> {
    pub name: &'a str,
    pub cause: Cause,
    /// The reads that no test protects; never empty.
    pub reads: Vec<ExprId>,
}

pub fn missing_globals<'a>(cx: &Context<'a>) -> Vec<MissingGlobal<'a>> {
    let unset = cx
        .analysis
        .scopes
        .variables()
        .filter(|global| global.kind == VarKind::Global && global.writes.is_empty());
    let missing = unset.filter(|global| !is_given(cx, global));
    let unguarded = missing.filter_map(|global| {
        let cause = cause(cx, global.name);
        let reads = unguarded_reads(cx, global, &cause);
        (!reads.is_empty() && !cx.may_get_global(global.name)).then_some(MissingGlobal {
            name: global.name,
            cause,
            reads,
        })
    });
    unguarded.collect()
}

fn has_hidden_globals(cx: &Context) -> bool {
    let is_passed = |&read: &ExprId| {
        let parent = cx.ast[read].parent.map(|parent| &cx.ast[parent].kind);
        matches!(parent, Some(&ExprKind::Call { callee, .. }) if matches!(cx.ast.code(callee), "setmetatable" | "rawset"))
    };
    cx.scopes.global("setfenv").is_some()
        || cx.scopes.global("_G").is_some_and(|all| all.reads.iter().any(is_passed))
}

/// `null` is nil, which is just what its author means.
fn is_given(cx: &Context, global: &Variable) -> bool {
    let name = global.name;
    if cx.is_lua()
        && let Some(function) = catalog::function(name)
    {
        return function.platform != if cx.is_state() { "defined:song" } else { "defined:menu" };
    }
    if catalog::lscript_global(name).is_some() && !cx.is_lua() {
        return global.reads.iter().all(|&read| cx.injected(read).is_some());
    }
    cx.is_given(name)
        || name == "null"
        || name.starts_with("__pklua_")
        || name.starts_with("__lscript_")
        || is_imported(cx, name)
}

fn is_imported(cx: &Context, name: &str) -> bool {
    let binds_all = |path: Option<&str>| {
        let Some(path) = path else { return true };
        path.strip_suffix(".*").is_some_and(|class| {
            catalog::class(class).is_none_or(|class| class.static_member(name).is_some())
        })
    };
    cx.imported_names().any(|(bound, _)| bound == name)
        || cx.imports().any(|(_, path)| binds_all(path))
}

impl Context<'_> {
    /// Whether the script loads code into its own globals, or is such code.
    pub fn shares_globals(&self) -> bool {
        self.is_module()
            || ["require", "dofile"].iter().any(|name| self.scopes.global(name).is_some())
    }

    /// Whether something besides the script's plain assignments may set this global.
    pub fn may_get_global(&self, name: &str) -> bool {
        let is_computed = |&key: &ExprId| self.patterns(key).iter().any(|set| set.matches(name));
        let is_shared = || {
            !catalog::words("luajit").contains(&name)
                && (!self.in_a_mod() || self.script.is_global_shared(name))
        };
        has_hidden_globals(self)
            || self.scopes.computed_globals.iter().any(is_computed)
            || self.input.settings.has_global(name)
            || self.is_named_in_mod(name, |set| {
                set.act == Act::Make && set.namespace == Namespace::Global
            })
            || self.is_in_haxe(name)
            || (self.shares_globals() && is_shared())
    }
}

fn cause(cx: &Context, name: &str) -> Cause {
    let in_other_dialect = match cx.is_lua() {
        true => catalog::lscript_global(name)
            .is_some_and(|global| global.kind != LScriptGlobalKind::Snapshot),
        false => {
            catalog::function(name).is_some()
                || catalog::lua_global(name).is_some()
                || name == "script"
        }
    };
    match catalog::newer_name(name).filter(|newer| newer.kind != "callback") {
        _ if in_other_dialect => Cause::OtherDialect,
        _ if !cx.is_lua() && is_abstract(name) => Cause::Abstract,
        Some(newer) => Cause::NewerPsych(newer),
        None if catalog::words("luajit").contains(&name) => Cause::LuaJit,
        None => Cause::Unknown,
    }
}

/// The `import` line for a class of this name.
pub fn import_advice(class: &str) -> Option<String> {
    let path = catalog::class_paths()
        .find(|path| path.rsplit('.').next() == Some(class) && catalog::is_importable(path))?;
    Some(format!("put `import('{path}')` at the top of the script"))
}

fn is_abstract(name: &str) -> bool {
    catalog::classes()
        .any(|class| class.kind == catalog::ClassKind::Abstract && class.short_name() == name)
}

/// Leaves out tests for a feature, `name or default`, and the code that such a test protects.
fn unguarded_reads(cx: &Context, global: &Variable, cause: &Cause) -> Vec<ExprId> {
    let (tests, uses): (Vec<ExprId>, Vec<ExprId>) =
        global.reads.iter().partition(|&&read| cx.is_tested(read));
    let (guarded, mut reads): (Vec<ExprId>, Vec<ExprId>) =
        uses.iter().partition(|&&read| !tests.is_empty() && cx.is_known_present(read));
    let is_function = matches!(cause, Cause::NewerPsych(newer) if newer.kind == "function")
        || matches!(cause, Cause::LuaJit);
    if guarded.is_empty() && !is_function {
        reads.extend(tests.into_iter().filter(|&test| !has_fallback(cx, test)));
    }
    reads.retain(|&read| !cx.is_behind_version_check(read));
    reads.sort();
    reads
}

fn has_fallback(cx: &Context, read: ExprId) -> bool {
    let is_value_of_or = |parent: ExprId| {
        matches!(cx.ast[parent].kind, ExprKind::Binary { op: BinaryOp::Or, .. })
            && !cx.is_tested(parent)
    };
    cx.ast[read].parent.is_some_and(is_value_of_or) || cx.compared_with(read).is_some()
}
