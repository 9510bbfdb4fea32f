//! Limits on a run's work and memory. Work is counted in steps rather than seconds, so that runs
//! repeat exactly.

use std::cell::Cell;
use std::sync::Arc;

use super::flixel::SPRITE;
use super::model::Shape;
use super::watchdog::{CALLBACK_SECONDS, Heartbeat};
use super::{End, Host};

/// The Luau calls and loop iterations that one callback may use, including the callbacks that it
/// causes.
pub const STEPS: u64 = 60_000_000;
/// More than this in every frame makes the game unplayable.
const STEPS_IN_FRAME: u64 = 1_000_000;
/// The smaller allowance of a script that has already had a callback skipped for doing too much.
pub const STEPS_AFTER_A_CUT: u64 = STEPS / 16;
/// The total by which all frames may exceed `STEPS_IN_FRAME` before the script is stopped.
const BACKLOG: u64 = 3 * STEPS;
/// A call into the engine takes about as long as this many steps.
pub const ENGINE_CALL_STEPS: u64 = 12;
/// Making an object and freeing it again takes about this many steps for each of its fields.
const STEPS_FOR_A_FIELD: u64 = 4;
/// Searching or moving this many elements of an array takes about as long as one step.
pub const SCANNED_IN_A_STEP: u64 = 64;
pub const SCRIPT_MEMORY: usize = 128 << 20;
pub const SCRIPTS: usize = 1_000;
pub const OBJECTS: usize = 2_000_000;
/// Elements of one engine array, or bytes of one engine string.
pub const COLLECTION_LENGTH: usize = 8_000_000;
pub const ENGINE_DEPTH: u32 = 1_000;
/// Made by scripts, whether or not they are kept.
const SPRITES_IN_FRAME: u32 = 30_000;
pub const REPEATS_IN_FRAME: usize = 100_000;

/// A kind of object that costs the engine work in every frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crowd {
    /// Of one group, or of the state.
    Members,
    Tweens,
    Timers,
    Sounds,
}

impl Crowd {
    pub fn most(self) -> usize {
        if self == Self::Sounds { 5_000 } else { 30_000 }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Members => "sprites and texts",
            Self::Tweens => "tweens",
            Self::Timers => "timers",
            Self::Sounds => "sounds",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Steps,
    Backlog,
    Time,
    Memory,
    Objects,
    NewSprites,
    AtOnce(Crowd),
    Scripts,
}

impl Limit {
    /// Completes "stopped: ...".
    pub fn reason(self) -> String {
        match self {
            Self::Steps => {
                "it seems to loop forever, or for very long, which would freeze the game".into()
            }
            Self::Backlog => "it does so much in every frame that the game would crawl".into(),
            Self::Time => {
                format!("it seems to loop forever: one callback took {CALLBACK_SECONDS} s")
            }
            Self::Memory => format!("it used more than {} MB of memory", SCRIPT_MEMORY >> 20),
            Self::Objects => format!("it made more than {OBJECTS} engine objects"),
            Self::NewSprites => format!(
                "more than {SPRITES_IN_FRAME} sprites and texts are made in one frame, which freezes the game"
            ),
            Self::AtOnce(crowd) => format!(
                "there are more than {} {} at once, so the game would crawl",
                crowd.most(),
                crowd.name()
            ),
            Self::Scripts => format!("it loaded more than {SCRIPTS} scripts"),
        }
    }
}

pub struct Budget {
    steps: Cell<u64>,
    ceiling: Cell<u64>,
    /// The steps that the running callback may use before the backlog is too large.
    allowed: Cell<u64>,
    backlog: Cell<u64>,
    new_sprites: Cell<u32>,
    exceeded: Cell<Option<Limit>>,
    ran_out_in_haxe: Cell<bool>,
    pub heartbeat: Arc<Heartbeat>,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            steps: Cell::new(0),
            ceiling: Cell::new(STEPS),
            allowed: Cell::new(STEPS),
            backlog: Cell::new(0),
            new_sprites: Cell::new(0),
            exceeded: Cell::new(None),
            ran_out_in_haxe: Cell::new(false),
            heartbeat: Heartbeat::watched(),
        }
    }
}

impl Budget {
    /// Counts work. Once a limit is passed it keeps failing, so that `pcall` cannot swallow it.
    #[inline]
    pub fn spend(&self, steps: u64) -> Result<(), Limit> {
        self.steps.set(self.steps.get().saturating_add(steps));
        let limit = match self.exceeded.get() {
            Some(limit) => limit,
            None if self.steps.get() > self.ceiling.get() => Limit::Steps,
            None if self.steps.get() > self.allowed.get() => Limit::Backlog,
            None if self.heartbeat.is_overdue() => Limit::Time,
            None => return Ok(()),
        };
        self.exceeded.set(Some(limit));
        Err(limit)
    }

