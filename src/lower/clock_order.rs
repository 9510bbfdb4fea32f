//! The order of tweens and timers, which decides between two tweens of one field.
//!
//! The engine keeps them in lists, where the last takes the place of one that ends. So the output
//! must start, stop and remove its clocks in the same sequence as the original.

use super::completions::RELAY;
use super::contests::{HandlerWork, has_rivals, may_end_together};
use super::writer::Writer;
use crate::analysis::{Act, Namespace, PsychCall};
use crate::catalog::Meaning;

const REMEMBER: &str = "rememberTweenOrder";

impl Writer<'_> {
    /// A timer's handler that starts or stops a tween reorders the others before they move.
    pub fn timer_step(&mut self, has_tweens: bool) -> String {
        let reorders = has_tweens && HandlerWork::early(self.analysis).has_tweens();
        let note = match () {
            () if self.takes_turns() => {
                format!("game:callOnLScripts('{RELAY}', {{ '{REMEMBER}' }})")
            }
            () if reorders && self.orders_tweens() => format!("{REMEMBER}()"),
            () => return self.own_code("advanceTimers()"),
        };
        self.own_code(&format!("if advanceTimers() then {note} end"))
    }

    pub fn takes_turns(&self) -> bool {
        self.is_lua() && self.company.has_rival_scheduler() || self.is_in_step()
    }

    /// Any tween that starts or stops changes the order of all others, so all its tweens take turns.
    fn is_in_step(&self) -> bool {
        let is_about_tween =
            |call: &PsychCall| call.arg(Meaning::NewTween).or(call.arg(Meaning::Tween)).is_some();
        self.is_lua()
            && self.company.is_in_step
            && self.analysis.psych_calls.iter().any(is_about_tween)
    }

    /// What `tweenTurns.luau` asks through the relay, each with the answer.
    pub fn turns(&mut self, has_timers: bool) -> Vec<(&'static str, String)> {
        let takes_turns = self.takes_turns();
        let answers_for_timers =
            has_timers && (takes_turns || self.is_lua() && self.company.is_in_step);
        let mut answers = Vec::from_iter(
            answers_for_timers.then(|| ("advanceTimers", self.timer_step(takes_turns))),
        );
        if !takes_turns {
            return answers;
        }
        for (name, arguments) in [
            (REMEMBER, ""),
            ("orderTweens", ""),
            ("moveTweensBefore", "..."),
            ("endTweensBefore", "..."),
        ] {
            answers.push((name, self.own_code(&format!("{name}({arguments})"))));
        }
        answers
    }

    fn has_several(&self, namespace: Namespace) -> bool {
        let tags = || self.company.own.names(namespace, Act::Make);
        let first = tags().next();
        tags().any(|tag| tag.exact().is_none() || Some(tag) != first)
    }

    /// Order matters between two tweens that are waited for, or two of one field.
    pub fn orders_tweens(&self) -> bool {
        let matters = self.awaits_tweens() || has_rivals(&self.company.own.tweened);
        self.has_several(Namespace::Tween) && matters || self.takes_turns()
    }

    pub fn plan_order(&mut self, has_timers: bool, has_tweens: bool) {
        for (is_needed, name) in [
            (has_timers && self.has_several(Namespace::Timer), "orderTimers"),
            (has_tweens && self.orders_tweens(), REMEMBER),
        ] {
            if is_needed {
                let hook = format!("{}()", self.helper(name));
                self.hook_end_of_frame(hook);
            }
        }
        let due = self.due_tests().join(" or ");
        if !due.is_empty() {
            let hook = self.own_code(&format!("if {due} then holdTweens() end"));
            self.hook_end_of_frame(hook);
        }
    }

    /// The calls that tell whether the next frame runs a handler which starts or stops tweens.
    pub fn due_tests(&self) -> Vec<&'static str> {
        if !self.is_in_step() {
            return Vec::new();
        }
        let has_busy_timers = self.has_timers() && HandlerWork::early(self.analysis).has_tweens();
        let tests =
            [(has_busy_timers, "isTimerDue()"), (self.holds_ended_tweens(), "isTweenDue()")];
        tests.into_iter().filter_map(|(is_needed, test)| is_needed.then_some(test)).collect()
    }

    /// In `.lua`, a tween that a handler starts takes the place of one that ends in that frame, so
    /// that one must wait for the handler. Any other is better removed on time, by the engine.
    pub fn holds_ended_tweens(&self) -> bool {
        let listeners = self.company.listeners(Namespace::Tween).map(|it| it.facts.analysis);
        let mut hearers = listeners.chain([self.analysis]);
        hearers.any(|it| HandlerWork::of(it, &["onTweenCompleted"]).has_tweens())
            || !self.is_in_step()
                && HandlerWork::early(self.analysis).has_tweens()
                && may_end_together(self.analysis)
    }

    fn hook_end_of_frame(&mut self, hook: String) {
        if self.changes_clocks_last() {
            self.callbacks.closing_hooks.entry("onUpdatePost").or_default().push(hook);
        } else {
            self.callbacks.hook("onUpdatePost", hook);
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
        let must_hook_first = self.analysis.stop_in("onUpdatePost").is_some()
            || calls.iter().any(|call| call.function.name == "close");
        !must_hook_first && calls.iter().any(|call| changes_clock(call) && is_late(call))
    }
}
