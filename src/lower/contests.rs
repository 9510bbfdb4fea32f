//! Fields that one script tweens while another uses them in `onUpdate`.
//!
//! The engine moves all timers and tweens before any `onUpdate`. A migrated script moves its own in its turn,
//! so a script that comes earlier must ask for that first.

use super::arguments::ease_named;
use super::callbacks::KEY_CALLBACKS;
use super::calls::has_linear_form;
use super::company::Company;
use super::definitions::is_stub;
use super::facts::Facts;
use super::field_use::{
    Field, RECEPTORS, fields_of, has_timers, names_of, object_of, overlap, tags_of,
};
use crate::analysis::{Act, Analysis, Constant, Namespace, Pattern, PsychCall};
use crate::catalog::{self, Meaning};

fn tweens<'a>(analysis: &'a Analysis) -> impl Iterator<Item = &'a PsychCall<'a>> {
    analysis.psych_calls.iter().filter(|call| call.arg(Meaning::NewTween).is_some())
}

/// The fields of all its tweens, whoever moves them.
pub fn tween_targets(analysis: &Analysis) -> Vec<Field> {
    tweens(analysis).flat_map(|call| fields_of(analysis, call)).collect()
}

/// The fields that its scheduler will tween; none if the engine can run all its tweens.
pub fn tweened(analysis: &Analysis) -> Vec<Field> {
    let is_linear =
        |ease| analysis.known_string(ease).is_some_and(|ease| ease.eq_ignore_ascii_case("linear"));
    let is_plain = tweens(analysis).all(|call| call.arg(Meaning::Ease).is_none_or(is_linear))
        && !["onTimerCompleted", "onTweenCompleted"]
            .iter()
            .any(|name| analysis.scopes.defines(name));
    if is_plain { Vec::new() } else { tween_targets(analysis) }
}

/// The fields of the tweens that the engine cannot run, whatever other scripts do.
pub fn scheduled(analysis: &Analysis) -> Vec<Field> {
    let early = HandlerWork::early(analysis);
    let calls = tweens(analysis).filter(|call| is_eased(analysis, call) || early.meets(call));
    calls.flat_map(|call| fields_of(analysis, call)).collect()
}

fn is_eased(analysis: &Analysis, call: &PsychCall) -> bool {
    let is_curve = |ease| match (analysis.scopes.outside_name(ease), analysis.constant(ease)) {
        (Some(name), _) => catalog::lua_global(name).is_some() && name != "linear",
        (_, Some(Constant::String(name))) => ease_named(&name) != "linear",
        (_, constant) => constant.is_none(),
    };
    !has_linear_form(call.function.name) || call.arg(Meaning::Ease).is_some_and(is_curve)
}

/// Whether a timer may be as long as a tween. Clocks of other lengths end in one frame only by chance.
pub fn may_end_together(analysis: &Analysis) -> bool {
    let lengths = |kind, parameter: &'static str| {
        let calls = analysis.psych_calls.iter().filter(move |call| call.arg(kind).is_some());
        calls.filter_map(move |call| {
            call.args.get(call.function.params.iter().position(|it| it.name == parameter)?)
        })
    };
    let may_be_equal = |a, b| {
        analysis.constant_number(a).zip(analysis.constant_number(b)).is_none_or(|(a, b)| a == b)
    };
    lengths(Meaning::NewTimer, "time").any(|&timer| {
        lengths(Meaning::NewTween, "duration").any(|&tween| may_be_equal(timer, tween))
    })
}

/// Whether two tweens may be for one field.
pub fn are_rivals(analysis: &Analysis, a: &PsychCall, b: &PsychCall) -> bool {
    match [a, b].map(|call| fields_of(analysis, call)) {
        [known, other] if !known.is_empty() && !other.is_empty() => overlap(&known, &other),
        _ => names_of(a).iter().any(|name| names_of(b).contains(name)),
    }
}

/// What a script does in some of its handlers.
pub struct HandlerWork<'a> {
    analysis: &'a Analysis<'a>,
    objects: Vec<Pattern>,
    /// Of the tweens that it starts or cancels.
    tags: Vec<Pattern>,
}

impl<'a> HandlerWork<'a> {
    /// Of its timers and keys, which in `.lua` come before the frame's tweens move.
    pub fn early(analysis: &'a Analysis<'a>) -> Self {
        let keys = KEY_CALLBACKS.iter().map(|(name, _)| *name);
        let handlers = keys.chain(has_timers(analysis).then_some("onTimerCompleted"));
        Self::of(analysis, &Vec::from_iter(handlers))
    }

    pub fn of(analysis: &'a Analysis<'a>, handlers: &[&str]) -> Self {
        let is_in = |expr, callbacks: &[&str]| {
            analysis.entries(expr).callbacks().any(|entry| callbacks.contains(&entry.name))
        };
        let mut events = analysis.summary.all(Namespace::Event, Act::Use);
        let triggers_events = events.any(|event| is_in(event.expr, handlers));
        let is_handled =
            |expr| is_in(expr, handlers) || triggers_events && is_in(expr, &["onEvent"]);
        let accesses = analysis.accesses.iter().filter(|access| is_handled(access.expr));
        let mut objects: Vec<_> =
            accesses.map(|access| object_of(access).unwrap_or_else(Pattern::anything)).collect();
        let mut haxe = analysis.summary.all(Namespace::Haxe, Act::Use);
        objects.extend(haxe.any(|code| is_handled(code.expr)).then(Pattern::anything));
        let calls = analysis.psych_calls.iter().filter(|call| is_handled(call.expr));
        let mut tags = Vec::new();
        for call in calls {
            objects.extend(call.arg(Meaning::Strum).map(|_| Pattern::exactly(RECEPTORS)));
            let tag = call.arg(Meaning::NewTween).or(call.arg(Meaning::Tween));
            tags.extend(tag.into_iter().flat_map(|tag| analysis.patterns(tag)));
        }
        Self { analysis, objects, tags }
    }

