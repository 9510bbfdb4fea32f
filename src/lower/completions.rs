//! Tweens, timers and sounds that end: who watches them, and who is told.

use super::contests::{TimerWork, are_rivals, has_rivals};
use super::facts::{is_stub, stop_in};
use super::listening::COMPLETIONS;
use super::writer::Writer;
use crate::analysis::{Act, Namespace, PsychCall};
use crate::catalog::Meaning;

/// A name that a `.lscript` may be called with, and that the engine never sends to one.
pub const RELAY: &str = "onEventSet";

/// Sent through the relay to make schedulers run before their turn.
const ADVANCE: &str = "advance";

impl<'a> Writer<'a> {
    pub fn plan_completions(&mut self) {
        let calls = &self.analysis.psych_calls;
        let has_timers = self.has_timers();
        let has_sounds = calls.iter().any(|call| self.needs_sound_tag(call));
        let is_awaited = self.awaits_tweens();
        let mut tweens = calls.iter().filter(|call| call.arg(Meaning::NewTween).is_some());
        let has_tweens = tweens.any(|call| is_awaited || !self.engine_can_tween(call));
        if self.is_lua() && self.company.needs_others_advanced() {
            let request = self.own_code(&format!("game:callOnLScripts('{RELAY}', {{ '{ADVANCE}' }}) --[[the timers and tweens of other scripts go first]]"));
            self.callbacks.hook("onUpdate", request);
        }
        let mut advances = Vec::new();
        for (is_needed, advance) in [
            (has_sounds, "advanceSounds"),
            (has_timers, "advanceTimers"),
            (has_tweens, "advanceTweens"),
        ] {
            if is_needed {
                advances.push(format!("{}()", self.helper(advance)));
            }
        }
        advances.iter().for_each(|advance| self.callbacks.hook("onUpdate", advance.clone()));
        if has_tweens && self.is_lua() && self.company.gets_events_early() {
            let advance = self.helper("advanceTweens");
            self.callbacks.hook(
                "onEvent",
                format!("{advance}() --[[another script triggers this before our onUpdate]]"),
            );
        }
        self.plan_order(has_timers, has_tweens, is_awaited);
        // A handler that nothing here would call listens to the relay too, so that it is not dead code.
        let heard = COMPLETIONS.into_iter().zip([has_sounds, has_timers, has_tweens]).filter(
            |&((namespace, _), is_scheduled)| {
                self.company.senders(namespace).next().is_some()
                    || self.is_lua() && !is_scheduled && self.hears_own(namespace)
            },
        );
        let advanced = ((has_tweens || has_timers) && self.company.is_advanced_by_others())
            .then(|| (ADVANCE, advances.join(" ")));
        let answers =
            heard.map(|((_, callback), _)| (callback, format!("{callback}(...)"))).chain(advanced);
        let branches: Vec<_> = answers
            .map(|(name, answer)| format!("\tif name == {} then {answer} end\n", self.quoted(name)))
            .collect();
        if !branches.is_empty() {
            self.callbacks.added.push(format!(
                "-- Other migrated scripts reach this one through this name, which the engine never sends here.\n\
                 function {RELAY}(name, ...)\n{}end",
                branches.concat()
            ));
        }
    }

    /// Order matters between two timers, two tweens that are waited for, or two tweens of one field.
    fn plan_order(&mut self, has_timers: bool, has_tweens: bool, is_awaited: bool) {
        let has_several = |namespace| {
            let first = self.company.own.names(namespace, Act::Make).next();
            self.company
                .own
                .names(namespace, Act::Make)
                .any(|tag| tag.exact().is_none() || Some(tag) != first)
        };
        let timers = has_timers && has_several(Namespace::Timer);
        let tweens = has_tweens
            && has_several(Namespace::Tween)
            && (is_awaited || has_rivals(&self.company.own.tweened));
        for (is_needed, list, clocks) in [
            (timers, "runningTimers", "FlxTimer.globalManager._timers"),
            (tweens, "runningTweens", "FlxTween.globalManager._tweens"),
        ] {
            if is_needed {
                let hook = format!(
                    "{}({}, {clocks})",
                    self.helper("followEngineOrder"),
                    self.helper(list)
                );
                if self.changes_clocks_last() {
                    self.callbacks.closing_hooks.entry("onUpdatePost").or_default().push(hook);
                } else {
                    self.callbacks.hook("onUpdatePost", hook);
                }
            }
        }
    }

    /// Whether `onUpdatePost` starts or stops a clock, so that their order is known only after it.
    fn changes_clocks_last(&self) -> bool {
        use Meaning::{NewTimer, NewTween, Timer, Tween};
        let is_late = |call: &PsychCall| {
            self.analysis.entries(call.expr).callbacks().any(|entry| entry.name == "onUpdatePost")
        };
        let calls = &self.analysis.psych_calls;
        let changes_clock = |call: &PsychCall| {
            call.meanings.iter().any(|it| matches!(it, NewTween | NewTimer | Tween | Timer))
        };
        // These two leave the callback early, or need its result.
        let must_hook_first = stop_in(self.analysis, "onUpdatePost").is_some()
            || calls.iter().any(|call| call.function.name == "close");
        !must_hook_first && calls.iter().any(|call| changes_clock(call) && is_late(call))
    }

    pub fn has_timers(&self) -> bool {
        self.analysis.psych_calls.iter().any(|call| call.function.name == "runTimer")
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
        let by_timers = TimerWork::of(self.analysis, self.has_timers());
        let calls = self.analysis.psych_calls.iter();
        let mut rivals = calls.filter(|other| {
            other.arg(Meaning::NewTween).is_some() && are_rivals(self.analysis, call, other)
        });
        !by_timers.meets(call) && rivals.all(|it| self.is_linear(it) && !by_timers.meets(it))
    }

    /// Whether the engine's own tween does all that the call asks for.
    fn is_linear(&self, call: &PsychCall) -> bool {
        let ease = call.meanings.iter().position(|&meaning| meaning == Meaning::Ease);
        let is_one_field = super::calls::tweened_field(call.function.name).is_some();
        is_one_field && ease.is_some_and(|index| self.known_ease(call, index) == Some("linear"))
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
            let is_sure = self.analysis.scopes.global(callback).is_some_and(|global| {
                global.writes.iter().any(|write| {
                    self.ast[self.ast[self.ast[write.target].stmt].block].owner.is_none()
                        && self.ast.func_of(write.target) == crate::source::ast::FuncId::MAIN
                })
            });
            lines.push(if is_sure {
                format!("{callback}({arguments})")
            } else {
                format!("if {callback} then {callback}({arguments}) end")
            });
        }
        lines
    }
}
