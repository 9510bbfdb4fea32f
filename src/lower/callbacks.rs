//! Callbacks: their arguments, the ones that a `.lscript` never gets, and code that must run in them.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::ReasonKind;
use super::code::Code;
use super::definitions::is_stub;
use super::elements::Bound;
use super::names::capitalized;
use super::places::Place;
use super::writer::Writer;
use crate::analysis::COMPLETIONS;
use crate::analysis::{Ty, VarKind};
use crate::catalog::{self, Callback, Dialect, Meaning, Reach};
use crate::source::ast::{ExprId, FuncId};

/// What a note callback's later `.lua` arguments are, as fields of the note.
const NOTE_FIELDS: [&str; 3] = ["noteData", "noteType", "isSustainNote"];

#[derive(Clone, Default)]
pub struct Adapted {
    /// The new parameter list, with its parentheses.
    pub parameters: Option<String>,
    pub prologue: Vec<String>,
}

#[derive(Default)]
pub struct Callbacks {
    /// Lines that run first in a callback; `$` is its first argument.
    hooks: IndexMap<&'static str, Vec<String>>,
    /// Lines that run after the script's own function, whose result is then dropped.
    pub closing_hooks: IndexMap<&'static str, Vec<String>>,
    /// What the first argument of a callback is to be called.
    pub parameter_names: FxHashMap<&'static str, String>,
    pub adapted: FxHashMap<FuncId, Adapted>,
    /// Whole functions for the end of the script.
    pub added: Vec<String>,
    /// The variable that `close` sets.
    pub closed: Option<String>,
    /// The function that asks the script's `onStartCountdown` and then starts the countdown.
    pub countdown: Option<String>,
}

impl Callbacks {
    pub fn hook(&mut self, callback: &'static str, line: String) {
        self.hooks.entry(callback).or_default().push(line);
    }

    pub fn has_hook(&self, callback: &str) -> bool {
        self.hooks.contains_key(callback)
    }
}

/// Each with the last letter of the controls that stand for it.
pub const KEY_CALLBACKS: [(&str, &str); 2] = [("onKeyPress", "P"), ("onKeyRelease", "R")];

fn takes_note(callback: &Callback) -> bool {
    callback.arguments(Dialect::LScript).first().is_some_and(|(_, ty)| *ty == "Note")
}

impl<'a> Writer<'a> {
    pub fn is_in_note_callback(&self, func: FuncId) -> bool {
        let mut around =
            std::iter::successors(Some(func), |&func| Some(self.ast.func_of(self.ast[func].expr?)));
        around.any(|func| self.analysis.graph.callback(func).is_some_and(takes_note))
    }

    pub fn plan_callbacks(&mut self) {
        self.plan_close();
        let mut renamed = FxHashMap::default();
        for callback in catalog::callbacks()
            .filter(|c| self.analysis.scopes.defines(c.name) && !is_stub(self.analysis, c.name))
        {
            renamed.extend(self.plan_delivery(callback).map(|target| (target, callback.name)));
        }
        for callback in catalog::callbacks() {
            let own = renamed.get(callback.name).copied().unwrap_or(callback.name);
            if !renamed.values().any(|&name| name == callback.name) {
                self.adapt(callback, own);
            }
        }
        self.rename_locals_that_hide_callbacks();
    }

