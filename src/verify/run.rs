//! One side of one scenario, as it is played.

use std::collections::BTreeMap;

use super::pair::{Pair, Side};
use super::scenario::Scenario;
use super::survey::{Fixtures, Notes, Survey};
use crate::host::{Effect, Host, Message, MessageKind, Ran, Session, Trace};

/// What ran of each script that was loaded, by its name.
pub(super) type Reach = BTreeMap<String, Ran>;

pub(super) struct Run<'a, N> {
    pair: &'a Pair,
    scenario: &'a Scenario,
    side: Side,
    survey: Survey<N>,
    fixtures: Fixtures,
    messages_read: usize,
    /// Those of the creation belong to the first frame.
    effects: Vec<Effect>,
    session: Session,
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub goes_on: bool,
    /// It ended a pause. In that frame the engine moves tweens and timers but calls no `onUpdate`,
    /// from which a `.lscript` follows them.
    pub resumed: bool,
    /// A handler ran as one of the scenario's own pauses ended. What it started stays a frame
    /// apart on the two sides.
    pub parts: bool,
}

impl<'a, N: Notes> Run<'a, N> {
    pub fn start(pair: &'a Pair, scenario: &'a Scenario, side: Side) -> Self {
        let session = scenario.start(pair, side, Trace::default());
        let (fixtures, effects) = (Fixtures::of(session.host()), session.host().take_effects());
        let survey = Survey::default();
        Self { pair, scenario, side, survey, fixtures, messages_read: 0, effects, session }
    }

    pub fn host(&self) -> &Host {
        self.session.host()
    }

    /// Plays a frame, or else leaves the state.
    pub fn advance(&mut self) -> Step {
        let resumed = self.host().game().is_ok_and(|game| {
            !game.lacks("subState") && !game.flag("paused") && !game.flag("persistentUpdate")
        });
        let calls = self.host().engine_calls();
        let goes_on = self.session.step();
        if !goes_on {
            self.session.leave();
        }
        let host = self.session.host();
        self.effects.extend(host.take_effects());
        let parts = resumed && host.engine_calls() > calls && self.scenario.resumes_at(host.time());
        Step { goes_on, resumed, parts }
    }

    pub fn capture(&mut self) -> (&Host, &mut N) {
        (self.session.host(), self.survey.capture(self.session.host(), &self.fixtures))
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    /// The new errors, and the new prints.
    pub fn read_messages(&mut self) -> (Vec<Message>, Vec<Message>) {
        let messages = self.session.host().messages();
        let new = messages[std::mem::replace(&mut self.messages_read, messages.len())..].iter();
        let shown = new.filter(|message| message.kind != MessageKind::Warning).cloned();
        shown.partition(|message| message.kind == MessageKind::Error)
    }

    pub fn reach(&self) -> Reach {
        let Self { pair, side, .. } = *self;
        let name = |path: &str| pair.name_of(&pair.key_of(path, side), side).to_owned();
        self.host().coverage().into_iter().map(|(path, ran)| (name(&path), ran)).collect()
    }
}
