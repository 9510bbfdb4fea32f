//! The replay: two versions of a mod play the same scenarios, and must look and sound the same.

mod baseline;
mod bisect;
mod blame;
mod built_songs;
mod capture;
mod cause;
mod chart;
mod compare;
mod difference;
mod errors;
mod fingerprint;
mod goals;
mod input_hints;
mod mutation;
mod names;
mod pair;
mod plan;
mod preferences;
mod real_songs;
mod recording;
mod replay;
mod run;
mod scenario;
mod scenario_state;
mod scene;
mod variations;
mod verifier;
mod versions;

use serde::Serialize;

pub use cause::Cause;
pub use difference::{Difference, Place};
pub use errors::ScriptError;
pub use goals::Exercise;
pub use mutation::{Mutant, mutants};
pub use pair::{Change, Pair};
pub use verifier::{Passes, Verifier, VerifyFailure};
pub use versions::{pair_of, restored};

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
