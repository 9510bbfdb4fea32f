//! Both sides of one scenario, frame by frame, up to their first difference.

use super::compare::{self, Watch};
use super::errors::{RaisedError, without_place};
use super::pair::{Pair, SIDES};
use super::run::{Played, Run, Step};
use super::scenario::Scenario;
use super::scene::Scene;
use super::{Cause, Difference, names};
use crate::host::{End, Location};

pub(super) struct Replay {
    pub after: Played,
    pub mismatch: Option<Mismatch>,
}

pub(super) struct Mismatch {
    pub difference: Difference,
    /// What to watch on each side, to learn who wrote the value.
    pub watches: [Option<Watch>; 2],
}

/// Both in seconds.
#[derive(Clone, Copy)]
pub(super) struct ReplayOptions {
    /// Before this time the scenes are known to match.
    pub matches_until: f64,
    /// Later frames are not compared.
    pub until: f64,
}

impl Default for ReplayOptions {
    fn default() -> Self {
        Self { matches_until: 0.0, until: f64::INFINITY }
    }
}

struct Lockstep<'a> {
    pair: &'a Pair,
    scenario: &'a Scenario,
    runs: [Run<'a, Scene>; 2],
}

impl Lockstep<'_> {
    fn time(&self) -> f64 {
        self.runs.iter().map(|run| run.host().time()).fold(0.0, f64::max)
    }

    fn difference(&self, object: &str, field: &str, [before, after]: [String; 2]) -> Difference {
        let dot = if field.is_empty() || field.starts_with('[') { "" } else { "." };
        Difference {
            scenario: self.scenario.name.clone(),
            time: self.time(),
            what: format!("{object}{dot}{field}"),
            object: object.to_owned(),
            field: field.to_owned(),
            before,
            after,
            cause: Cause::of_moment(self.runs[0].host()),
            ..Difference::default()
        }
    }

    /// The difference of two lists, from the first entry of each that the other lacks.
    fn of_lists<T>(
        &self,
        what: &str,
        unmatched: [Option<T>; 2],
        describe: impl Fn(T) -> (String, Location),
    ) -> Option<Difference> {
        unmatched.iter().flatten().next()?;
        let [(before, written_before), (after, written_after)] = unmatched.map(|entry| {
            let (text, location) = entry.map(&describe).unzip();
            let text = text.map_or("absent".to_owned(), |text| names::text(&text));
            (text, location.and_then(|location| self.pair.place(&location)))
        });
        let difference = self.difference(what, "", [before, after]);
        Some(Difference { written_before, written_after, ..difference })
    }

    fn compare_steps(&self, steps: &[Step; 2]) -> Option<Difference> {
        let steps = steps.each_ref();
        let errors = compare::unmatched(steps.map(Step::failing_scripts), |it| &it.source);
        let prints = compare::unmatched(steps.map(|it| Vec::from_iter(&it.prints)), |it| &it.text);
        let effects = steps.map(|step| Vec::from_iter(&step.effects));
        let effects = compare::unmatched(effects, |it| (&it.name, &it.arguments));
        self.of_lists("error", errors, |RaisedError { message, .. }| {
            (without_place(&message.text).to_owned(), message.location.clone())
        })
        .or_else(|| self.of_lists("message", prints, |it| (it.text.clone(), it.location.clone())))
        .or_else(|| {
            self.of_lists("effect", effects, |it| {
                (format!("{}({})", it.name, it.arguments.join(", ")), it.location.clone())
            })
        })
    }

    fn compare_ends(&self) -> Option<Difference> {
        let ends = self.runs.each_ref().map(|run| run.host().end());
        let text = |end: Option<End>| end.map_or("not reached".into(), End::name);
        (ends[0] != ends[1]).then(|| self.difference("the end", "", ends.map(text)))
    }

    fn compare_scenes(&mut self) -> Option<Mismatch> {
        let [(host_before, before), (host_after, after)] = self.runs.each_mut().map(Run::capture);
        let found = compare::scenes([host_before, host_after], [before, after])?;
        let difference = self.difference(&found.object, &found.field, found.values);
        Some(Mismatch { difference, watches: found.watches })
    }

    fn first_mismatch(&mut self, options: ReplayOptions) -> Option<Mismatch> {
        loop {
            let steps = self.runs.each_mut().map(Run::advance);
            if self.time() > options.until {
                return None;
            }
            if let Some(difference) = self.compare_steps(&steps).or_else(|| self.compare_ends()) {
                return Some(Mismatch { difference, watches: [None; 2] });
            }
            let is_open = self.time() >= options.matches_until;
            let mismatch = is_open.then(|| self.compare_scenes()).flatten();
            if mismatch.is_some() || steps.iter().any(|step| !step.goes_on) {
                return mismatch;
            }
        }
    }
}

pub(super) fn replay(pair: &Pair, scenario: &Scenario, options: ReplayOptions) -> Replay {
    let runs = SIDES.map(|side| Run::start(pair, scenario, side));
    let mut both = Lockstep { pair, scenario, runs };
    let mismatch = both.first_mismatch(options);
    let [_, after] = both.runs;
    Replay { after: after.finish(), mismatch }
}