    /// Finds a way for a callback that the engine treats differently in a `.lscript`.
    /// Gives the callback whose name it takes.
    fn plan_delivery(&mut self, callback: &'static Callback) -> Option<&'static str> {
        let (name, variable) = (callback.name, self.analysis.scopes.global(callback.name)?);
        let (at, stop) = (
            variable.writes[0].target,
            self.analysis.stop_in(callback.name).filter(|_| self.is_lua()),
        );
        let target = match (name, stop) {
            _ if !self.is_lua() && !variable.reads.is_empty() => return None,
            ("onStartCountdown", Some(stop)) => return self.block_countdown(stop),
            ("onEndSong", Some(stop)) => return self.block_ending(stop),
            ("onStartCountdown", _) => {
                if let Some(other) = self.company.rival_blocker().filter(|_| self.is_lua()) {
                    let why = format!(
                        "{other} may hold back the countdown, and then only a .lua is told that it was to start"
                    );
                    self.keep_for(at, ReasonKind::HeldBack, why);
                }
                "preModifierRegister"
            }
            _ if self.is_lua() && self.poll_keys(name) => return None,
            ("onCountdownStarted", _) => "postModifierRegister",
            _ => {
                let is_lost = callback.reaches(Dialect::Lua) == Reach::Yes
                    && callback.reaches(Dialect::LScript) != Reach::Yes;
                if is_lost
                    && self.is_lua()
                    && COMPLETIONS.iter().all(|(_, completion)| *completion != name)
                {
                    self.keep_for(
                        at,
                        ReasonKind::LuaOnlyCallback,
                        format!("the engine sends `{name}` only to .lua scripts"),
                    );
                }
                return None;
            }
        };
        if self.analysis.scopes.global(target).is_none() && self.definitions(name).is_some() {
            self.rename_to(variable, target);
            return Some(target);
        }
        self.callbacks.hook(target, self.if_defined(name, name, format!("{name}()")));
        None
    }

    /// Tells whether this is a key callback that `onUpdate` can deliver. A timer that it started would be a frame late.
    fn poll_keys(&mut self, name: &str) -> bool {
        let Some((_, change)) = KEY_CALLBACKS.iter().find(|(known, _)| *known == name) else {
            return false;
        };
        let starts_timer = self.analysis.psych_calls.iter().any(|call| {
            call.arg(Meaning::NewTimer).is_some()
                && self.analysis.entries(call.expr).callbacks().any(|entry| entry.name == name)
        });
        if starts_timer || self.is_lua_state() || !self.is_defined_at_load(name) {
            return false;
        }
        let poll = self.own_code(&format!("pollKeys('{change}', {name})"));
        let poll = self.if_defined(name, name, poll);
        let hooks = self.callbacks.hooks.entry("onUpdate").or_default();
        // Keys come before timers and tweens, and a press before its release.
        hooks.insert(usize::from(hooks.first().is_some_and(|it| it.contains("onKeyPress)"))), poll);
        true
    }

    /// The engine asks a `.lscript` only when it takes the countdown for started.
    fn block_countdown(&mut self, stop: ExprId) -> Option<&'static str> {
        if let Err(refusal) =
            self.needs_unsafe(ReasonKind::BlocksCountdown, "holding back the countdown")
        {
            self.keep(self.ast[stop].span, refusal);
        }
        if let Some(other) = self.company.rival_blocker() {
            self.keep_for(
                stop,
                ReasonKind::BlocksCountdown,
                format!("{other} holds back the countdown too, and only one .lscript can"),
            );
        }
        let handler =
            self.rename(self.analysis.scopes.global("onStartCountdown")?, "handleStartCountdown");
        let answer = self.result_if_defined("onStartCountdown", &handler);
        let ask = self.if_defined("onStartCountdown", &handler, format!("{handler}()"));
        let (start, asked) =
            (self.names.shared("tryCountdown"), self.names.shared("countdownAllowed"));
        self.declarations.push(format!("local {asked} = false"));
        self.callbacks.added.push(format!(
            "-- The engine calls onStartCountdown in a .lscript only if it takes the countdown for started.\n\
             game.startedCountdown = true\n\n\
             function {start}()\n\tif not game.startedCountdown then game.inCutscene = false end\n\
             \tif {answer} ~= Function_Stop and not game.startedCountdown then\n\t\t{asked} = true\n\t\tgame:startCountdown()\n\tend\nend\n\n\
             function onStartCountdown()\n\tgame.startedCountdown = {asked}\n\t{start}()\nend"
        ));
        self.callbacks
            .hook("preModifierRegister", format!("if not {asked} then {asked} = true; {ask} end"));
        self.callbacks.countdown = Some(start);
        None
    }

