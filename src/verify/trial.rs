//! One scenario on its way to a verdict: previewed, rehearsed, then compared.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use indexmap::IndexSet;

use super::blame::{Blame, blame};
use super::cause;
use super::pair::{Pair, SIDES, Side};
use super::recording::Recording;
use super::rehearsal::rehearse;
use super::replay::{Manner, Replay, replay};
use super::run::Reach;
use super::scenario::Scenario;
use super::{Cause, Difference, Failure};

/// Most objections come this early in a song. Hearing them first spares whole songs a second replay.
const PREVIEW_SECONDS: f64 = 12.0;

/// Why a pair cannot stand.
pub enum Objection {
    Fails(Failure),
    Differs {
        difference: Box<Difference>,
        scenario: Box<Scenario>,
        /// The changed scripts that ran, likeliest first.
        suspects: Vec<String>,
        /// The unchanged scripts that had a hand in the same object.
        partners: BTreeSet<String>,
        /// The first suspect wrote the value in that very frame.
        is_certain: bool,
    },
}

/// A result, with the versions of the scripts that gave it.
pub(super) struct Dated<T> {
    pub value: T,
    sides: &'static [Side],
    versions: BTreeMap<String, u64>,
}

impl<T> Dated<T> {
    fn new(value: T, pair: &Pair, sides: &'static [Side], names: Vec<String>) -> Self {
        let versions = names.into_iter().map(|name| (pair.version(&name, sides), name));
        Self { value, sides, versions: versions.map(|(version, name)| (name, version)).collect() }
    }

    fn is_stale(&self, pair: &Pair) -> bool {
        self.versions.iter().any(|(name, version)| pair.version(name, self.sides) != *version)
    }
}

fn names(reaches: &[&Reach]) -> Vec<String> {
    reaches.iter().flat_map(|reach| reach.keys().cloned()).collect()
}

pub(super) struct Trial {
    pub scenario: Scenario,
    /// It is a whole song whose start has not passed yet.
    pub needs_preview: bool,
    /// The changed scripts that it loaded, if its preview ended at a failure.
    pub failed_with: Option<Vec<String>>,
    pub before: Option<Dated<Recording>>,
    /// Played early, by a core that had nothing else to do.
    after: Option<Dated<Recording>>,
    /// What ran of the scripts after, once nothing differed.
    pub pass: Option<Dated<Reach>>,
    pub has_differed: bool,
    pub was_late: bool,
    /// What the rehearsal took. It only decides which trial starts first.
    pub cost: Duration,
}

impl Trial {
    pub fn new(scenario: Scenario) -> Self {
        Self {
            needs_preview: scenario.is_whole_song(),
            scenario,
            failed_with: None,
            before: None,
            after: None,
            pass: None,
            has_differed: false,
            was_late: false,
            cost: Duration::ZERO,
        }
    }

    /// What ran on one side, as far as that is known.
    pub fn reach(&self, side: usize) -> Option<&Reach> {
        match SIDES[side] {
            Side::Before => self.before.as_ref().map(|before| &before.value.reach),
            Side::After => self.pass.as_ref().map(|pass| &pass.value),
        }
    }

    /// Drops what other versions of its scripts gave.
    pub fn forget_stale(&mut self, pair: &Pair) {
        self.before.take_if(|it| it.is_stale(pair));
        self.after.take_if(|it| it.is_stale(pair));
        self.pass.take_if(|it| it.is_stale(pair));
    }

    pub fn has_passed(&self, pair: &Pair) -> bool {
        self.pass.as_ref().is_some_and(|pass| !pass.is_stale(pair))
    }

    pub fn preview(&mut self, pair: &Pair, stops_at_failures: bool) -> Vec<Objection> {
        let manner = Manner { stops_at_failures, until: Some(PREVIEW_SECONDS), matches_until: 0.0 };
        let mut result = replay(pair, &self.scenario, manner);
        while let Some(time) = result.parted_at {
            self.scenario.drop_pause_before(time);
            self.was_late = true;
            result = replay(pair, &self.scenario, manner);
        }
        self.failed_with = (!result.failures.is_empty()).then(|| changed(pair, &result.reach));
        let objections = self.objections(pair, result);
        self.needs_preview = !objections.is_empty();
        objections
    }

    /// Records the side before. `with_after` also offers the side after to another core.
    pub fn rehearse(&mut self, pair: &Pair, with_after: bool) {
        let (start, unfitted) = (Instant::now(), with_after.then(|| self.scenario.clone()));
        let (rehearsal, after) = rayon::join(
            || rehearse(pair, &mut self.scenario),
            || unfitted.map(|it| Recording::play(pair, &it, Side::After, |_, _| true)),
        );
        self.cost = start.elapsed();
        self.was_late |= rehearsal.dropped_a_pause;
        let before = rehearsal.recording;
        self.after = after.filter(|_| !rehearsal.dropped_a_pause).map(|after| {
            let loaded = names(&[&before.reach, &after.reach]);
            Dated::new(after, pair, &SIDES, loaded)
        });
        let loaded = names(&[&before.reach]);
        self.before = Some(Dated::new(before, pair, &[Side::Before], loaded));
    }

    pub fn failures(&self, pair: &Pair) -> Vec<Objection> {
        let failures = self.before.iter().flat_map(|it| it.value.failures(pair, &self.scenario));
        failures.map(Objection::Fails).collect()
    }

    /// Fingerprints can only pass a trial. Where they leave a doubt, the full comparison decides.
    pub fn compare(&mut self, pair: &Pair) -> Vec<Objection> {
        let Some(Dated { value: before, .. }) = &self.before else { return Vec::new() };
        let after = self.after.take();
        let after = after.map_or_else(|| before.follow(pair, &self.scenario), |it| it.value);
        let agreement = before.agreement(&after, pair);
        let mut loaded = names(&[&before.reach, &after.reach]);
        let (mut reach, mut was_late) = (after.reach, agreement.was_late);
        if let Some(matches_until) = agreement.doubt_at {
            let result =
                replay(pair, &self.scenario, Manner { matches_until, ..Manner::default() });
            if result.difference.is_some() {
                return self.objections(pair, result);
            }
            [_, reach] = result.reach;
            loaded.extend(names(&[&reach]));
            was_late |= result.was_late;
        }
        self.was_late |= was_late;
        self.pass = Some(Dated::new(reach, pair, &SIDES, loaded));
        Vec::new()
    }

    fn objections(&mut self, pair: &Pair, replay: Replay) -> Vec<Objection> {
        let Some(mut difference) = replay.difference else {
            return replay.failures.into_iter().map(Objection::Fails).collect();
        };
        self.has_differed = true;
        let (scenario, seen) = (&self.scenario, difference.clone());
        let (Blame { suspects, partners, is_certain, has_other_winner }, cause) = rayon::join(
            || blame(pair, scenario, &mut difference, replay.watches),
            || cause::find(pair, scenario, &seen, replay.engine_tweens),
        );
        difference.cause = cause.or(has_other_winner.then_some(Cause::TweenOrder));
        let suspects = suspects.into_iter().chain(changed(pair, &replay.reach));
        let suspects = suspects.collect::<IndexSet<_>>().into_iter().collect();
        let (difference, scenario) = (Box::new(difference), Box::new(self.scenario.clone()));
        vec![Objection::Differs { difference, scenario, suspects, partners, is_certain }]
    }
}

/// The changed scripts that either side loaded.
fn changed(pair: &Pair, reach: &[Reach; 2]) -> Vec<String> {
    let is_loaded = |name: &&String| reach.iter().any(|side| side.contains_key(*name));
    pair.names().filter(is_loaded).cloned().collect()
}
