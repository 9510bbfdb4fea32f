//! The engine's variables, and a script's own variables whose names a `.lscript` needs.

use super::ReasonKind;
use super::code::Code;
use super::names::{capitalized, collides};
use super::writer::Writer;
use crate::analysis::{VarKind, Variable};
use crate::catalog::{self, Given, LScriptGlobalKind, LuaGlobal};
use crate::project::Role;
use crate::source::ast::{ExprId, ExprKind, FuncId};

pub fn is_strum_position(name: &str) -> bool {
    name.starts_with("default") && name.contains("Strum")
}

fn places_of(variable: &Variable) -> impl Iterator<Item = ExprId> {
    let written = variable.writes.iter().map(|write| write.target);
    variable.reads.iter().copied().chain(written).chain(variable.declaration)
}

impl<'a> Writer<'a> {
    pub fn plan_variables(&mut self) {
        for variable in self.analysis.scopes.variables() {
            let engine =
                catalog::lua_global(variable.name).filter(|_| variable.kind == VarKind::Global);
            match engine.filter(|global| {
                !matches!(global.name, "this" | "Function_Stop" | "Function_Continue")
            }) {
                Some(global) if self.is_lua() || self.is_left_over(variable) => {
                    self.plan_engine_variable(variable, global)
                }
                _ if self.is_lua() => self.plan_own_variable(variable),
                _ => self.plan_injected(variable),
            }
        }
        self.plan_lookups();
    }

    /// Whether a `.lscript` reads the variable as if it were a `.lua`.
    fn is_left_over(&self, variable: &Variable) -> bool {
        let is_recorded =
            is_strum_position(variable.name) && !self.analysis.scopes.computed_globals.is_empty();
        let is_stale = || {
            variable.name != "bpm"
                && !variable.reads.iter().all(|&read| self.analysis.runs_only_at_load(read))
        };
        variable.writes.is_empty()
            && !is_recorded
            && (catalog::lscript_global(variable.name).is_none() || is_stale())
    }

    /// An object that was copied when a script loaded may be nil or stale; the field never is.
    fn plan_injected(&mut self, variable: &Variable) {
        let is_early = matches!(self.analysis.role, Role::Global | Role::Stage(_));
        let is_copy = catalog::lscript_global(variable.name).is_some_and(|global| {
            let lasts = catalog::exists_from(global.name) == Some(catalog::Moment::Scenery);
            let changes = matches!(global.name, "boyfriend" | "dad" | "gf");
            global.given == Given::Pushed
                && global.kind == LScriptGlobalKind::Object
                && (changes || is_early && !lasts)
        });
        if is_copy && variable.kind == VarKind::Global && variable.writes.is_empty() {
            self.replace_all(variable, &Code::prefix(format!("game.{}", variable.name)));
        }
        self.refuse_function_values(variable);
    }

    fn plan_own_variable(&mut self, variable: &Variable) {
        let is_unset = variable.kind == VarKind::Global && variable.writes.is_empty();
        if !is_unset {
            if collides(variable.name, variable.kind) {
                let name = self.rename(variable, &format!("my{}", capitalized(variable.name)));
                let is_used_as_given = |&read: &ExprId| {
                    self.ast.call_of(read).is_some()
                        || self.ast[read]
                            .parent
                            .is_some_and(|up| self.ast.object_of(up) == Some(read))
                };
                if variable.kind == VarKind::Global
                    && catalog::words("luau").contains(&variable.name)
                    && variable.reads.iter().any(is_used_as_given)
                {
                    self.declarations.push(format!("{name} = {}", variable.name));
                }
            }
        } else if variable.name == "print" {
            let silent = Code::prefix(self.helper("consolePrint"));
            self.replace_all(variable, &silent);
        } else if catalog::function(variable.name).is_some() {
            self.refuse_function_values(variable);
        } else if catalog::lscript_global(variable.name).is_some()
            && catalog::lua_global(variable.name).is_none()
        {
            self.replace_all(variable, &Code::literal("nil"));
        } else if let Some((giver, &read)) =
            self.company.giver_of(variable.name).zip(variable.reads.first())
        {
            let message = format!("{giver} provides `{}`, and only to .lua scripts", variable.name);
            self.keep_for(read, ReasonKind::ProvidedGlobal, message);
        }
    }

