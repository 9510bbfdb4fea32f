//! Playing every chart of a mod, and judging how each went.

mod explanations;
mod plan;
mod play;

use rayon::prelude::*;

use crate::host::{Location, Options};
use crate::project::Selection;
use crate::render::Canvas;

/// How a chart went. Later ones are graver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Status {
    /// The chart is the base game's, and no game folder is at hand.
    Skipped,
    Passed,
    Warning,
    /// A perfect player dies.
    GameOver,
    /// It has no music, or the game crashes on the way to it.
    NotPlayable,
    Error,
    Hang,
    Crash,
    CannotLoad,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Skipped => "skipped",
            Self::Passed => "passed",
            Self::Warning => "warning",
            Self::GameOver => "game-over",
            Self::NotPlayable => "not-playable",
            Self::Error => "error",
            Self::Hang => "hang",
            Self::Crash => "crash",
            Self::CannotLoad => "cannot-load",
        }
    }

    pub fn is_failure(self) -> bool {
        self >= Self::NotPlayable
    }

    pub fn is_warning(self) -> bool {
        matches!(self, Self::Warning | Self::GameOver)
    }
}

/// One way to play a chart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mode {
    pub story: bool,
    /// The player cannot die, so the part after a death is played too.
    pub practice: bool,
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub status: Status,
    pub location: Location,
    /// In seconds. `None` if the song did not have to play to show it.
    pub song_time: Option<f64>,
    pub text: String,
    /// For a script's error: what `check` says of its line.
    pub explanation: Option<String>,
    pub mode: Mode,
}

/// One difficulty of one song.
pub struct ChartResult {
    /// The mod's folder, as it is shown.
    pub mod_folder: String,
    /// `None` for the built-in chart, which stands in where a mod has no song.
    pub song: Option<String>,
    pub difficulty: String,
    /// The chart's file, as it is shown; for the built-in chart, the mod's folder or lone script.
    pub chart: String,
    pub is_listed: bool,
    /// The scripts of `tests` that run beside it, as they are shown.
    pub tests: Vec<String>,
    pub modes: Vec<Mode>,
    /// Game time, in all modes together.
    pub seconds: f64,
    /// Each line once, the gravest first, and then in the order of time.
    pub problems: Vec<Problem>,
    pub picture: Option<Picture>,
}

pub struct Picture {
    pub frame: Canvas,
    pub song_time: f64,
    pub has_stand_ins: bool,
}

impl ChartResult {
    pub fn status(&self) -> Status {
        self.problems.first().map_or(Status::Passed, |problem| problem.status)
    }

    /// The problem to show if only one is. A script's error is often the cause of a hang.
    pub fn first_problem(&self) -> Option<&Problem> {
        let error = self.problems.iter().find(|problem| problem.status == Status::Error);
        error.filter(|_| self.status() == Status::Hang).or(self.problems.first())
    }

    /// `low-tide (hard)`.
    pub fn name(&self) -> String {
        match &self.song {
            Some(song) => format!("{song} ({})", self.difficulty),
            None => "built-in chart".into(),
        }
    }
}

/// The charts to play.
pub struct Playtest(Vec<plan::Job>);

impl Playtest {
    pub fn plan(selections: Vec<Selection>) -> Self {
        Self(selections.into_par_iter().flat_map_iter(plan::jobs).collect())
    }

    pub fn chart_count(&self) -> usize {
        self.0.len()
    }

    /// Plays on all cores. With `draws`, one chart of each song gets a picture.
    pub fn play(
        self,
        options: &Options,
        draws: bool,
        on_played: &(dyn Fn(&ChartResult) + Sync),
    ) -> Vec<ChartResult> {
        // In order, so that a mod's caches are freed when its last chart is done.
        let jobs = self.0.into_iter().enumerate().par_bridge();
        let results = jobs.map(|(place, job)| (place, play::play(job, options, draws)));
        let mut results: Vec<_> = results.inspect(|(_, result)| on_played(result)).collect();
        results.sort_by_key(|(place, _)| *place);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
