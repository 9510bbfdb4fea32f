//! The globals of a `.lua` that a `.lscript` lacks, and those that mean something else there.

use crate::analysis::{Act, Namespace, Pattern, ScriptContext, VarKind, Variable};
use crate::catalog::{self, Given, LScriptGlobalKind, Lag, LuaGlobal, Moment};
use crate::lower::build::Builder;
use crate::lower::ir::{Expr, Stmt};
use crate::lower::reason::ReasonKind;
use crate::lower::template;
use crate::project::Role;
use crate::source::ast::{BinaryOp, ExprId, ExprKind};

use super::definite_creation::runs_at_load;

fn is_strum_position(name: &str) -> bool {
    name.starts_with("default") && name.contains("Strum")
}

impl<'a> Builder<'a> {
    pub(super) fn plan_globals(&mut self) {
        for variable in self.analysis.scopes.variables().filter(|it| it.kind == VarKind::Global) {
            let is_shared = matches!(variable.name, "this" | "Function_Stop" | "Function_Continue");
            match catalog::lua_global(variable.name).filter(|_| !is_shared) {
                Some(global) if self.changes_dialect() || self.is_left_over(variable) => {
                    self.plan_engine_variable(variable, global)
                }
                _ if catalog::function(variable.name).is_some()
                    && (self.changes_dialect()
                        || catalog::lscript_global(variable.name).is_none()) =>
                {
                    self.plan_function(variable)
                }
                _ if !variable.writes.is_empty() || is_shared => {}
                _ if self.changes_dialect() => self.plan_unset(variable),
                _ => self.plan_injected(variable),
            }
        }
        if self.changes_dialect() {
            self.dynamic_globals()
                .into_iter()
                .for_each(|(at, names)| self.plan_dynamic(at, &names));
        }
    }

    fn replace_reads(&mut self, variable: &Variable, value: &Expr) {
        self.plan.replaced.extend(variable.reads.iter().map(|&read| (read, value.clone())));
    }

    /// Whether a `.lscript` reads the variable as if it were a `.lua`.
    fn is_left_over(&self, variable: &Variable) -> bool {
        let is_recorded =
            is_strum_position(variable.name) && !self.analysis.scopes.computed_globals.is_empty();
        let is_stale = variable.name != "bpm"
            && !variable.reads.iter().all(|&read| self.analysis.runs_only_at_load(read));
        variable.writes.is_empty()
            && !is_recorded
            && (catalog::lscript_global(variable.name).is_none() || is_stale)
    }

    /// An object that was copied when a `.lscript` loaded may be nil or stale; the field never is.
    fn plan_injected(&mut self, variable: &Variable) {
        let is_early = matches!(self.analysis.role, Role::Global | Role::Stage(_));
        let is_copy = catalog::lscript_global(variable.name).is_some_and(|global| {
            let is_missing = is_early && catalog::exists_from(global.name) != Some(Moment::Scenery);
            (global.given, global.kind) == (Given::Pushed, LScriptGlobalKind::Object)
                && (is_missing || matches!(global.name, "boyfriend" | "dad" | "gf"))
        });
        if is_copy && !self.target.is_state {
            self.replace_reads(variable, &Expr::GAME.field(variable.name));
        }
    }

    /// A global that the `.lua` reads and never sets.
    fn plan_unset(&mut self, variable: &Variable) {
        if let Some((giver, &read)) = self.giver_of(variable.name).zip(variable.reads.first()) {
            let why = format!(
                "{} provides `{}`, and only to .lua scripts",
                giver.script().key,
                variable.name
            );
            self.refuse_at(read, ReasonKind::ProvidedGlobal, why);
        } else if variable.name == "print" {
            self.replace_reads(variable, &Expr::Helper("consolePrint"));
        } else if catalog::lscript_global(variable.name).is_some() {
            self.replace_reads(variable, &Expr::NIL);
        }
    }

