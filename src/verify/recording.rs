//! One side of a scenario as fingerprints of its frames. The two sides can then be played apart,
//! and the side before only once.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Failure;
use super::errors::OldErrors;
use super::fingerprint::Fingerprint;
use super::pair::{Pair, Side};
use super::run::{Reach, Run, Step};
use super::scenario::Scenario;
use crate::host::{End, Host, Message};

pub(super) struct Frame {
    pub step: Step,
    time: f64,
    scene: u64,
    /// Prints and effects in any order, and the end.
    happenings: u64,
}

impl Frame {
    /// Whether the side after surely passes this frame of the side before.
    fn admits(&self, after: &Self) -> bool {
        self.happenings == after.happenings
            && self.step.goes_on == after.step.goes_on
            && (self.scene == after.scene || self.step.resumed && self.step.goes_on)
    }
}

pub(super) struct Recording {
    frames: Vec<Frame>,
    /// Each with the index of its frame.
    errors: Vec<(usize, Message)>,
    pub reach: Reach,
    pub end: Option<End>,
}

pub(super) struct Agreement {
    /// The time of the first frame that may differ.
    pub doubt_at: Option<f64>,
    /// Up to there, something landed one frame late as a pause ended.
    pub was_late: bool,
}

impl Recording {
    /// Plays to the end, or until `goes_on` has seen enough.
    pub fn play(
        pair: &Pair,
        scenario: &Scenario,
        side: Side,
        mut goes_on: impl FnMut(&Host, &Frame) -> bool,
    ) -> Self {
        let mut run = Run::<Fingerprint>::start(pair, scenario, side);
        let (mut frames, mut errors) = (Vec::new(), Vec::new());
        loop {
            let step = run.advance();
            let ((new_errors, prints), effects) = (run.read_messages(), run.take_effects());
            errors.extend(new_errors.into_iter().map(|error| (frames.len(), error)));
            let (host, scene) = run.capture();
            let prints = prints.iter().map(|it| FxBuildHasher.hash_one(&it.text));
            let effects =
                effects.iter().map(|it| FxBuildHasher.hash_one((&it.name, &it.arguments)));
            let mut all: Vec<_> = prints.chain(effects).collect();
            all.sort_unstable();
            let happenings = FxBuildHasher.hash_one((all, host.end().map(End::name)));
            let frame = Frame { step, time: host.time(), scene: scene.value(), happenings };
            let is_last = !(goes_on(host, &frame) && step.goes_on);
            frames.push(frame);
            if is_last {
                return Self { frames, errors, reach: run.reach(), end: run.host().end() };
            }
        }
    }

    /// Plays the side after for as long as it keeps to this recording of the side before.
    pub fn follow(&self, pair: &Pair, scenario: &Scenario) -> Self {
        let mut frames = self.frames.iter();
        Self::play(pair, scenario, Side::After, |_, after| {
            frames.next().is_some_and(|before| before.admits(after))
        })
    }

    /// The first error of each changed script in this recording of the side before.
    pub fn failures(&self, pair: &Pair, scenario: &Scenario) -> Vec<Failure> {
        let mut old = OldErrors::new(pair, &scenario.name);
        self.errors.iter().for_each(|(_, error)| old.note(error));
        old.into_failures()
    }

    /// How far the side after surely matches this recording of the side before.
    pub fn agreement(&self, after: &Self, pair: &Pair) -> Agreement {
        let (mut old, mut was_late) = (OldErrors::new(pair, ""), false);
        let [mut errors_before, mut errors_after] =
            [self, after].map(|it| it.errors.iter().peekable());
        for (index, before) in self.frames.iter().enumerate() {
            while let Some((_, error)) = errors_before.next_if(|(at, _)| *at == index) {
                old.note(error);
            }
            let mut errors = std::iter::from_fn(|| errors_after.next_if(|(at, _)| *at == index));
            match after.frames.get(index) {
                Some(after) if before.admits(after) && !errors.any(|(_, it)| old.is_new(it)) => {
                    was_late |= before.scene != after.scene;
                }
                _ => return Agreement { doubt_at: Some(before.time), was_late },
            }
        }
        Agreement { doubt_at: None, was_late }
    }
}
