//! Sets, eases and functions, queued by step.

use std::rc::Rc;

use indexmap::IndexMap;

use super::values::{get_value, players, set_value};
use super::{MANAGER, Manager};
use crate::host::flixel::ease::{self, Ease};
use crate::host::flixel::lerp;
use crate::host::writer::{Cause, Writer, WriterKind};
use crate::host::{Args, Definitions, Host, Obj, Outcome, Text};

/// A queued change of a modifier. `queueSet` makes one whose `end_step` is minus infinity, so that
/// it ends at once.
#[derive(Clone, Copy)]
struct Change {
    step: f64,
    end_step: f64,
    player: i32,
    /// Read when the ease first runs.
    start: Option<f64>,
    target: f64,
    ease: Ease,
}

/// Each change comes with the line that queued it.
type Queue = Vec<(Change, Rc<Writer>)>;

#[derive(Default)]
pub struct Timeline {
    /// By modifier.
    changes: IndexMap<Text, Queue>,
    /// The queued `CallbackEvent`s. Each is passed to its own callback.
    calls: Vec<Obj>,
}

impl Timeline {
    /// Drops a modifier's queued changes, as registering the modifier does.
    pub fn clear_queue(&mut self, host: &Host, name: &str) {
        if self.changes.shift_remove(name).is_some() {
            host.warn("sets and eases queued before their modifier is registered are lost; queue them in postModifierRegister");
        }
    }
}

/// The engine sorts by the truncated difference, so events less than a step apart keep their order.
fn insert_by_step<T>(host: &Host, queue: &mut Vec<T>, event: T, step_of: fn(&T) -> f64) -> Outcome {
    let later =
        queue.iter().rev().take_while(|queued| step_of(queued) - step_of(&event) >= 1.0).count();
    host.spend(16 + later as u64 / 8)?;
    queue.insert(queue.len() - later, event);
    host.allow_length(queue.len())
}

fn queue_change(host: &Host, manager: &Obj, name: &str, change: Change) -> Outcome {
    let manager = Manager::of(manager);
    let mut timeline = manager.timeline.borrow_mut();
    let queue = timeline.changes.entry(name.into()).or_default();
    let writer = host.writer_of(WriterKind::Modchart);
    players(change.player).try_for_each(|player| {
        insert_by_step(host, queue, (Change { player, ..change }, writer.clone()), |it| it.0.step)
    })
}

fn queue_call(
    host: &Host,
    manager: &Obj,
    class: &str,
    args: &Args,
    fields: &[&'static str],
) -> Outcome {
    let event = host.allocate(class)?;
    fields.iter().zip(args.all()).for_each(|(field, value)| event.store(field, value));
    insert_by_step(host, &mut Manager::of(manager).timeline.borrow_mut().calls, event, |event| {
        event.num("executionStep")
    })
}

fn apply(host: &Host, manager: &Obj, name: &str, change: &mut Change, step: f64) -> Outcome {
    host.remember_modchart_change();
    if step > change.end_step {
        return set_value(manager, name, change.target, change.player);
    }
    let start = *change.start.get_or_insert(get_value(manager, name, change.player)?);
    let progress = (change.ease)((step - change.step) / (change.end_step - change.step));
    set_value(manager, name, lerp(start, change.target, progress), change.player)
}

fn run_changes(host: &Host, manager: &Obj, name: &str, queue: &mut Queue, step: f64) -> Outcome {
    let mut index = 0;
    while let Some((change, writer)) = queue.get_mut(index).filter(|it| step >= it.0.step) {
        let cause = Cause::Earlier(Some(writer.clone()));
        host.caused_by(cause, || apply(host, manager, name, change, step))
            .inspect_err(|_| host.blame(&writer.location))?;
        if step > change.end_step {
            queue.remove(index);
        } else {
            index += 1;
        }
    }
    Ok(())
}

fn run_call(host: &Host, event: &Obj, step: f64) -> Outcome {
    let repeats = event.is_a(STEP_CALLBACK);
    let (start, end) = (event.num("executionStep"), event.num("endStep"));
    if !repeats || step <= end {
        event.store("progress", (step - start) / (end - start));
        host.call(&event.field("callback"), &[event.into(), step.into()])?;
    }
    if !repeats || step > end {
        event.store("finished", true);
    }
    Ok(())
}

const STEP_CALLBACK: &str = "modchart.events.StepCallbackEvent";

fn run(host: &Host, object: &Obj, step: f64) -> Outcome {
    let manager = Manager::of(object);
    let due: Vec<Obj> = {
        let mut timeline = manager.timeline.borrow_mut();
        let mut queues = timeline.changes.iter_mut();
        queues.try_for_each(|(name, queue)| run_changes(host, object, name, queue, step))?;
        timeline.changes.retain(|_, queue| !queue.is_empty());
        timeline
            .calls
            .iter()
            .take_while(|event| step >= event.num("executionStep"))
            .cloned()
            .collect()
    };
    for event in
        due.iter().filter(|event| !event.flag("finished") && !event.flag("ignoreExecution"))
    {
        run_call(host, event, step)?;
    }
    if due.iter().any(|event| event.flag("finished")) {
        manager.timeline.borrow_mut().calls.retain(|event| !event.flag("finished"));
    }
    Ok(())
}

pub(super) fn define(classes: &mut Definitions) {
    let manager = classes.class(MANAGER);
    let linear: Ease = |progress| progress;
    for (unit, set, ease) in [(1.0, "queueSet", "queueEase"), (100.0, "queueSetP", "queueEaseP")] {
        manager.method(set, move |host, this, args| {
            let (step, target, player) = (args.num(0), args.num(2) / unit, args.int(3));
            let change = Change {
                step,
                end_step: f64::NEG_INFINITY,
                player,
                start: None,
                target,
                ease: linear,
            };
            queue_change(host, this, args.str(1), change)
        });
        // The engine drops the last argument, `startVal`.
        manager.method(ease, move |host, this, args| {
            let (step, end_step, target, player) =
                (args.num(0), args.num(1), args.num(3) / unit, args.int(5));
            let ease = ease::by_name(args.str(4)).unwrap_or(linear);
            queue_change(
                host,
                this,
                args.str(2),
                Change { step, end_step, player, start: None, target, ease },
            )
        });
    }
    manager
        .method("queueFunc", |host, this, args| {
            queue_call(host, this, STEP_CALLBACK, args, &["executionStep", "endStep", "callback"])
        })
        .method("queueFuncOnce", |host, this, args| {
            queue_call(
                host,
                this,
                "modchart.events.CallbackEvent",
                args,
                &["executionStep", "callback"],
            )
        })
        .method("updateTimeline", |host, this, args| run(host, this, args.num(0)));
}