    /// The script that sets a global of this name in `.lua` scripts.
    pub fn giver_of(&self, name: &str) -> Option<ScriptContext<'a>> {
        let gives = |script: &ScriptContext| {
            let analysis = script.analysis();
            let mut givers =
                ["createGlobalCallback", "createCallback", "setOnLuas", "add_callback"].into_iter();
            givers.any(|it| analysis.uses_member(it))
                && (analysis.words().quotes(name) || analysis.haxe_words().quotes(name))
                || analysis
                    .names(Namespace::Global, Act::Make)
                    .any(|made| made.exact() == Some(name))
        };
        let is_standard =
            catalog::words("luau").contains(&name) || catalog::lua_global(name).is_some();
        self.script
            .scripts_quoting(name)
            .filter(|&it| !is_standard && (it == self.script || self.script.can_meet(it)))
            .find(gives)
    }

    /// A Psych function that is used as a value, or that the script replaces with its own.
    fn plan_function(&mut self, variable: &Variable) {
        let defined_by = variable
            .writes
            .first()
            .map(|it| self.ast[it.target].stmt)
            .filter(|&it| runs_at_load(self.ast, it));
        for &read in &variable.reads {
            let is_own = defined_by.is_some_and(|stmt| {
                self.ast[read].span.start() > self.ast[stmt].span.start()
                    && self.ast[read].stmt != stmt
                    || !self.analysis.entries(read).has_top_level()
            });
            if is_own || self.ast.call_of(read).is_some() && variable.writes.is_empty() {
                continue;
            }
            if variable.writes.is_empty() && self.only_truth_counts(read) && !self.target.is_state {
                self.plan.replaced.insert(read, Expr::bool(true));
            } else if self.changes_dialect() {
                let why = format!(
                    "`{}` is used as a value, and a .lscript has no such function",
                    variable.name
                );
                self.refuse_at(read, ReasonKind::FunctionAsValue, why);
            }
        }
    }

    fn plan_engine_variable(&mut self, variable: &'a Variable<'a>, global: &'static LuaGlobal) {
        let (name, Some(&read)) = (global.name, variable.reads.first()) else { return };
        if matches!(name, "Function_StopLua" | "package") {
            return self.refuse_at(
                read,
                ReasonKind::NoCounterpart,
                format!("a .lscript has nothing like `{name}`"),
            );
        }
        // What another script sets lasts only until the engine writes the variable again.
        let mut setters =
            self.script.everyone().take(if global.lag == Lag::Always { 1 } else { usize::MAX });
        if self.changes_dialect() && setters.any(|it| it.sets_on_luas(name)) {
            return self.refuse_at(
                read,
                ReasonKind::ProvidedGlobal,
                format!("Haxe code sets `{name}`, and only in .lua scripts"),
            );
        }
        if is_strum_position(name) {
            return self.record_strums(read);
        }
        let mut live = self.live_value(global);
        let field = match &live {
            Expr::Field(owner, field) if **owner != template::class("FlxG") => Some(field),
            _ => None,
        };
        let is_disturbed = !variable.writes.is_empty()
            || field.is_some_and(|it| self.script.everyone().any(|by| by.writes_engine_field(it)));
        if self.plan_mirror(variable, global, &live, is_disturbed) {
            return;
        }
        if let Err(refusal) = self.target.fit(&mut live) {
            return self.refusals.push((self.ast[read].span, refusal));
        }
        let is_short = !live.any(&|part| matches!(part, Expr::Call(..) | Expr::Binary(..)))
            && !matches!(name, "scriptName" | "seenCutscene");
        if !variable.writes.is_empty()
            || global.updated.starts_with("never") && (is_disturbed || !is_short)
        {
            return self.declare_copy(variable, live);
        }
        for &read in &variable.reads {
            // `game.dad and game.dad.curCharacter or …` needs no test once the characters exist.
            let value = match &live {
                Expr::Binary(BinaryOp::Or, tested, _)
                    if name != "gfName" && self.analysis.moments(read).0 >= Moment::Notes =>
                {
                    match &**tested {
                        Expr::Binary(BinaryOp::And, _, current) => current,
                        _ => &live,
                    }
                }
                _ => &live,
            };
            self.plan.replaced.insert(read, value.clone());
        }
    }

    fn live_value(&self, global: &LuaGlobal) -> Expr {
        match (global.name, global.lscript) {
            ("scriptName", _) => Expr::string(&self.script.script().engine_path),
            ("buildTarget", _) => template::expression("string.lower(Sys.systemName())"),
            ("luaDeprecatedWarnings", _) => Expr::bool(true),
            ("ratingFC", _) => template::expression("game.ratingFC or ''"),
            (_, live) => template::expression(live.unwrap_or("false")),
        }
    }

    fn declare_copy(&mut self, variable: &Variable, value: Expr) {
        let is_set_first =
            variable.writes.first().map(|first| self.ast[first.target].stmt).is_some_and(|stmt| {
                runs_at_load(self.ast, stmt)
                    && variable
                        .reads
                        .iter()
                        .all(|&read| self.ast[read].span.start() >= self.ast[stmt].span.end())
            });
        if !is_set_first {
            self.declare(variable, value);
        }
    }

    /// Turns a global into a local of the whole script.
    pub(super) fn declare(&mut self, variable: &Variable, value: Expr) {
        self.plan.redeclared.extend(self.analysis.scopes.id_of(variable.reads[0]));
        self.plan.declarations.push(Stmt::Local(vec![variable.name.to_owned()], Some(value)));
    }

    fn record_strums(&mut self, at: ExprId) {
        match self.target.is_state {
            true => self.refuse_at(
                at,
                ReasonKind::StateScript,
                "it needs the song's receptors, which a state lacks",
            ),
            false => {
                self.hook("preModifierRegister", template::statements("recordStrums()").remove(0))
            }
        }
    }

    /// Each `_G[name]`, `_G.name` and `getfenv()[name]`, with the names that it may be.
    pub(super) fn dynamic_globals(&self) -> Vec<(ExprId, Vec<Pattern>)> {
        let (ast, scopes) = (self.ast, &self.analysis.scopes);
        let reads = ["_G", "getfenv"]
            .into_iter()
            .filter_map(|name| scopes.global(name))
            .flat_map(|it| &it.reads);
        let lookups = reads.map(|&read| ast.call_of(read).unwrap_or(read)).filter_map(|table| {
            let lookup = ast[table].parent.filter(|&up| ast.object_of(up) == Some(table))?;
            Some(match ast[lookup].kind {
                ExprKind::Index { key, .. } => {
                    (lookup, self.analysis.patterns_of(&self.analysis.template(key)))
                }
                ExprKind::Field { name, .. } => (lookup, vec![Pattern::exactly(ast.text(name))]),
                _ => return None,
            })
        });
        lookups.collect()
    }

    fn plan_dynamic(&mut self, lookup: ExprId, names: &[Pattern]) {
        let may_be =
            |given: &&str| names.iter().any(|name| !name.is_anything() && name.matches(given));
        let given =
            catalog::lua_globals().map(|it| it.name).chain(catalog::functions().map(|it| it.name));
        let (strums, others): (Vec<_>, Vec<_>) =
            given.filter(may_be).partition(|it| is_strum_position(it));
        let written = self.analysis.scopes.assigned_to(lookup).and_then(|it| it.expr());
        let defines_function =
            written.is_some_and(|it| matches!(self.ast[it].kind, ExprKind::Function(_)));
        if defines_function
            && catalog::callbacks().any(|it| names.iter().any(|name| name.matches(it.name)))
        {
            self.refuse_at(
                lookup,
                ReasonKind::ComputedGlobal,
                "this may define a callback, under a name that cannot be changed",
            );
        } else if !strums.is_empty() {
            self.record_strums(lookup);
        } else if let Some(name) = others.first().filter(|_| written.is_none()) {
            self.refuse_at(
                lookup,
                ReasonKind::ComputedGlobal,
                format!("this may look up `{name}`, which a .lscript does not have"),
            );
        }
    }
}
