//! A thread that catches what counting steps cannot: a slow call into Luau's library, and growing
//! memory use.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

/// Time is counted in ticks and not read from the clock, so that a laptop going to sleep causes no
/// timeout.
const TICK: Duration = Duration::from_millis(100);
const TICKS_IN_SECOND: u32 = 10;
pub const CALLBACK_SECONDS: u32 = 20;
/// How much longer a script has to notice that it was stopped.
const GRACE_SECONDS: u32 = 5;
const MEMORY: usize = 1536 << 20;
const MEMORY_FOR_EACH_CORE: usize = 256 << 20;

static RUNS: Mutex<Vec<Weak<Heartbeat>>> = Mutex::new(Vec::new());

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What the watchdog sees of one run.
#[derive(Default)]
pub struct Heartbeat {
    scripts: Mutex<Vec<String>>,
    latest_script: AtomicUsize,
    is_in_callback: AtomicBool,
    ticks_in_callback: AtomicU32,
}

impl Heartbeat {
    pub fn watched() -> Arc<Self> {
        let heartbeat = Arc::default();
        let mut runs = lock(&RUNS);
        runs.retain(|run| run.strong_count() > 0);
        runs.push(Arc::downgrade(&heartbeat));
        heartbeat
    }

    /// Gives the number by which `enter` knows the script.
    pub fn register(&self, path: &str) -> usize {
        let mut scripts = lock(&self.scripts);
        scripts.push(path.to_owned());
        scripts.len() - 1
    }

    pub fn enter(&self, script: usize) {
        self.latest_script.store(script, Relaxed);
        self.is_in_callback.store(true, Relaxed);
    }

    pub fn rest(&self) {
        self.is_in_callback.store(false, Relaxed);
        self.ticks_in_callback.store(0, Relaxed);
    }

    #[inline]
    pub fn is_overdue(&self) -> bool {
        self.ticks_in_callback.load(Relaxed) > CALLBACK_SECONDS * TICKS_IN_SECOND
    }

    /// Counts one tick, and says why the process must end, if it must.
    fn tick(&self, memory_used: usize, memory_allowed: usize) -> Option<String> {
        if !self.is_in_callback.load(Relaxed) {
            return None;
        }
        let seconds = self.ticks_in_callback.fetch_add(1, Relaxed) / TICKS_IN_SECOND;
        let cause = if seconds >= CALLBACK_SECONDS + GRACE_SECONDS {
            format!("one call has run for {seconds} seconds, which would freeze the game")
        } else if memory_used > memory_allowed {
            format!("the scripts hold more than {} MB of memory", memory_allowed >> 20)
        } else {
            return None;
        };
        Some(format!("{}: {cause}", lock(&self.scripts).get(self.latest_script.load(Relaxed))?))
    }
}

/// Watches every run, and returns only when nothing but ending the process can stop a script.
pub fn watch() -> String {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let allowed = MEMORY.saturating_add(MEMORY_FOR_EACH_CORE.saturating_mul(cores));
    loop {
        std::thread::sleep(TICK);
        let runs: Vec<_> = lock(&RUNS).iter().filter_map(Weak::upgrade).collect();
        if runs.is_empty() {
            continue;
        }
        let used = memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem);
        if let Some(reason) = runs.iter().find_map(|run| run.tick(used, allowed)) {
            return reason;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_callback() -> Heartbeat {
        let heartbeat = Heartbeat::default();
        heartbeat.register("calm.lua");
        heartbeat.enter(heartbeat.register("stuck.lua"));
        heartbeat
    }

    fn wait(heartbeat: &Heartbeat, seconds: u32) -> Option<String> {
        (0..=seconds * TICKS_IN_SECOND).find_map(|_| heartbeat.tick(0, 1))
    }

    #[test]
    fn a_long_callback_is_first_stopped_and_then_given_up_on() {
        let heartbeat = in_callback();
        assert_eq!((wait(&heartbeat, CALLBACK_SECONDS - 1), heartbeat.is_overdue()), (None, false));
        assert_eq!((wait(&heartbeat, 1), heartbeat.is_overdue()), (None, true));
        assert!(wait(&heartbeat, GRACE_SECONDS).unwrap().starts_with("stuck.lua: one call"));
    }

    #[test]
    fn time_between_callbacks_does_not_count() {
        let heartbeat = in_callback();
        wait(&heartbeat, CALLBACK_SECONDS);
        heartbeat.rest();
        assert_eq!(
            (wait(&heartbeat, 10 * CALLBACK_SECONDS), heartbeat.is_overdue()),
            (None, false)
        );
    }

    #[test]
    fn too_much_memory_names_the_running_script() {
        let reason = in_callback().tick(3 << 20, 2 << 20).unwrap();
        assert_eq!(reason, "stuck.lua: the scripts hold more than 2 MB of memory");
    }
}
