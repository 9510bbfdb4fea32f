//! Both sides of one scenario, frame by frame.

use std::collections::{BTreeMap, BTreeSet};

use super::compare::{self, Mismatch, Watch};
use super::pair::{Pair, SIDES, Side};
use super::scenario::Scenario;
use super::scene::{Fixtures, Scene};
use super::{Difference, Failure, Place, names};
use crate::host::{Effect, End, Host, Message, MessageKind, Ran, Session, Trace};

/// What ran of each script that was loaded, by its name.
pub(super) type Reach = BTreeMap<String, Ran>;

#[derive(Default)]
pub(super) struct Replay {
    /// Before, and after.
    pub reach: [Reach; 2],
    pub end: Option<End>,
    pub failures: Vec<Failure>,
    pub difference: Option<Difference>,
    pub watches: [Option<Watch>; 2],
    /// Something landed one frame late as a pause ended.
    pub was_late: bool,
    /// When a handler ran as a pause ended. What it started stays a frame apart, so the replay stops there.
    pub parted_at: Option<f64>,
}

struct Run<'a> {
    pair: &'a Pair,
    side: Side,
    scene: Scene,
    fixtures: Fixtures,
    messages_read: usize,
    /// Those of the creation belong to the first frame.
    effects: Vec<Effect>,
    session: Session,
}

impl<'a> Run<'a> {
    fn start(pair: &'a Pair, scenario: &Scenario, side: Side) -> Self {
        let session = scenario.start(pair, side, Trace::default());
        let (fixtures, effects) = (Fixtures::of(session.host()), session.host().take_effects());
        Self { pair, side, scene: Scene::default(), fixtures, messages_read: 0, effects, session }
    }

    fn host(&self) -> &Host {
        self.session.host()
    }

    /// Plays a frame, or else leaves the state.
    fn advance(&mut self) -> bool {
        let goes_on = self.session.step();
        if !goes_on {
            self.session.leave();
        }
        self.effects.extend(self.session.host().take_effects());
        goes_on
    }

    /// Whether the next frame is the one that ends a pause. In it the engine moves tweens and
    /// timers but calls no `onUpdate`, from which a `.lscript` follows them.
    fn is_resuming(&self) -> bool {
        self.host().game().is_ok_and(|game| {
            !game.lacks("subState") && !game.flag("paused") && !game.flag("persistentUpdate")
        })
    }

    fn capture(&mut self) {
        self.scene.capture(self.session.host(), &self.fixtures);
    }

    /// The new errors, and the new prints.
    fn read_messages(&mut self) -> (Vec<Message>, Vec<Message>) {
        let messages = self.session.host().messages();
        let new = messages[std::mem::replace(&mut self.messages_read, messages.len())..].iter();
        let shown = new.filter(|message| message.kind != MessageKind::Warning).cloned();
        shown.partition(|message| message.kind == MessageKind::Error)
    }

    fn place(&self, message: &Message) -> Option<Place> {
        self.pair.place(&message.location, self.side)
    }

    /// The changed script that a message is from.
    fn changed_source(&self, message: &Message) -> Option<String> {
        let name = self.pair.name_of(&self.place(message)?.script, self.side).to_owned();
        self.pair.changes.contains_key(&name).then_some(name)
    }
}

pub(super) fn reach(pair: &Pair, side: Side, host: &Host) -> Reach {
    let name = |path: &str| pair.name_of(&pair.key_of(path, side), side).to_owned();
    host.coverage().into_iter().map(|(path, ran)| (name(&path), ran)).collect()
}

