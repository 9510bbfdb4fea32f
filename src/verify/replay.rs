//! Both sides of one scenario, frame by frame, up to their first difference.

use std::collections::BTreeSet;

use super::compare::{self, Mismatch, Watch};
use super::errors::OldErrors;
use super::pair::{Pair, SIDES};
use super::run::{Reach, Run};
use super::scenario::Scenario;
use super::scene::Scene;
use super::{Cause, Difference, Failure, names};
use crate::host::flixel::tween::VAR_TWEEN;
use crate::host::{Effect, End, Host, Message, MessageKind, Obj};

#[derive(Default)]
pub(super) struct Replay {
    /// Before, and after.
    pub reach: [Reach; 2],
    pub failures: Vec<Failure>,
    pub difference: Option<Difference>,
    pub watches: [Option<Watch>; 2],
    /// Something landed one frame late as a pause ended.
    pub was_late: bool,
    /// When a handler ran as a pause ended, which stops the replay.
    pub parted_at: Option<f64>,
    /// The tags of the tweens whose fields the engine itself moved afterwards.
    pub engine_tweens: BTreeSet<String>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Manner {
    /// An error that a changed script already had ends the comparison.
    pub stops_at_failures: bool,
    /// Seconds before which the scenes are known to match.
    pub matches_until: f64,
    /// Seconds after which nothing more is played.
    pub until: Option<f64>,
}

impl Manner {
    fn allows(self, host: &Host) -> bool {
        self.until.is_none_or(|end| host.time() < end)
    }
}

struct Lockstep<'a> {
    pair: &'a Pair,
    scenario: &'a Scenario,
    runs: [Run<'a, Scene>; 2],
    errors: OldErrors<'a>,
}

impl Lockstep<'_> {
    fn difference(&self, object: &str, field: &str, [before, after]: [String; 2]) -> Difference {
        let dot = if field.is_empty() || field.starts_with('[') { "" } else { "." };
        Difference {
            scenario: self.scenario.name.clone(),
            time: self.runs.iter().map(|run| run.host().time()).fold(0.0, f64::max),
            what: format!("{object}{dot}{field}"),
            object: object.to_owned(),
            field: field.to_owned(),
            before,
            after,
            cause: Cause::of_moment(self.runs[0].host()),
            ..Difference::default()
        }
    }

    fn compare_messages(&mut self) -> Option<Difference> {
        let [(errors, prints), (errors_after, prints_after)] =
            self.runs.each_mut().map(Run::read_messages);
        errors.iter().for_each(|error| self.errors.note(error));
        let (what, messages) = match errors_after.into_iter().find(|it| self.errors.is_new(it)) {
            Some(error) => ("error", [None, Some(error)]),
            None => ("message", compare::unmatched([prints, prints_after], |it| it.text.clone())),
        };
        messages.iter().flatten().next()?;
        let text = |message: &Option<Message>| match message {
            Some(error) if error.kind == MessageKind::Error => format!("\"{}\"", error.text),
            Some(print) => names::text(&print.text),
            None => "absent".to_owned(),
        };
        let place = |side: usize| self.pair.place(&messages[side].as_ref()?.location, SIDES[side]);
        let difference = self.difference(what, "", messages.each_ref().map(text));
        Some(Difference { written_before: place(0), written_after: place(1), ..difference })
    }

    fn compare_effects(&mut self) -> Option<Difference> {
        let effects = self.runs.each_mut().map(Run::take_effects);
        let effects = compare::unmatched(effects, |it| (it.name.clone(), it.arguments.clone()));
        effects.iter().flatten().next()?;
        let call = |effect: &Effect| format!("{}({})", effect.name, effect.arguments.join(", "));
        let text = |effect: &Option<Effect>| {
            effect.as_ref().map_or("absent".into(), |it| names::text(&call(it)))
        };
        let place = |side: usize| self.pair.place(&effects[side].as_ref()?.location, SIDES[side]);
        let difference = self.difference("effect", "", effects.each_ref().map(text));
        Some(Difference { written_before: place(0), written_after: place(1), ..difference })
    }

    fn compare_scenes(&mut self) -> Option<Mismatch> {
        let [(host_before, before), (host_after, after)] = self.runs.each_mut().map(Run::capture);
        compare::scenes([host_before, host_after], [before, after])
    }

    fn compare_ends(&self) -> Option<Difference> {
        let ends = self.runs.each_ref().map(|run| run.host().end());
        let text = |end: Option<End>| end.map_or("not reached".into(), End::name);
        (ends[0] != ends[1]).then(|| self.difference("the end", "", ends.map(text)))
    }

    /// The rest of the original may hold other scripts' failures.
    fn collect_failures(&mut self, mut goes_on: bool, manner: Manner) {
        while goes_on && manner.allows(self.runs[0].host()) {
            goes_on = self.runs[0].advance().goes_on;
        }
        let (errors, _) = self.runs[0].read_messages();
        errors.iter().for_each(|error| self.errors.note(error));
    }

    /// Plays and compares one frame, and tells whether another follows.
    fn frame(&mut self, manner: Manner, result: &mut Replay) -> bool {
        let [before, after] = self.runs.each_mut().map(Run::advance);
        let (time, both_go_on) = (self.runs[0].host().time(), before.goes_on && after.goes_on);
        note_engine_tweens(self.runs[1].host(), &mut result.engine_tweens);
        if before.parts {
            result.parted_at = Some(time);
            return false;
        }
        let message = self.compare_messages();
        if manner.stops_at_failures && self.errors.has_failures() {
            self.collect_failures(before.goes_on, manner);
            return false;
        }
        result.difference =
            message.or_else(|| self.compare_effects()).or_else(|| self.compare_ends());
        let is_open = result.difference.is_none() && time >= manner.matches_until;
        match is_open.then(|| self.compare_scenes()).flatten() {
            Some(_) if before.resumed && both_go_on => result.was_late = true,
            Some(Mismatch { object, field, values, watches }) => {
                (result.difference, result.watches) =
                    (Some(self.difference(&object, &field, values)), watches);
            }
            None => {}
        }
        result.difference.is_none() && both_go_on
    }
}

fn note_engine_tweens(host: &Host, tags: &mut BTreeSet<String>) {
    let tweens = host.game().ok().and_then(|game| game.try_child("modchartTweens"));
    for (tag, tween) in tweens.iter().flat_map(Obj::entries) {
        if !tags.contains(&*tag) && tween.instance_of(VAR_TWEEN).is_some() {
            tags.insert(tag.to_string());
        }
    }
}

pub(super) fn replay(pair: &Pair, scenario: &Scenario, manner: Manner) -> Replay {
    let runs = SIDES.map(|side| Run::start(pair, scenario, side));
    let mut both = Lockstep { pair, scenario, runs, errors: OldErrors::new(pair, &scenario.name) };
    let mut result = Replay::default();
    while manner.allows(both.runs[0].host()) && both.frame(manner, &mut result) {}
    Replay {
        reach: both.runs.each_ref().map(Run::reach),
        failures: if manner.stops_at_failures { both.errors.into_failures() } else { Vec::new() },
        ..result
    }
}
