//! The side before as fingerprints of its frames, so that it is played only once.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::fingerprint::Fingerprint;
use super::pair::{Pair, Side};
use super::run::{Played, Run, Step};
use super::scenario::Scenario;
use crate::host::{End, Host};

pub(super) struct Recording {
    frames: Vec<u64>,
    pub played: Played,
    pub end: Option<End>,
}

/// Prints and effects count in any order.
fn fingerprint(run: &mut Run<Fingerprint>, step: &Step) -> u64 {
    let prints = step.prints.iter().map(|it| FxBuildHasher.hash_one(&it.text));
    let effects = step.effects.iter().map(|it| FxBuildHasher.hash_one((&it.name, &it.arguments)));
    let errors = step.failing_scripts().into_iter().map(|it| !FxBuildHasher.hash_one(&it.source));
    let mut happenings: Vec<_> = prints.chain(effects).chain(errors).collect();
    happenings.sort_unstable();
    let (host, scene) = run.capture();
    FxBuildHasher.hash_one((scene.value(), happenings, host.end().map(End::name), step.goes_on))
}

impl Recording {
    /// Plays the side before to its end, and shows each frame to `observe`.
    pub fn play(pair: &Pair, scenario: &Scenario, mut observe: impl FnMut(&Host, &Step)) -> Self {
        let mut run = Run::start(pair, scenario, Side::Before);
        let mut frames = Vec::new();
        loop {
            let step = run.advance();
            frames.push(fingerprint(&mut run, &step));
            observe(run.host(), &step);
            if !step.goes_on {
                return Self { frames, end: run.host().end(), played: run.finish() };
            }
        }
    }

    /// Plays the side after, up to `until` seconds. Gives what ran, or else the time of the
    /// first frame that has another fingerprint.
    pub fn follow(&self, pair: &Pair, scenario: &Scenario, until: f64) -> Result<Played, f64> {
        let mut run = Run::start(pair, scenario, Side::After);
        for &expected in &self.frames {
            let step = run.advance();
            let time = run.host().time();
            if time > until {
                break;
            } else if fingerprint(&mut run, &step) != expected {
                return Err(time);
            }
        }
        Ok(run.finish())
    }
}
