//! Fields that one script tweens while another uses them in `onUpdate`.
//!
//! The engine moves all timers and tweens before any `onUpdate`. A migrated script moves its own in its turn,
//! so a script that comes earlier must ask for that first.

use super::calls::tweened_field;
use super::company::Company;
use super::facts::{Facts, is_stub};
use crate::analysis::{Access, Analysis, Namespace, Pattern, PsychCall, Root, Usage};
use crate::catalog::Meaning;

/// The first name of a path, and the last.
pub struct Field {
    object: Pattern,
    name: String,
}

/// All receptors count as one object.
const RECEPTORS: &str = "strumLineNotes";

fn object_of(access: &Access) -> Option<Pattern> {
    match (&access.root, access.steps.first().and_then(|step| step.name())) {
        (Root::Tag(tag), _) => Some(tag.clone()).filter(|tag| !tag.is_anything()),
        (_, Some("playerStrums" | "opponentStrums")) => Some(Pattern::exactly(RECEPTORS)),
        (_, first) => first.map(Pattern::exactly),
    }
}

/// The fields that its scheduler will tween; none if the engine can run all its tweens.
pub fn tweened(analysis: &Analysis) -> Vec<Field> {
    let tweens =
        || analysis.psych_calls.iter().filter(|call| call.arg(Meaning::NewTween).is_some());
    let is_linear =
        |ease| analysis.known_string(ease).is_some_and(|ease| ease.eq_ignore_ascii_case("linear"));
    let is_plain = tweens().all(|call| {
        call.arg(Meaning::Color).is_none() && call.arg(Meaning::Ease).is_none_or(is_linear)
    }) && !["onTimerCompleted", "onTweenCompleted"]
        .iter()
        .any(|name| analysis.scopes.defines(name));
    tweens().filter(|_| !is_plain).flat_map(|call| fields_of(analysis, call)).collect()
}

fn fields_of(analysis: &Analysis, call: &PsychCall) -> Vec<Field> {
    let receptors = call.arg(Meaning::Strum).map(|_| Pattern::exactly(RECEPTORS));
    let objects = analysis.accesses_of(call.expr).iter().filter_map(object_of).chain(receptors);
    let with_names = |object: Pattern| {
        names_of(call).into_iter().map(move |name| Field { object: object.clone(), name })
    };
    objects.flat_map(with_names).collect()
}

fn names_of(call: &PsychCall) -> Vec<String> {
    let names = match call.function.name {
        "doTweenColor" => &["color", "alpha"][..],
        _ => &["x", "y", "alpha"],
    };
    tweened_field(call.function.name)
        .map_or_else(|| names.iter().map(|&name| name.to_owned()).collect(), |name| vec![name])
}

/// Whether two tweens may be for one field.
pub fn are_rivals(analysis: &Analysis, a: &PsychCall, b: &PsychCall) -> bool {
    match [a, b].map(|call| fields_of(analysis, call)) {
        [known, other] if !known.is_empty() && !other.is_empty() => overlap(&known, &other),
        _ => names_of(a).iter().any(|name| names_of(b).contains(name)),
    }
}

/// The fields that it reads or writes in `onUpdate`.
pub fn polled(analysis: &Analysis) -> Vec<Field> {
    let is_polled = |access: &&Access| {
        matches!(access.usage, Usage::Read | Usage::Write(_))
            && analysis.entries(access.expr).callbacks().any(|entry| entry.name == "onUpdate")
    };
    let field = |access: &Access| {
        Some(Field { object: object_of(access)?, name: access.steps.last()?.name()?.to_owned() })
    };
    analysis.accesses.iter().filter(is_polled).filter_map(field).collect()
}

fn overlap(tweened: &[Field], polled: &[Field]) -> bool {
    tweened.iter().any(|a| polled.iter().any(|b| a.name == b.name && a.object.may_equal(&b.object)))
}

/// Whether two of the tweens may be for one field.
pub fn has_rivals(tweened: &[Field]) -> bool {
    (1..tweened.len()).any(|at| overlap(&tweened[..at], &tweened[at..=at]))
}

fn updates(facts: &Facts) -> bool {
    !is_stub(facts.analysis, "onUpdate")
}

impl Company<'_> {
    /// Whether its `onUpdate` uses a field that another migrated script tweens, or follows its timers.
    pub fn needs_others_advanced(&self) -> bool {
        let tweens = self.others.iter().filter(|it| overlap(&it.facts.tweened, &self.own.polled));
        let timers = self.senders(Namespace::Timer).filter(|_| updates(self.own)).map(|(it, _)| it);
        tweens.chain(timers).any(|other| other.moves && other.shares_a_song)
    }

    /// The same, from the other script's side.
    pub fn is_advanced_by_others(&self) -> bool {
        let tweens = self.others.iter().filter(|it| overlap(&self.own.tweened, &it.facts.polled));
        let timers = self.listeners(Namespace::Timer).filter(|it| updates(it.facts));
        tweens.chain(timers).any(|other| other.moves && other.shares_a_song)
    }
}
