//! What a run may use. Work is counted in steps rather than seconds, so that runs repeat exactly.

use std::cell::Cell;

use super::Host;

/// Luau calls and loop turns for one callback, with all that it sets off.
const STEPS: u64 = 60_000_000;
/// A call into the engine takes about as long as this many steps.
pub const ENGINE_CALL_STEPS: u64 = 12;
pub const SCRIPT_MEMORY: usize = 128 << 20;
pub const SCRIPTS: usize = 1_000;
pub const OBJECTS: usize = 2_000_000;
/// Elements of one engine array, or bytes of one engine string.
pub const COLLECTION_LENGTH: usize = 8_000_000;
pub const ENGINE_DEPTH: u32 = 1_000;
pub const REPEATS_IN_FRAME: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Steps,
    Memory,
    Objects,
    Scripts,
}

impl Limit {
    /// Completes "stopped: ...".
    pub fn reason(self) -> String {
        match self {
            Self::Steps => "it seems to loop forever, which would freeze the game".into(),
            Self::Memory => format!("it used more than {} MB of memory", SCRIPT_MEMORY >> 20),
            Self::Objects => format!("it made more than {OBJECTS} engine objects"),
            Self::Scripts => format!("it loaded more than {SCRIPTS} scripts"),
        }
    }
}

#[derive(Default)]
pub struct Budget {
    steps: Cell<u64>,
    exceeded: Cell<Option<Limit>>,
}

impl Budget {
    /// Counts work. Once a limit is passed it keeps failing, so that `pcall` cannot swallow it.
    #[inline]
    pub fn spend(&self, steps: u64) -> Result<(), Limit> {
        self.steps.set(self.steps.get() + steps);
        match self.exceeded.get() {
            Some(limit) => Err(limit),
            None if self.steps.get() > STEPS => {
                self.exceeded.set(Some(Limit::Steps));
                Err(Limit::Steps)
            }
            None => Ok(()),
        }
    }

    pub fn exceeded(&self) -> Option<Limit> {
        self.exceeded.get()
    }

    pub fn renew(&self) {
        self.steps.set(0);
        self.exceeded.set(None);
    }
}

impl Host {
    /// Stops the script that is running.
    pub fn exceed(&self, limit: Limit) {
        self.budget.exceeded.set(self.budget.exceeded.get().or(Some(limit)));
    }

    /// For a loop in Rust whose length a script decides.
    pub fn spend(&self, steps: u64) -> super::Outcome {
        self.budget.spend(steps).map_err(|limit| super::Thrown::Exception(limit.reason()))
    }

    /// Refuses an array or string of a size that only a runaway script asks for.
    pub fn allow_length(&self, length: usize) -> super::Outcome {
        if length > COLLECTION_LENGTH {
            self.exceed(Limit::Memory);
        }
        self.spend(0)
    }
}

/// For a loop of the frame that scripts keep feeding, such as events that queue events.
pub fn runaway(what: &str) -> super::Thrown {
    super::Thrown::exception(format!(
        "more than {REPEATS_IN_FRAME} {what} in one frame, which freezes the game"
    ))
}
