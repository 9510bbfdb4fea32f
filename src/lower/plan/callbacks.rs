//! Callbacks: those that a `.lscript` gets with other arguments, under another name, or not at all.

use super::definite_creation::runs_at_load;
use crate::analysis::{Act, Analysis, Assigned, COMPLETIONS, Namespace, Types, VarKind, Write};
use crate::catalog::{self, Callback, Dialect, Reach};
use crate::lower::build::Builder;
use crate::lower::ir::{Expr, Slot, Stmt};
use crate::lower::names::{capitalized, numbered};
use crate::lower::reason::ReasonKind;
use crate::lower::template;
use crate::source::ast::{ExprId, ExprKind, FuncId, StmtId, StmtKind};

/// A note callback's `.lua` arguments, from the note that a `.lscript` gets.
const NOTE_ARGUMENTS: [&str; 4] =
    ["game.notes.members:indexOf($a)", "$a.noteData", "$a.noteType", "$a.isSustainNote"];

/// What only code for the game-over screen has.
const GAME_OVER_WORDS: [&str; 4] = ["firstDeath", "deathLoop", "deathConfirm", "isDead"];

fn writes_of<'a>(analysis: &'a Analysis, global: &str) -> &'a [Write] {
    analysis.scopes.global(global).map_or(&[], |it| &it.writes)
}

fn function_of(analysis: &Analysis, write: &Write) -> Option<FuncId> {
    match analysis.ast[write.value.expr()?].kind {
        ExprKind::Function(func) => Some(func),
        _ => None,
    }
}

/// Whether a global is never a function that does more than let the engine go on.
pub fn is_stub(analysis: &Analysis, name: &str) -> bool {
    let ast = analysis.ast;
    let goes_on = |&stmt: &StmtId| matches!(&ast[stmt].kind, StmtKind::Return(values) if values.iter().all(|&it| ast.code(it) == "Function_Continue"));
    writes_of(analysis, name).iter().all(|write| {
        match (function_of(analysis, write), write.value) {
            (Some(func), _) => ast[ast[func].body].stmts.iter().all(goes_on),
            (_, Assigned::Expr(value)) => !analysis.types(value).may_be(Types::FUNCTION),
            (_, value) => value != Assigned::Unknown,
        }
    })
}

/// A script may define a function late, after a `return`, or drop it with `= nil`.
pub fn is_always_defined(analysis: &Analysis, name: &str) -> bool {
    let writes = writes_of(analysis, name);
    writes.iter().any(|write| runs_at_load(analysis.ast, analysis.ast[write.target].stmt))
        && writes.iter().all(|write| function_of(analysis, write).is_some())
}

fn with_argument(mut expr: Expr, name: &str) -> Expr {
    expr.rewrite(&mut |part| {
        if *part == Expr::Slot(Slot::Given(0)) {
            *part = Expr::Local(name.to_owned());
        }
    });
    expr
}

impl<'a> Builder<'a> {
    pub(super) fn hook(&mut self, callback: &'static str, stmt: Stmt) {
        let hooks = self.plan.hooks.entry(callback).or_default();
        hooks.extend((!hooks.contains(&stmt)).then_some(stmt));
    }

    /// Lets the Haxe helpers call a function of this script by its name.
    pub fn relay(&mut self, function: &str) {
        if !is_stub(self.analysis, function) {
            self.plan.relayed.insert(function.to_owned());
        }
    }

    /// Nothing in a `.lscript` runs on the game-over screen.
    pub(super) fn plan_game_over(&mut self) {
        let Analysis { ast, scopes, .. } = self.analysis;
        let is_word =
            |&it: &ExprId| ast.string(it).is_some_and(|text| GAME_OVER_WORDS.contains(&text));
        let reads = scopes.global("inGameOver").into_iter().flat_map(|it| it.reads.iter().copied());
        let is_per_frame = |&it: &ExprId| {
            self.analysis.entries(it).callbacks().any(|it| it.name.starts_with("onUpdate"))
        };
        let sign = ast.exprs().filter(is_word).chain(reads).find(is_per_frame);
        // After a death, `addLuaSprite` adds to the game-over screen.
        let mut shown = self.analysis.summary.all(Namespace::Object, Act::Show);
        self.plan.watches_game_over = sign.is_some()
            || !is_stub(self.analysis, "onGameOverStart")
            || shown.any(|it| is_per_frame(&it.expr));
        if let Some(sign) = sign.filter(|_| self.changes_dialect()) {
            self.refuse_at(
                sign,
                ReasonKind::LuaOnlyCallback,
                "it goes on during the game-over screen, where only a .lua runs",
            );
        }
    }

