//! For the proof's control: the timers and tweens of some `.lua` scripts take effect only where
//! those of a `.lscript` can, after every other script's `onUpdate`.

use std::cell::RefCell;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::tween;
use crate::host::{Host, Obj, Outcome};

#[derive(Clone, Debug)]
pub struct LateClocks {
    /// The tags of tweens that the engine moves on time, so that only their end is late.
    pub moved_on_time: BTreeSet<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Due {
    TimerEnd,
    TweenMove,
    TweenEnd,
}

#[derive(Default)]
struct Waiting {
    /// What is late, by the clock's id.
    clocks: RefCell<FxHashMap<u32, Due>>,
    due: RefCell<Vec<(Due, Obj)>>,
}

impl Host {
    /// Notes a timer or tween that the script at `path` started.
    pub fn note_clock(&self, path: &str, tag: &str, clock: &Obj) {
        let Some(late) = &self.options.late_clocks else { return };
        if self.options.called_last.iter().any(|last| last.eq_ignore_ascii_case(path)) {
            let due = match clock.is_a(tween::TWEEN) {
                true if late.moved_on_time.contains(tag) => Due::TweenEnd,
                true => Due::TweenMove,
                false => Due::TimerEnd,
            };
            self.state::<Waiting>().clocks.borrow_mut().insert(clock.id(), due);
        }
    }

    /// Tells whether this step of the clock is late, and then keeps it for [`Self::run_late_clocks`].
    #[inline]
    pub(super) fn postpones(&self, due: Due, clock: &Obj) -> bool {
        self.options.late_clocks.is_some() && {
            let waiting = self.state::<Waiting>();
            let is_late = waiting.clocks.borrow().get(&clock.id()) == Some(&due);
            waiting.due.borrow_mut().extend(is_late.then(|| (due, clock.clone())));
            is_late
        }
    }

    pub fn run_late_clocks(&self, elapsed: f64) -> Outcome {
        let (waiting, newest) = (self.state::<Waiting>(), self.newest_id());
        let due = waiting.due.take();
        for (_, timer) in due.iter().filter(|(due, _)| *due == Due::TimerEnd) {
            self.notify(timer, "onComplete", &[timer.into()])?;
        }
        let mut finished = Vec::new();
        let mut tweens = tween::running(self)?.objects();
        // The engine's list has lost the tweens that ended since these were due. Only a timer's handler comes before them.
        if due.iter().all(|(due, _)| *due != Due::TimerEnd) {
            tweens.sort_by_key(|tween| due.iter().position(|(_, clock)| clock == tween));
        }
        for tween in tweens {
            let times = |step| due.iter().filter(|it| it.0 == step && it.1 == tween).count();
            // One that a timer has just started moves in the same frame.
            let moves = if tween.id() > newest { 1 } else { times(Due::TweenMove) };
            for _ in (0..moves).take_while(|_| tween.flag("active") && !tween.flag("finished")) {
                self.update(&tween, elapsed)?;
            }
            if tween.flag("finished") && tween.flag("active") && moves + times(Due::TweenEnd) > 0 {
                finished.push(tween);
            }
        }
        finished.iter().try_for_each(|tween| tween::finish(self, tween))
    }
}