    pub fn has_tweens(&self) -> bool {
        !self.tags.is_empty()
    }

    /// Whether it may use this tween's object or tag.
    pub fn meets(&self, tween: &PsychCall) -> bool {
        let fields = fields_of(self.analysis, tween);
        let tags = tween.arg(Meaning::NewTween).map(|tag| self.analysis.patterns(tag));
        let is_tweened = |object: &Pattern| {
            fields.is_empty() || fields.iter().any(|field| field.object.may_equal(object))
        };
        self.objects.iter().any(is_tweened)
            || tags.iter().flatten().any(|tag| self.tags.iter().any(|own| own.may_equal(tag)))
    }
}

/// Whether one script's scheduler uses what the other's `onUpdate` uses, or what its tweens overwrite.
fn feeds(scheduling: &Facts, following: &Facts) -> bool {
    let used = [&scheduling.tweened, &scheduling.completed, &scheduling.timed];
    let with_another = [
        (&scheduling.timed, &following.tween_targets),
        (&scheduling.timed_tags, &following.clock_tags),
        (&scheduling.clock_tags, &following.polled_tags),
    ];
    used.iter().any(|it| overlap(it, &following.polled))
        || scheduling.script.key != following.script.key
            && with_another.iter().any(|(first, then)| overlap(first, then))
}

/// Whether two of the tweens may be for one field.
pub fn has_rivals(tweened: &[Field]) -> bool {
    (1..tweened.len()).any(|at| overlap(&tweened[..at], &tweened[at..=at]))
}

fn updates(facts: &Facts) -> bool {
    !is_stub(facts.analysis, "onUpdate")
}

/// The events that it triggers in `onUpdate`, by a call or in Haxe.
fn triggered_in_update<'a>(facts: &Facts<'a>) -> impl Iterator<Item = &'a str> {
    let analysis = facts.analysis;
    let in_update = |namespace| {
        let used = analysis.summary.all(namespace, Act::Use);
        used.filter(|it| analysis.entries(it.expr).callbacks().any(|it| it.name == "onUpdate"))
    };
    let haxe = in_update(Namespace::Haxe).flat_map(|snippet| snippet.name.known_parts());
    let arguments = haxe.flat_map(|code| code.split("triggerEventNote(").skip(1));
    let in_haxe = arguments.filter_map(|text| text.split(['"', '\'']).nth(1));
    in_update(Namespace::Event).filter_map(|event| event.name.exact()).chain(in_haxe)
}

impl Company<'_> {
    /// Whether another script's `onUpdate` triggers an event that this one names, which may then
    /// arrive before its own turn.
    pub fn gets_events_early(&self) -> bool {
        let ast = self.own.analysis.ast;
        let is_named =
            |event: &str| ast.exprs().filter_map(|expr| ast.string(expr)).any(|text| text == event);
        let others = self.others.iter().filter(|it| it.facts.script.key != self.own.script.key);
        !is_stub(self.own.analysis, "onEvent")
            && others.flat_map(|other| triggered_in_update(other.facts)).any(is_named)
    }

    /// The other scripts of its songs that are being migrated.
    fn fellows(&self) -> impl Iterator<Item = &Facts<'_>> {
        let others = self.others.iter().filter(|it| it.moves && it.shares_a_song);
        others.map(|it| it.facts).filter(|it| it.script.key != self.own.script.key)
    }

    /// Whether the scheduler of another migrated script uses this tween's field or tag.
    pub fn is_scheduled_by_others(&self, tween: &PsychCall) -> bool {
        let (fields, tags) =
            (fields_of(self.own.analysis, tween), tags_of(self.own.analysis, tween));
        self.fellows().any(|it| {
            overlap(&it.timed, &fields)
                || overlap(&it.scheduled, &fields)
                || overlap(&it.timed_tags, &tags)
        })
    }

    /// Whether its scheduler and that of another migrated script tween one field.
    pub fn has_rival_scheduler(&self) -> bool {
        let rivals = |a: &Facts, b: &Facts| overlap(&a.scheduled, &b.tween_targets);
        self.fellows().any(|other| rivals(self.own, other) || rivals(other, self.own))
    }

    /// Whether its `onUpdate` uses a field that another migrated script's scheduler changes, or follows its timers.
    pub fn needs_others_advanced(&self) -> bool {
        let tweens = self.others.iter().filter(|it| feeds(it.facts, self.own));
        let timers = self.senders(Namespace::Timer).filter(|_| updates(self.own)).map(|(it, _)| it);
        tweens.chain(timers).any(|other| other.moves && other.shares_a_song)
    }

    /// The same, from the other script's side.
    pub fn is_advanced_by_others(&self) -> bool {
        let tweens = self.others.iter().filter(|it| feeds(self.own, it.facts));
        let timers = self.listeners(Namespace::Timer).filter(|it| updates(it.facts));
        tweens.chain(timers).any(|other| other.moves && other.shares_a_song)
    }
}
