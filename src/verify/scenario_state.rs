//! One scenario on its way to a verdict.

use std::collections::BTreeSet;

use super::blame::{Blame, blame};
use super::pair::Pair;
use super::recording::Recording;
use super::replay::{Mismatch, ReplayOptions, replay};
use super::run::{Coverage, Played};
use super::scenario::Scenario;
use super::{Difference, VerifyFailure, baseline, bisect, cause};

pub(super) struct ScenarioState {
    pub scenario: Scenario,
    pub baseline: Recording,
    /// Its first seconds have passed, with some version of the scripts.
    pub has_started_well: bool,
    /// It has passed, with some version of the scripts.
    pub has_ever_passed: bool,
    /// The side after, if it has passed with the scripts as they are now.
    pub pass: Option<Played>,
}

/// The first frame with another fingerprint. That may be only a matter of rounding.
pub(super) struct Doubt {
    time: f64,
    until: f64,
}

impl ScenarioState {
    pub fn record(pair: &Pair, mut scenario: Scenario) -> Self {
        let baseline = baseline::record(pair, &mut scenario);
        Self { scenario, baseline, has_started_well: false, has_ever_passed: false, pass: None }
    }

    /// Of the side before.
    pub fn coverage(&self) -> &Coverage {
        &self.baseline.played.coverage
    }

    pub fn loads_any(&self, names: &BTreeSet<String>) -> bool {
        let mut loaded =
            self.pass.iter().chain([&self.baseline.played]).flat_map(|it| it.coverage.keys());
        loaded.any(|name| names.contains(name))
    }

    pub fn is_affected_by(&self, pair: &Pair) -> bool {
        pair.affects_any_song() || self.coverage().keys().any(|name| pair.has_changed(name))
    }

    /// Compares fingerprints, up to `until` seconds.
    pub fn follow(&self, pair: &Pair, until: f64) -> Result<Played, Doubt> {
        self.baseline.follow(pair, &self.scenario, until).map_err(|time| Doubt { time, until })
    }

    /// The full comparison decides where fingerprints leave a doubt.
    pub fn settle(&self, pair: &Pair, doubt: &Doubt) -> Result<Played, Box<Mismatch>> {
        let options = ReplayOptions { matches_until: doubt.time, until: doubt.until };
        let replay = replay(pair, &self.scenario, options);
        replay.mismatch.map_or(Ok(replay.after), |mismatch| Err(mismatch.into()))
    }

    /// The difference with its lines and its cause, and the scripts that touched its object.
    pub fn explain(&self, pair: &Pair, mismatch: Mismatch) -> (Difference, Blame) {
        let Mismatch { mut difference, watches } = mismatch;
        let seen = difference.clone();
        let (blame, cause) = rayon::join(
            || blame(pair, &self.scenario, &mut difference, watches),
            || cause::find(pair, &self.scenario, &seen),
        );
        (Difference { cause, ..difference }, blame)
    }

    /// Explains a mismatch, and finds the scripts without whose change the scenario gets past it.
    pub fn diagnose(&self, pair: &Pair, doubt: &Doubt, mismatch: Mismatch) -> VerifyFailure {
        let (difference, Blame { suspects, partners, lines }) = self.explain(pair, mismatch);
        let has_rounding_noise = doubt.time < difference.time;
        let is_enough = |names: &[&String]| {
            let pair = pair.reverting(names);
            self.follow(&pair, difference.time)
                .err()
                .is_none_or(|doubt| has_rounding_noise && self.settle(&pair, &doubt).is_ok())
        };
        let coverage = self.coverage();
        let loaded: Vec<_> = coverage.keys().filter(|name| pair.has_changed(name)).collect();
        let others = pair.changed().filter(|name| !coverage.contains_key(*name));
        let pools = [
            suspects.iter().take(1).collect(),
            loaded.iter().copied().filter(|name| suspects.contains(*name)).collect(),
            loaded.clone(),
            loaded.iter().copied().chain(others).collect(),
        ];
        let culprits = bisect::fewest_to_revert(&pools, is_enough).into_iter().cloned().collect();
        VerifyFailure { difference, culprits, partners, lines }
    }
}
