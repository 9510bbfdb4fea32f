//! One side of one scenario, as it is played.

use indexmap::IndexMap;

use super::capture::{Capture, LazyObjects, Sink};
use super::errors::{ErrorLog, RaisedError};
use super::pair::{Pair, Side};
use super::scenario::Scenario;
use crate::host::{Effect, Host, Message, MessageKind, Ran, Session, Trace};

/// What ran of each script that was loaded, by its name, in load order.
pub(super) type Coverage = IndexMap<String, Ran>;

/// What one side did in a scenario.
pub(super) struct Played {
    pub coverage: Coverage,
    /// The first error of each script, by its name.
    pub errors: IndexMap<String, Message>,
}

pub(super) struct Run<'a, S> {
    pair: &'a Pair,
    side: Side,
    capture: Capture<S>,
    lazy_objects: LazyObjects,
    errors: ErrorLog,
    first_errors: IndexMap<String, Message>,
    messages_read: usize,
    /// They belong to the first frame.
    creation_effects: Vec<Effect>,
    session: Session,
}

/// What happened in one frame and left no state.
pub(super) struct Step {
    pub goes_on: bool,
    pub errors: Vec<RaisedError>,
    pub prints: Vec<Message>,
    pub effects: Vec<Effect>,
}

impl<'a, S: Sink> Run<'a, S> {
    pub fn start(pair: &'a Pair, scenario: &Scenario, side: Side) -> Self {
        let session = scenario.start(pair, side, Trace::default());
        Self {
            pair,
            side,
            capture: Capture::default(),
            lazy_objects: LazyObjects::of(session.host()),
            errors: ErrorLog::default(),
            first_errors: IndexMap::new(),
            messages_read: 0,
            creation_effects: session.host().take_effects(),
            session,
        }
    }

    pub fn host(&self) -> &Host {
        self.session.host()
    }

    /// Plays a frame, or else leaves the state.
    pub fn advance(&mut self) -> Step {
        let goes_on = self.session.step();
        if !goes_on {
            self.session.leave();
        }
        let (host, pair, side) = (self.session.host(), self.pair, self.side);
        let mut effects = std::mem::take(&mut self.creation_effects);
        effects.extend(host.take_effects());
        let mut errors = self.errors.read(host, |error| match &error.location.script {
            Some(path) => name_at(pair, path, side),
            None => error.text.clone(),
        });
        // On the game-over screen most of the song is out of a script's reach, so most scripts fail there.
        if !errors.is_empty() && host.game().is_ok_and(|game| game.flag("isDead")) {
            errors.clear();
        }
        for error in &errors {
            self.first_errors.entry(error.source.clone()).or_insert_with(|| error.message.clone());
        }
        let messages = host.messages();
        let new = messages[std::mem::replace(&mut self.messages_read, messages.len())..].iter();
        let prints = new.filter(|message| message.kind == MessageKind::Print).cloned().collect();
        Step { goes_on, errors, prints, effects }
    }

    pub fn capture(&mut self) -> (&Host, &mut S) {
        (self.session.host(), self.capture.capture(self.session.host(), &self.lazy_objects))
    }

    pub fn finish(self) -> Played {
        let by_path = self.host().coverage().into_iter();
        let by_name = by_path.map(|(path, ran)| (name_at(self.pair, &path, self.side), ran));
        Played { coverage: by_name.collect(), errors: self.first_errors }
    }
}

fn name_at(pair: &Pair, path: &str, side: Side) -> String {
    pair.name_of(&pair.key_of(path), side).to_owned()
}

impl Step {
    /// One error for each script that raised any.
    pub fn failing_scripts(&self) -> Vec<&RaisedError> {
        let mut errors: Vec<_> = self.errors.iter().collect();
        errors.sort_by_key(|error| &error.source);
        errors.dedup_by_key(|error| &error.source);
        errors
    }
}
