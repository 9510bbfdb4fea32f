//! The errors that a scenario raised before the change, which are no difference after it.

use std::collections::{BTreeMap, BTreeSet};

use super::pair::{Pair, Side};
use super::{Failure, Place};
use crate::host::Message;

pub(super) struct OldErrors<'a> {
    pair: &'a Pair,
    scenario: &'a str,
    /// Of each changed script that failed, its first error.
    failures: BTreeMap<String, Failure>,
    /// Those of the other scripts.
    texts: BTreeSet<String>,
}

impl<'a> OldErrors<'a> {
    pub fn new(pair: &'a Pair, scenario: &'a str) -> Self {
        Self { pair, scenario, failures: BTreeMap::new(), texts: BTreeSet::new() }
    }

    /// The changed script that an error is from.
    fn changed_source(&self, error: &Message, side: Side) -> Option<(String, Place)> {
        let place = self.pair.place(&error.location, side)?;
        let name = self.pair.name_of(&place.script, side).to_owned();
        self.pair.changes.contains_key(&name).then_some((name, place))
    }

    pub fn note(&mut self, error: &Message) {
        let text = error.text.clone();
        if let Some((name, place)) = self.changed_source(error, Side::Before) {
            // The game-over screen shows no errors, and runs no `.lscript`.
            if error.is_after_death {
                return;
            }
            let scenario = self.scenario.to_owned();
            self.failures.entry(name).or_insert(Failure { scenario, place, text });
        } else {
            self.texts.insert(text);
        }
    }

    /// For an error of the side after.
    pub fn is_new(&self, error: &Message) -> bool {
        match self.changed_source(error, Side::After) {
            Some((name, _)) => !error.is_after_death && !self.failures.contains_key(&name),
            None => !self.texts.contains(&error.text),
        }
    }

    pub fn has_failures(&self) -> bool {
        !self.failures.is_empty()
    }

    pub fn into_failures(self) -> Vec<Failure> {
        self.failures.into_values().collect()
    }
}