    /// Runs a part of a callback that may take no more than `steps`.
    pub fn within<T>(&self, steps: u64, run: impl FnOnce() -> T) -> T {
        let outer = self.ceiling.get();
        self.ceiling.set(outer.min(self.steps.get().saturating_add(steps)));
        let result = run();
        self.ceiling.set(outer);
        result
    }

    pub fn exceeded(&self) -> Option<Limit> {
        self.exceeded.get()
    }

    /// Whether the steps ran out in Haxe code, whose loops do not show on the Lua stack.
    pub fn ran_out_in_haxe(&self) -> bool {
        self.ran_out_in_haxe.get()
    }

    pub fn blame_haxe(&self) {
        self.ran_out_in_haxe.set(true);
    }

    pub fn spent(&self) -> u64 {
        self.steps.get()
    }

    /// Whether most of the work was done since `spent` gave this count.
    pub fn was_used_up_since(&self, spent: u64) -> bool {
        self.steps.get().saturating_sub(spent) > spent
    }

    /// Takes back the steps of a script that was stopped, so that the scripts that called it can go
    /// on.
    pub fn go_back_to(&self, spent: u64) {
        self.steps.set(spent);
        self.exceeded.set(None);
    }

    /// Starts the count for the next callback, which may always use at least `STEPS_IN_FRAME`.
    pub fn renew(&self) {
        let backlog = self.backlog.get().saturating_add(self.steps.take()).min(BACKLOG);
        self.backlog.set(backlog);
        self.allowed.set((BACKLOG - backlog).max(STEPS_IN_FRAME));
        self.exceeded.set(None);
        self.ran_out_in_haxe.set(false);
        self.heartbeat.rest();
    }

    pub fn start_frame(&self) {
        self.new_sprites.set(0);
        self.backlog.set(self.backlog.get().saturating_sub(STEPS_IN_FRAME));
        self.renew();
    }
}

impl Host {
    /// Stops the script that is running. Too many objects also end the run, since they may stay
    /// and slow every later frame.
    pub fn exceed(&self, limit: Limit) {
        self.budget.exceeded.set(self.budget.exceeded.get().or(Some(limit)));
        if matches!(limit, Limit::Objects | Limit::NewSprites | Limit::AtOnce(_)) {
            self.finish(End::Blocked, "there are too many objects to go on");
        }
    }

    /// Refuses the object that makes `count` of its kind, if that is too many. Once the run has
    /// ended it refuses nothing, so that no other script is blamed in the rest of the frame.
    pub fn allow_at_once(&self, crowd: Crowd, count: usize) -> super::Outcome {
        if count <= crowd.most() || self.end().is_some() {
            return Ok(());
        }
        self.exceed(Limit::AtOnce(crowd));
        self.spend(0)
    }

    /// Counts the work of a Rust loop whose length a script decides.
    #[inline]
    pub fn spend(&self, steps: u64) -> super::Outcome {
        self.budget.spend(steps).map_err(|limit| super::Thrown::exception(limit.reason()))
    }

    /// Counts the making of an object that a script asked for. If that is too much work, the
    /// script's next step fails.
    #[inline]
    pub fn spend_on_object(&self, shape: &Shape, fields: usize) {
        if self.running.borrow().is_empty() {
            return;
        }
        let _ = self.budget.spend(fields as u64 * STEPS_FOR_A_FIELD);
        if shape.extends(SPRITE) {
            self.budget.new_sprites.set(self.budget.new_sprites.get() + 1);
            if self.budget.new_sprites.get() == SPRITES_IN_FRAME + 1 {
                self.exceed(Limit::NewSprites);
            }
        }
    }

    /// Refuses an array or string of a size that only a runaway script asks for.
    pub fn allow_length(&self, length: usize) -> super::Outcome {
        if length > COLLECTION_LENGTH {
            self.exceed(Limit::Memory);
        }
        self.spend(0)
    }
}

/// The exception for an engine loop that scripts keep from ending, such as events that queue more
/// events.
pub fn runaway(what: &str) -> super::Thrown {
    super::Thrown::exception(format!(
        "more than {REPEATS_IN_FRAME} {what} in one frame, which freezes the game"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frames_until_stopped(steps_in_frame: u64) -> Option<(usize, Limit)> {
        let budget = Budget::default();
        (1..=1000).find_map(|frame| {
            budget.start_frame();
            budget.spend(steps_in_frame).err().map(|limit| (frame, limit))
        })
    }

    #[test]
    fn heavy_frames_add_up_and_light_ones_do_not() {
        assert_eq!(frames_until_stopped(STEPS + 1), Some((1, Limit::Steps)));
        assert_eq!(frames_until_stopped(STEPS - 1), Some((4, Limit::Backlog)));
        assert_eq!(frames_until_stopped(STEPS_IN_FRAME), None);
    }
}