    fn refuse_function_values(&mut self, variable: &Variable) {
        let is_psych = variable.kind == VarKind::Global
            && variable.writes.is_empty()
            && catalog::function(variable.name).is_some();
        if is_psych && (self.is_lua() || catalog::lscript_global(variable.name).is_none()) {
            for &read in variable.reads.iter().filter(|&&read| self.ast.call_of(read).is_none()) {
                match self.analysis.is_tested(read) {
                    true => {
                        _ = self.replaced.insert(
                            read,
                            Code::literal(
                                (!(self.is_lua_state() && variable.name == "setObjectCamera"))
                                    .to_string(),
                            ),
                        )
                    }
                    false => self.keep_for(
                        read,
                        ReasonKind::FunctionAsValue,
                        format!(
                            "`{}` is used as a value, and a .lscript has no such function",
                            variable.name
                        ),
                    ),
                }
            }
        }
    }

    fn plan_engine_variable(&mut self, variable: &'a Variable<'a>, global: &LuaGlobal) {
        let name = global.name;
        let live = match (global.lscript, name) {
            (_, "Function_StopLua" | "package") => {
                let first = variable
                    .reads
                    .first()
                    .copied()
                    .or(variable.writes.first().map(|write| write.target));
                return first.into_iter().for_each(|at| {
                    self.keep_for(
                        at,
                        ReasonKind::NoCounterpart,
                        format!("a .lscript has nothing like `{name}`"),
                    )
                });
            }
            _ if variable.reads.is_empty() => return self.plan_own_variable(variable),
            _ if self.is_lua() && self.company.own.analysis.sets_on_luas(name) => {
                let message = format!("its Haxe code sets `{name}`, and only in .lua scripts");
                return self.keep_for(variable.reads[0], ReasonKind::ProvidedGlobal, message);
            }
            _ if is_strum_position(name) => return self.record_strums(),
            _ => self.live_value(global),
        };
        let field = live.rsplit('.').next().unwrap_or(&live);
        let is_disturbed = !variable.writes.is_empty()
            || !live.starts_with("FlxG.")
                && self.company.everyone().any(|facts| facts.analysis.writes_engine_field(field));
        if self.plan_lagging(variable, &live, is_disturbed) {
            return;
        }
        let is_fixed = global.updated.starts_with("never");
        let is_short = !live.contains([' ', '(']) && !matches!(name, "scriptName" | "seenCutscene");
        if !variable.writes.is_empty() || is_fixed && (is_disturbed || !is_short) {
            return self.declare_copy(variable, &live);
        }
        for &read in &variable.reads {
            let has_characters =
                self.analysis.moments(read).0 >= catalog::Moment::Notes && name != "gfName";
            let character = live
                .split_once(" and ")
                .and_then(|(_, rest)| rest.split_once(" or "))
                .filter(|_| has_characters);
            self.replaced.insert(
                read,
                Code::written(character.map_or(live.as_str(), |(current, _)| current)),
            );
        }
    }

    /// The code that gives an engine variable's value.
    pub fn live_value(&mut self, global: &LuaGlobal) -> String {
        match (global.lscript, global.name) {
            (_, "scriptName") => self.quoted(&self.company.own.script.engine_path),
            (_, "buildTarget") => self.own_code(
                "string.lower(string.match(Reflect.getProperty(Capabilities, 'os'), '%a+'))",
            ),
            (_, "luaDeprecatedWarnings") => "true".to_owned(),
            (_, "ratingFC") => self.own_code("game.ratingFC or ''"),
            (live, _) => self.own_code(
                &live
                    .unwrap_or("false")
                    .replace("Lib.application", "Reflect.getProperty(Lib, 'application')"),
            ),
        }
    }

    fn declare_copy(&mut self, variable: &Variable, value: &str) {
        let is_set_first = variable.writes.first().is_some_and(|first| {
            let stmt = &self.ast[self.ast[first.target].stmt];
            stmt.block == self.ast[FuncId::MAIN].body
                && variable.reads.iter().all(|&read| self.ast[read].span.start() >= stmt.span.end())
        });
        match is_set_first {
            true => self.plan_own_variable(variable),
            false => self.declarations.push(format!("local {} = {value}", variable.name)),
        }
    }

    pub fn record_strums(&mut self) {
        if !self.has_helper("recordStrums") {
            let hook = self.own_code("recordStrums()");
            self.callbacks.hook("preModifierRegister", hook);
        }
    }

    pub fn rename(&mut self, variable: &Variable, wish: &str) -> String {
        let name = self.names.shared(wish);
        self.rename_to(variable, &name);
        name
    }

    /// Also where it is written as a field of `_G`.
    pub fn rename_to(&mut self, variable: &Variable, name: &str) {
        self.replaced.extend(places_of(variable).map(|place| (place, Code::prefix(name))));
    }

    pub fn replace_all(&mut self, variable: &Variable, code: &Code) {
        for place in places_of(variable) {
            if matches!(self.ast[place].kind, ExprKind::Name | ExprKind::Declared) {
                self.replaced.insert(place, code.clone());
            }
        }
    }
}