    pub(super) fn plan_callbacks(&mut self) {
        if self.target.is_state && self.changes_dialect() {
            self.hook("onCreatePost", template::statements("setUpCameras()").remove(0));
        }
        let mut own_names: Vec<(&Callback, Option<&str>)> =
            catalog::callbacks().map(|it| (it, Some(it.name))).collect();
        for callback in catalog::callbacks().filter(|it| !is_stub(self.analysis, it.name)) {
            let Some(other) = self.plan_delivery(callback) else { continue };
            for (it, own) in &mut own_names {
                *own = if it.name == other {
                    Some(callback.name)
                } else {
                    own.filter(|_| it.name != callback.name)
                };
            }
        }
        own_names
            .into_iter()
            .for_each(|(callback, own)| self.adapt(callback, own.unwrap_or_default()));
    }

    /// Gives the callback whose name the script's function takes, if it needs another.
    fn plan_delivery(&mut self, callback: &'static Callback) -> Option<&'static str> {
        let (name, scopes) = (callback.name, &self.analysis.scopes);
        let (variable, is_lua) = (scopes.global(name)?, self.changes_dialect());
        let (at, stop) = (variable.writes[0].target, self.analysis.stop_in(name));
        if COMPLETIONS.iter().any(|(_, completion)| *completion == name) {
            // In a `.lscript` that calls the function itself, that may be how it is delivered.
            if is_lua || variable.reads.is_empty() {
                self.relay(name);
            }
            return None;
        }
        let (kind, why) = match (name, stop) {
            _ if !is_lua => return None,
            ("onStartCountdown", Some(_)) => {
                (ReasonKind::BlocksCountdown, "only a .lua can hold back the countdown".to_owned())
            }
            ("onEndSong", Some(_)) => (
                ReasonKind::BlocksEnding,
                "only a .lua can hold back the end of the song".to_owned(),
            ),
            _ => {
                let other = match name {
                    "onStartCountdown" => Some("preModifierRegister"),
                    "onCountdownStarted" => Some("postModifierRegister"),
                    // A `.lscript` state's `onCreate` runs before the switch, which undoes much of it.
                    "onCreate" if self.target.is_state => Some("onCreatePost"),
                    _ if callback.reaches(Dialect::Lua) == Reach::No => return None,
                    _ if callback.reaches(Dialect::LScript) == Reach::Yes => return None,
                    "onDestroyPost" => return None,
                    "onUpdateOptions" if !self.target.is_state => return None,
                    _ => None,
                };
                if let Some(other) = other.filter(|&other| scopes.global(other).is_none()) {
                    self.plan.renamed.extend(scopes.id_of(at).map(|id| (id, other.to_owned())));
                    return scopes.id_of(at).map(|_| other);
                }
                (
                    ReasonKind::LuaOnlyCallback,
                    format!("the engine sends `{name}` only to .lua scripts"),
                )
            }
        };
        self.refuse_at(stop.unwrap_or(at), kind, why);
        None
    }

    /// The functions of a global, if their parameters can be changed: only the engine calls it.
    pub(super) fn definitions(&self, name: &str) -> Option<Vec<FuncId>> {
        let global = self.analysis.scopes.global(name).filter(|global| global.reads.is_empty())?;
        let functions = global
            .writes
            .iter()
            .filter(|write| write.value.expr().is_none_or(|it| self.ast.code(it) != "nil"));
        functions
            .map(|write| {
                function_of(self.analysis, write).filter(|&func| !self.reads_varargs(func))
            })
            .collect()
    }

    fn reads_varargs(&self, func: FuncId) -> bool {
        let ast = self.ast;
        ast[func].is_vararg
            && ast
                .exprs()
                .any(|it| matches!(ast[it].kind, ExprKind::Vararg) && ast.func_of(it) == func)
    }

    /// Makes the script's function `own` fit to be the engine's `callback`.
    fn adapt(&mut self, callback: &'static Callback, own: &str) {
        let hooks = self.plan.hooks.get(callback.name).cloned().unwrap_or_default();
        let Some(first) = writes_of(self.analysis, own).first() else {
            let (parameter, body) = self.hooks_for(callback, hooks, None);
            return self.plan.added_callbacks.extend(
                (!body.is_empty()).then(|| (callback.name, Vec::from_iter(parameter), body)),
            );
        };
        let differs = self.changes_dialect()
            && callback.reaches(Dialect::LScript) == Reach::Yes
            && callback.arguments(Dialect::Lua) != callback.arguments(Dialect::LScript);
        let takes_nothing = |write: &Write| {
            function_of(self.analysis, write)
                .is_some_and(|it| self.ast[it].params.is_empty() && !self.reads_varargs(it))
        };
        if hooks.is_empty()
            && !self.plan.parameter_names.contains_key(callback.name)
            && (!differs || writes_of(self.analysis, own).iter().all(takes_nothing))
        {
            return;
        }
        match self
            .definitions(own)
            .filter(|_| hooks.is_empty() || is_always_defined(self.analysis, own))
        {
            Some(functions) => functions
                .into_iter()
                .for_each(|func| self.adapt_function(callback, func, &hooks, differs)),
            None => {
                let why = format!(
                    "`{own}` must change in a .lscript, and the script also calls, replaces or may skip it"
                );
                self.refuse_at(first.target, ReasonKind::LuaOnlyCallback, why)
            }
        }
    }

    /// The hooks with the callback's first argument in them, and that argument's name if they use it.
    fn hooks_for(
        &self,
        callback: &Callback,
        mut hooks: Vec<Stmt>,
        name: Option<String>,
    ) -> (Option<String>, Vec<Stmt>) {
        let is_used = hooks
            .iter()
            .flat_map(Stmt::children)
            .any(|it| it.any(&|part| matches!(part, Expr::Slot(_))));
        let name = name.or_else(|| is_used.then(|| self.parameter_name(callback)));
        for expr in hooks.iter_mut().flat_map(Stmt::children_mut) {
            *expr = with_argument(expr.clone(), name.as_deref().unwrap_or_default());
        }
        (name, hooks)
    }

    fn parameter_name(&self, callback: &Callback) -> String {
        let wish = callback.arguments(Dialect::LScript).first().map_or("value", |(name, _)| name);
        numbered(&[wish, &format!("the{}", capitalized(wish))])
            .find(|name| self.names.is_free(name))
            .unwrap_or_default()
    }

    fn adapt_function(
        &mut self,
        callback: &'static Callback,
        func: FuncId,
        hooks: &[Stmt],
        differs: bool,
    ) {
        let (params, scopes) = (&self.ast[func].params, &self.analysis.scopes);
        let is_used = |param: &ExprId| {
            scopes
                .variable_of(*param)
                .is_some_and(|it| !it.reads.is_empty() || !it.writes.is_empty())
        };
        let arguments = match callback.arguments(Dialect::LScript).first() {
            Some((_, "Note")) => &NOTE_ARGUMENTS[..],
            _ if callback.name == "onMoveCamera" => &["focusOf($a)"],
            _ => &[],
        };
        let needs_argument = differs && params.iter().take(arguments.len()).any(is_used);
        let name = match params.first().filter(|_| !differs) {
            Some(&own) => Some(self.ast.code(own).to_owned()),
            None => self.plan.parameter_names.get(callback.name).cloned(),
        };
        let name = name.or_else(|| needs_argument.then(|| self.parameter_name(callback)));
        let (name, mut prologue) = self.hooks_for(callback, hooks.to_vec(), name);
        for (position, param) in
            params.iter().enumerate().filter(|(_, param)| differs && is_used(param))
        {
            let value = arguments.get(position).zip(name.as_deref());
            let value =
                value.map(|(template, name)| with_argument(template::expression(template), name));
            prologue.extend(self.stand_in(
                *param,
                value.unwrap_or(Expr::NIL),
                name.as_deref().filter(|_| arguments.len() > 1),
            ));
        }
        let parameters = (differs || params.is_empty()).then(|| Vec::from_iter(name));
        self.plan.functions.insert(func, (parameters, prologue));
    }

    /// Replaces a parameter that the engine no longer passes. Gives its declaration if it needs one.
    fn stand_in(&mut self, param: ExprId, value: Expr, note: Option<&str>) -> Option<Stmt> {
        let id = self.analysis.scopes.id_of(param)?;
        let (ast, variable) = (self.ast, &self.analysis.scopes[id]);
        let VarKind::Param { func, index } = variable.kind else { return None };
        let is_fixed = variable.writes.is_empty()
            && variable.reads.iter().all(|&read| ast.func_of(read) == func);
        match (note.filter(|_| is_fixed), &value) {
            (Some(note), _) if index == 0 && !self.calls_any("removeFromGroup") => {
                self.plan.notes.insert(id, note.to_owned());
                if self
                    .groups_indexed_by(param)
                    .iter()
                    .all(|group| group.as_deref() == Some("notes"))
                {
                    return None;
                }
            }
            (Some(_), Expr::Field(_, field)) if !self.analysis.writes_engine_field(field) => {
                self.plan.replaced.extend(variable.reads.iter().map(|&read| (read, value.clone())));
                return None;
            }
            _ => {}
        }
        self.plan.redeclared.insert(id);
        Some(Stmt::Local(vec![variable.name.to_owned()], Some(value)))
    }
}
