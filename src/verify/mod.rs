//! The proof: two versions of a mod play the same scenarios, and must look and sound the same.

mod blame;
mod cause;
mod chart;
mod clues;
mod compare;
mod errors;
mod fingerprint;
mod mutation;
mod names;
mod pair;
mod plan;
mod proof;
mod recording;
mod rehearsal;
mod replay;
mod run;
mod scenario;
mod scene;
mod survey;
mod target;
mod trial;
mod variations;
mod versions;

use serde::Serialize;

use cause::Cause;
pub use mutation::{Mutant, mutants};
pub use pair::Pair;
pub use proof::{Evidence, Proof};
pub use scenario::Scenario;
pub use target::Exercise;
pub use trial::Objection;
pub use versions::pair_of;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Same,
    /// No difference was seen, but too little ran.
    Unproven,
    Differs,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Same => "same",
            Self::Unproven => "unproven",
            Self::Differs => "differs",
        }
    }
}

/// A line of a script, which is named by its key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    pub script: String,
    pub line: usize,
}

/// The first thing that a player could tell apart.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Difference {
    pub scenario: String,
    /// Seconds since the first frame.
    pub time: f64,
    /// The object and the field in one.
    pub what: String,
    pub object: String,
    pub field: String,
    pub before: String,
    pub after: String,
    /// Where each version last wrote it.
    pub written_before: Option<Place>,
    pub written_after: Option<Place>,
    pub cause: Option<Cause>,
}

impl Difference {
    /// Whether it comes from a `.lscript` having its turn after every `.lua`.
    pub fn is_about_turns(&self) -> bool {
        matches!(self.cause, Some(Cause::ScriptOrder | Cause::LateClocks))
    }

    pub fn may_be_about_tweens(&self) -> bool {
        matches!(self.cause, None | Some(Cause::TweenOrder | Cause::LateClocks))
    }
}

impl std::fmt::Display for Difference {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { scenario, time, what, .. } = self;
        let cause = self.cause.map_or(String::new(), |it| format!("; {}", it.explanation()));
        if what == "error" {
            let error = &self.after;
            return write!(f, "in {scenario} at {time:.2} s, there is a new error: {error}{cause}");
        }
        write!(f, "in {scenario} at {time:.2} s, {what} is")?;
        let sides = [
            (&self.before, "before", &self.written_before),
            (&self.after, "after", &self.written_after),
        ];
        for (index, (value, side, place)) in sides.into_iter().enumerate() {
            write!(f, "{} {value} {side}", if index == 0 { "" } else { " and" })?;
            if let Some(Place { script, line }) = place {
                write!(f, " ({script}:{line})")?;
            }
        }
        f.write_str(&cause)
    }
}

/// An error that a changed script already had.
#[derive(Clone, Debug)]
pub struct Failure {
    pub scenario: String,
    pub place: Place,
    pub text: String,
}
