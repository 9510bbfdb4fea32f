//! Tweens, timers and sounds that end: who watches them, and who is told.

use indexmap::IndexMap;

use super::calls::{START_TWEEN, has_linear_form};
use super::contests::{HandlerWork, are_rivals};
use super::definitions::is_stub;
use super::field_use::has_timers;
use super::writer::Writer;
use crate::analysis::COMPLETIONS;
use crate::analysis::{Namespace, PsychCall};
use crate::catalog::Meaning;

/// A name that a `.lscript` may be called with, and that the engine never sends to one.
pub const RELAY: &str = "onEventSet";

/// Sent through the relay to make schedulers run before their turn.
pub const ADVANCE: &str = "advance";

impl<'a> Writer<'a> {
    pub fn plan_completions(&mut self) {
        let calls = &self.analysis.psych_calls;
        let has_timers = self.has_timers();
        let has_sounds = calls.iter().any(|call| self.needs_sound_tag(call));
        let is_awaited = self.awaits_tweens();
        let tweens = calls.iter().filter(|call| call.arg(Meaning::NewTween).is_some());
        let mut tweens = tweens.filter(|call| call.function.name != START_TWEEN);
        let has_tweens =
            self.takes_turns() || tweens.any(|call| is_awaited || !self.engine_can_tween(call));
        if self.is_lua() && self.company.needs_others_advanced() {
            let request = self.own_code(&format!("game:callOnLScripts('{RELAY}', {{ '{ADVANCE}' }}) --[[the timers and tweens of other scripts go first]]"));
            self.callbacks.hook("onUpdate", request);
        }
        let advances = self.advances(has_sounds, has_timers, has_tweens);
        advances.iter().for_each(|advance| self.callbacks.hook("onUpdate", advance.clone()));
        if has_tweens && self.is_lua() && self.company.gets_events_early() {
            let advance = self.advances(false, false, true).join(" ");
            let why = "--[[another script triggers this before our onUpdate]]";
            self.callbacks.hook("onEvent", format!("{advance} {why}"));
        }
        self.plan_order(has_timers, has_tweens);
        let turns = self.turns(has_timers);
        let called = self.called_functions();
        // A handler that nothing here would call listens to the relay too, so that it is not dead code.
        let heard = COMPLETIONS.into_iter().zip([has_sounds, has_timers, has_tweens]).filter(
            |&((namespace, _), is_scheduled)| {
                self.company.senders(namespace).next().is_some()
                    || self.is_lua() && !is_scheduled && self.hears_own(namespace)
            },
        );
        let advanced = ((has_tweens || has_timers || self.eases_freely())
            && self.company.is_advanced_by_others())
        .then(|| (ADVANCE, advances.join("\n\t\t")));
        let answers = heard.map(|((_, callback), _)| {
            (callback, self.if_defined(callback, callback, format!("{callback}(...)")))
        });
        let answers = answers.chain(advanced).chain(turns).chain(called).collect();
        self.add_relay(answers);
    }

    fn add_relay(&mut self, answers: Vec<(&str, String)>) {
        let mut by_name: IndexMap<&str, String> = IndexMap::new();
        for (name, answer) in answers {
            by_name.entry(name).or_default().push_str(&format!("\t\t{answer}\n"));
        }
        let branches: Vec<_> = by_name
            .iter()
            .map(|(name, lines)| format!("if name == {} then\n{lines}", self.quoted(name)))
            .collect();
        if !branches.is_empty() {
            self.callbacks.added.push(format!(
                "-- Other migrated scripts reach this one through this name, which the engine never sends here.\n\
                 function {RELAY}(name, ...)\n\t{}\tend\nend",
                branches.join("\telse")
            ));
        }
    }

    /// The statements that run the schedulers, in the engine's order.
    fn advances(&mut self, has_sounds: bool, has_timers: bool, has_tweens: bool) -> Vec<String> {
        let mut steps = Vec::new();
        steps.extend(has_sounds.then(|| self.own_code("advanceSounds()")));
        steps.extend(has_timers.then(|| self.timer_step(has_tweens)));
        if has_tweens && self.takes_turns() {
            steps.push(self.own_code("advanceTweensInTurn()"));
        } else if has_tweens {
            steps.extend(self.orders_tweens().then(|| self.own_code("orderTweens()")));
            steps.push(self.own_code("advanceTweens()"));
        }
        steps.extend(self.eases_freely().then(|| self.own_code("advanceFreeTweens()")));
        steps
    }

    pub fn has_timers(&self) -> bool {
        has_timers(self.analysis)
    }

    pub fn awaits_tweens(&self) -> bool {
        self.hears_own(Namespace::Tween)
            || self.company.listeners(Namespace::Tween).next().is_some()
    }

    /// The engine moves its tweens before this script's timers and eased tweens, so it gets only
    /// those whose order among them cannot matter.
    pub fn engine_can_tween(&self, call: &PsychCall) -> bool {
        if !self.is_linear(call) {
            return false;
        }
        let early = HandlerWork::early(self.analysis);
        let calls = self.analysis.psych_calls.iter();
        let mut rivals = calls.filter(|other| {
            other.arg(Meaning::NewTween).is_some() && are_rivals(self.analysis, call, other)
        });
        let is_contested = |it| early.meets(it) || self.company.is_scheduled_by_others(it);
        !is_contested(call) && rivals.all(|it| self.is_linear(it) && !is_contested(it))
    }

    /// Whether the engine's own tween does all that the call asks for.
    fn is_linear(&self, call: &PsychCall) -> bool {
        let ease = call.meanings.iter().position(|&meaning| meaning == Meaning::Ease);
        has_linear_form(call.function.name)
            && ease.is_some_and(|index| self.known_ease(call, index) == Some("linear"))
    }

    pub fn needs_sound_tag(&self, call: &PsychCall) -> bool {
        call.function.name == "playSound" && self.word(call, 2).is_none_or(|tag| !tag.is_empty())
    }

    fn hears_own(&self, namespace: Namespace) -> bool {
        let callback = COMPLETIONS
            .iter()
            .find(|(kind, _)| *kind == namespace)
            .map_or("", |(_, callback)| callback);
        !is_stub(self.analysis, callback)
    }

    /// The statements with which the scheduler that declares `list` announces an end.
    pub fn announcement(&self, list: &str, arguments: &str) -> Vec<String> {
        let (namespace, callback) = COMPLETIONS[["playingSounds", "runningTimers"]
            .iter()
            .position(|known| *known == list)
            .unwrap_or(2)];
        let mut lines = Vec::new();
        if self.company.listeners(namespace).any(|listener| listener.stays_lua) {
            lines.push(format!("game:callOnLuas('{callback}', {{ {arguments} }})"));
        }
        let is_relayed = self.company.listeners(namespace).any(|listener| listener.moves);
        if is_relayed {
            lines.push(format!("game:callOnLScripts('{RELAY}', {{ '{callback}', {arguments} }})"));
        }
        if self.hears_own(namespace)
            && !(is_relayed && self.company.senders(namespace).next().is_some())
        {
            lines.push(self.if_defined(callback, callback, format!("{callback}({arguments})")));
        }
        lines
    }
}
