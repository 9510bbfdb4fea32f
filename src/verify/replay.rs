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

pub(super) struct Replay {
    /// Before, and after.
    pub reach: [Reach; 2],
    pub end: Option<End>,
    pub failures: Vec<Failure>,
    pub difference: Option<Difference>,
    pub watches: [Option<Watch>; 2],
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
        compare::scenes(
            self.runs.each_ref().map(Run::host),
            self.runs.each_ref().map(|run| &run.scene),
        )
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

pub(super) fn replay(pair: &Pair, scenario: &Scenario, manner: Manner) -> Replay {
    let runs = SIDES.map(|side| Run::start(pair, scenario, side));
    let mut both =
        Lockstep { runs, scenario, failures: BTreeMap::new(), known_errors: BTreeSet::new() };
    let (mut difference, mut watches) = (None, [None; 2]);
    while difference.is_none() && manner.until.is_none_or(|end| both.runs[0].host().time() < end) {
        let mut goes_on = both.runs.each_mut().map(Run::advance);
        difference = both.compare_messages();
        if manner.stops_at_failures && !both.failures.is_empty() {
            // The rest of the original may hold other scripts' failures.
            while goes_on[0] {
                goes_on[0] = both.runs[0].advance();
            }
            let (errors, _) = both.runs[0].read_messages();
            both.note_errors_before(errors);
            difference = None;
            break;
        }
        difference = difference.or_else(|| both.compare_effects()).or_else(|| both.compare_ends());
        if let Some(mismatch) = difference.is_none().then(|| both.compare_scenes()).flatten() {
            difference = Some(both.difference(&mismatch.object, &mismatch.field, mismatch.values));
            watches = mismatch.watches;
        }
        if goes_on.contains(&false) {
            break;
        }
    }
    Replay {
        reach: both.runs.each_ref().map(|run| reach(pair, run.side, run.host())),
        end: both.runs[0].host().end(),
        failures: both.failures.into_values().filter(|_| manner.stops_at_failures).collect(),
        difference,
        watches,
    }
}