    /// The engine does not leave a song that it takes to be leaving already.
    fn block_ending(&mut self, stop: ExprId) -> Option<&'static str> {
        if let Err(refusal) =
            self.needs_unsafe(ReasonKind::BlocksEnding, "holding back the end of the song")
        {
            self.keep(self.ast[stop].span, refusal);
        }
        let handler = self.rename(self.analysis.scopes.global("onEndSong")?, "handleEndSong");
        let answer = self.result_if_defined("onEndSong", &handler);
        self.callbacks.added.push(format!(
            "-- Function_Stop from a .lscript does not keep the song open, but this does.\n\
             function onEndSong()\n\tgame.transitioning = {answer} == Function_Stop\nend"
        ));
        None
    }

    /// A paused script gets no callbacks, but tweens and timers must outlive `close`.
    fn plan_close(&mut self) {
        let closes = self.analysis.psych_calls.iter().any(|call| call.function.name == "close");
        if closes && self.callbacks.has_hook("onUpdate") {
            let name = self.names.shared("closed");
            self.declarations.push(format!("local {name} = false"));
            self.callbacks.closed = Some(name);
        }
    }

    /// Makes the script's function `own` fit to be the engine's `callback`.
    fn adapt(&mut self, callback: &'static Callback, own: &str) {
        let mut hooks = self.callbacks.hooks.get(callback.name).cloned().unwrap_or_default();
        let variable = self.analysis.scopes.global(own).filter(|global| !global.writes.is_empty());
        let is_taken_over = variable.is_some_and(|v| {
            own == callback.name && self.replaced.contains_key(&v.writes[0].target)
        });
        let Some(variable) = variable.filter(|_| !is_taken_over) else {
            return self.add_callback(callback, &hooks, None);
        };
        let closed = self
            .callbacks
            .closed
            .as_ref()
            .filter(|_| callback.name != "onCreate" && !is_stub(self.analysis, own));
        hooks.extend(closed.map(|closed| format!("if {closed} then return end")));
        let is_wrapped = self.callbacks.closing_hooks.contains_key(callback.name);
        if let Some(definitions) = self.definitions(own).filter(|_| !is_wrapped) {
            return definitions
                .into_iter()
                .for_each(|func| self.adapt_in_place(callback, func, &hooks));
        }
        let differs = self.is_lua()
            && callback.reaches(Dialect::LScript) == Reach::Yes
            && callback.arguments(Dialect::Lua) != callback.arguments(Dialect::LScript);
        if differs || is_wrapped || !hooks.is_empty() {
            let handler = self
                .rename(variable, &format!("handle{}", capitalized(own.trim_start_matches("on"))));
            self.add_callback(callback, &hooks, Some((own, &handler)));
        }
    }

    /// `handler` is the script's own function, by its name in the source and in the output.
    fn add_callback(
        &mut self,
        callback: &'static Callback,
        hooks: &[String],
        handler: Option<(&str, &str)>,
    ) {
        let closing = self.callbacks.closing_hooks.get(callback.name).cloned().unwrap_or_default();
        if hooks.is_empty() && closing.is_empty() && handler.is_none() {
            return;
        }
        let dialect = if callback.reaches(Dialect::LScript) == Reach::Yes {
            Dialect::LScript
        } else {
            Dialect::Lua
        };
        let parameters: Vec<_> =
            callback.arguments(dialect).iter().map(|(name, _)| self.names.shared(name)).collect();
        let first = parameters.first().map_or("", String::as_str);
        let mut lines: Vec<_> = hooks.iter().map(|hook| hook.replace('$', first)).collect();
        if let Some((own, handler)) = handler {
            let arguments =
                self.lua_arguments(callback, first).unwrap_or_else(|| parameters.clone());
            let keyword = if closing.is_empty() { "return " } else { "" };
            let call = format!("{keyword}{handler}({})", arguments.join(", "));
            lines.push(self.if_defined(own, handler, call));
        }
        lines.extend(closing);
        let parameters =
            if lines.iter().any(|line| super::code::has_word(line, first) && !first.is_empty()) {
                parameters.join(", ")
            } else {
                String::new()
            };
        self.callbacks.added.push(format!(
            "function {}({parameters})\n\t{}\nend",
            callback.name,
            lines.join("\n\t")
        ));
    }

    /// What a `.lua` gets, from the one argument of a `.lscript`; `None` if both get the same.
    fn lua_arguments(&mut self, callback: &Callback, given: &str) -> Option<Vec<String>> {
        if !self.is_lua() || callback.reaches(Dialect::LScript) != Reach::Yes {
            None
        } else if takes_note(callback) {
            let fields = NOTE_FIELDS.map(|field| format!("{given}.{field}"));
            Some(
                [format!("game.notes.members:indexOf({given})")]
                    .into_iter()
                    .chain(fields)
                    .collect(),
            )
        } else if callback.name == "onMoveCamera" {
            Some(vec![format!("{}({given})", self.helper("focusOf"))])
        } else {
            (callback.arguments(Dialect::Lua) != callback.arguments(Dialect::LScript))
                .then(Vec::new)
        }
    }

    fn adapt_in_place(&mut self, callback: &'static Callback, func: FuncId, hooks: &[String]) {
        let (params, passed) = (&self.ast[func].params, callback.arguments(Dialect::LScript));
        let is_read = |&param: &ExprId| {
            self.analysis
                .scopes
                .variable_of(param)
                .is_some_and(|v| !v.reads.is_empty() || !v.writes.is_empty())
        };
        let differs = self.is_lua()
            && callback.reaches(Dialect::LScript) == Reach::Yes
            && callback.arguments(Dialect::Lua) != passed;
        let named = self.callbacks.parameter_names.get(callback.name).cloned();
        let needs_argument = named.is_some() || hooks.iter().any(|hook| hook.contains('$'));
        let keeps_list = if differs {
            params.is_empty() && !needs_argument
        } else {
            !params.is_empty() || !needs_argument
        };
        let mut adapted = Adapted::default();
        let mut given = params.first().map(|&param| self.code(param).text).unwrap_or_default();
        if !keeps_list {
            given = named.unwrap_or_else(|| self.parameter_name(callback));
            adapted.parameters = Some(format!("({given})"));
        }
        adapted.prologue.extend(hooks.iter().map(|hook| hook.replace('$', &given)));
        if differs && params.iter().any(is_read) {
            let values = self.lua_arguments(callback, &given).unwrap_or_default();
            for (index, param) in params.iter().enumerate().filter(|(_, param)| is_read(param)) {
                adapted.prologue.extend(self.stand_in(callback, *param, values.get(index), &given));
            }
        }
        self.callbacks.adapted.insert(func, adapted);
    }

    fn parameter_name(&mut self, callback: &Callback) -> String {
        self.names
            .shared(callback.arguments(Dialect::LScript).first().map_or("value", |(name, _)| name))
    }

    /// Replaces a parameter that the engine no longer passes. Gives its declaration if it needs one.
    fn stand_in(
        &mut self,
        callback: &Callback,
        param: ExprId,
        value: Option<&String>,
        given: &str,
    ) -> Option<String> {
        let (id, name) = (self.analysis.scopes.id_of(param)?, self.code(param).text);
        let variable = &self.analysis.scopes[id];
        let Some(value) = value else { return Some(format!("local {name} = nil")) };
        if takes_note(callback) && matches!(variable.kind, VarKind::Param { index: 0, .. }) {
            let as_note =
                self.indexed_by(param).iter().filter(|(group, _)| group == "notes").count();
            if as_note > 0 {
                self.elements.push(Bound {
                    group: "notes".to_owned(),
                    index: id,
                    is_parameter: true,
                    place: Place::sure(given, Ty::instance("obj.Note")),
                });
            }
            if as_note == variable.reads.len() && variable.writes.is_empty() {
                return None;
            }
        } else if takes_note(callback)
            && variable.writes.is_empty()
            && variable
                .reads
                .iter()
                .all(|&read| self.ast.func_of(read) == self.ast.func_of(variable.reads[0]))
        {
            self.replace_all(variable, &Code::prefix(value));
            return None;
        }
        Some(format!("local {name} = {value}"))
    }
}