struct Lockstep<'a> {
    runs: [Run<'a>; 2],
    scenario: &'a Scenario,
    /// Of each changed script that failed before, its first error.
    failures: BTreeMap<String, Failure>,
    /// The errors of the other scripts before.
    known_errors: BTreeSet<String>,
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
            ..Difference::default()
        }
    }

    fn note_errors_before(&mut self, errors: Vec<Message>) {
        let run = &self.runs[0];
        for error in errors {
            if let Some((name, place)) = run.changed_source(&error).zip(run.place(&error)) {
                let scenario = self.scenario.name.clone();
                self.failures.entry(name).or_insert(Failure { scenario, place, text: error.text });
            } else {
                self.known_errors.insert(error.text);
            }
        }
    }

    fn compare_messages(&mut self) -> Option<Difference> {
        let [(errors, prints), (errors_after, prints_after)] =
            self.runs.each_mut().map(Run::read_messages);
        self.note_errors_before(errors);
        let is_new = |error: &Message| match self.runs[1].changed_source(error) {
            Some(name) => !self.failures.contains_key(&name),
            None => !self.known_errors.contains(&error.text),
        };
        let (what, messages) = match errors_after.into_iter().find(is_new) {
            Some(error) => ("error", [None, Some(error)]),
            None => ("message", compare::unmatched([prints, prints_after], |it| it.text.clone())),
        };
        messages.iter().flatten().next()?;
        let text = |message: &Option<Message>| match message {
            Some(error) if error.kind == MessageKind::Error => format!("\"{}\"", error.text),
            Some(print) => names::text(&print.text),
            None => "absent".to_owned(),
        };
        let place = |side: usize| self.runs[side].place(messages[side].as_ref()?);
        let difference = self.difference(what, "", messages.each_ref().map(text));
        Some(Difference { written_before: place(0), written_after: place(1), ..difference })
    }

    fn compare_effects(&mut self) -> Option<Difference> {
        let effects = self.runs.each_mut().map(|run| std::mem::take(&mut run.effects));
        let effects = compare::unmatched(effects, |it| (it.name.clone(), it.arguments.clone()));
        effects.iter().flatten().next()?;
        let call = |effect: &Effect| format!("{}({})", effect.name, effect.arguments.join(", "));
        let text = |effect: &Option<Effect>| {
            effect.as_ref().map_or("absent".into(), |it| names::text(&call(it)))
        };
        let place =
            |side: usize| self.runs[0].pair.place(&effects[side].as_ref()?.location, SIDES[side]);
        let difference = self.difference("effect", "", effects.each_ref().map(text));
        Some(Difference { written_before: place(0), written_after: place(1), ..difference })
    }

    fn compare_scenes(&mut self) -> Option<Mismatch> {
        self.runs.iter_mut().for_each(Run::capture);
        let [a, b] = &mut self.runs;
        compare::scenes([a.session.host(), b.session.host()], [&mut a.scene, &mut b.scene])
    }

    fn compare_ends(&self) -> Option<Difference> {
        let ends = self.runs.each_ref().map(|run| run.host().end());
        let text = |end: Option<End>| end.map_or("not reached".into(), End::name);
        (ends[0] != ends[1]).then(|| self.difference("the end", "", ends.map(text)))
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Manner {
    /// An error that a changed script already had ends the comparison.
    pub stops_at_failures: bool,
    /// Seconds after which nothing more is played.
    pub until: Option<f64>,
}

impl Manner {
    fn allows(self, host: &Host) -> bool {
        self.until.is_none_or(|end| host.time() < end)
    }
}

impl Lockstep<'_> {
    /// The rest of the original may hold other scripts' failures.
    fn collect_failures(&mut self, mut goes_on: bool, manner: Manner) {
        while goes_on && manner.allows(self.runs[0].host()) {
            goes_on = self.runs[0].advance();
        }
        let (errors, _) = self.runs[0].read_messages();
        self.note_errors_before(errors);
    }

    /// Plays and compares one frame, and tells whether another follows.
    fn frame(&mut self, manner: Manner, result: &mut Replay) -> bool {
        let (is_resuming, calls) = (self.runs[0].is_resuming(), self.runs[0].host().engine_calls());
        let goes_on = self.runs.each_mut().map(Run::advance);
        let host = self.runs[0].host();
        if is_resuming && host.engine_calls() > calls && self.scenario.resumes_at(host.time()) {
            result.parted_at = Some(host.time());
            return false;
        }
        let message = self.compare_messages();
        if manner.stops_at_failures && !self.failures.is_empty() {
            self.collect_failures(goes_on[0], manner);
            return false;
        }
        result.difference =
            message.or_else(|| self.compare_effects()).or_else(|| self.compare_ends());
        match result.difference.is_none().then(|| self.compare_scenes()).flatten() {
            Some(_) if is_resuming && goes_on == [true; 2] => result.was_late = true,
            Some(Mismatch { object, field, values, watches }) => {
                (result.difference, result.watches) =
                    (Some(self.difference(&object, &field, values)), watches);
            }
            None => {}
        }
        result.difference.is_none() && goes_on == [true; 2]
    }
}

pub(super) fn replay(pair: &Pair, scenario: &Scenario, manner: Manner) -> Replay {
    let runs = SIDES.map(|side| Run::start(pair, scenario, side));
    let mut both =
        Lockstep { runs, scenario, failures: BTreeMap::new(), known_errors: BTreeSet::new() };
    let mut result = Replay::default();
    while manner.allows(both.runs[0].host()) && both.frame(manner, &mut result) {}
    Replay {
        reach: both.runs.each_ref().map(|run| reach(pair, run.side, run.host())),
        end: both.runs[0].host().end(),
        failures: both.failures.into_values().filter(|_| manner.stops_at_failures).collect(),
        ..result
    }
}
