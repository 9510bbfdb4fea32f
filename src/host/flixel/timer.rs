//! `FlxTimer` and its manager.

use crate::host::limits::Crowd;
use crate::host::{Definitions, Host, Location, Obj, Outcome, Thrown, Value};

const TIMER: &str = "flixel.util.FlxTimer";
const MANAGER: &str = "flixel.util.FlxTimerManager";

fn manager(host: &Host) -> Outcome<Obj> {
    host.class(TIMER).child("globalManager")
}

impl Host {
    /// `new FlxTimer().start(seconds, on_loop, loops)`. 0 loops means for ever.
    pub fn start_timer(
        &self,
        seconds: f64,
        loops: i32,
        on_loop: impl Fn(&Host, &Obj) -> Outcome + 'static,
    ) -> Outcome<Obj> {
        let timer = self.allocate(TIMER)?;
        start(self, &timer, seconds, super::tween::callback(on_loop), loops)?;
        Ok(timer)
    }
}

fn start(host: &Host, timer: &Obj, seconds: f64, on_complete: Value, loops: i32) -> Outcome {
    if !timer.flag("_inManager") {
        let timers = manager(host)?.child("_timers")?;
        host.allow_at_once(Crowd::Timers, timers.len() + 1)?;
        timers.push_member(timer);
    }
    for (field, value) in [("_inManager", true), ("active", true), ("finished", false)] {
        timer.store(field, value);
    }
    for (field, value) in
        [("time", seconds), ("loops", loops.into()), ("_timeCounter", 0.0), ("_loopsCounter", 0.0)]
    {
        timer.store(field, value.abs());
    }
    timer.store("onComplete", on_complete);
    timer.set_native(host.location().into());
    Ok(())
}

pub fn cancel(host: &Host, timer: &Obj) -> Outcome {
    timer.store("finished", true);
    timer.store("active", false);
    if timer.flag("_inManager") {
        timer.store("_inManager", false);
        manager(host)?.child("_timers")?.swap_remove_member(timer);
    }
    Ok(())
}

/// Flixel repeats a timer until it has used up the frame's time, which one of 0 seconds never does.
fn endless_timer(host: &Host, timer: &Obj) -> Thrown {
    timer.native::<Location>().inspect(|started_at| host.blame(started_at));
    let timers = host.current_state().ok().and_then(|state| state.try_child("modchartTimers"));
    let mut entries = timers.iter().flat_map(Obj::entries);
    let tag = entries.find(|(_, tagged)| tagged.as_object() == Some(timer));
    let name = tag.map_or("a timer".into(), |(tag, _)| format!("the timer '{tag}'"));
    Thrown::exception(format!(
        "{name} lasts 0 seconds and loops for ever, which freezes the game; give it a time above 0, or a number of loops"
    ))
}

/// Tells whether the timer completed a loop.
fn advance(host: &Host, timer: &Obj, elapsed: f64) -> Outcome<bool> {
    timer.increase("_timeCounter", elapsed);
    let (time, loops, before) = (timer.num("time"), timer.num("loops"), timer.num("_loopsCounter"));
    let due = if time > 0.0 { (timer.num("_timeCounter") / time).floor() } else { f64::INFINITY };
    let done = if loops > 0.0 { due.min((loops - before).max(1.0)) } else { due };
    if done.is_infinite() {
        return Err(endless_timer(host, timer));
    }
    if done >= 1.0 {
        timer.increase("_timeCounter", -time * done);
        timer.store("_loopsCounter", before + done);
        timer.store("finished", loops > 0.0 && before + done >= loops);
    }
    Ok(done >= 1.0)
}

/// Advances every timer, and then runs the callbacks.
pub(super) fn update_all(host: &Host, elapsed: f64) -> Outcome {
    let manager = manager(host)?;
    let mut looped = Vec::new();
    for timer in manager.child("_timers")?.objects() {
        let runs = manager.flag("active") && timer.flag("active") && !timer.flag("finished");
        if runs && timer.num("time") >= 0.0 && advance(host, &timer, elapsed)? {
            looped.push(timer);
        }
    }
    for timer in looped {
        if timer.flag("finished") {
            cancel(host, &timer)?;
        }
        host.notify(&timer, "onComplete", &[(&timer).into()])?;
    }
    Ok(())
}

/// Runs the remaining loops of every timer that has an end.
fn complete_all(host: &Host, manager: &Obj) -> Outcome {
    let mut timers = manager.child("_timers")?.objects();
    timers.retain(|timer| timer.int("loops") > 0 && timer.flag("active"));
    for timer in timers {
        while !timer.flag("finished") {
            host.spend(1)?;
            timer.store("_timeCounter", timer.field("time"));
            advance(host, &timer, 0.0)?;
            if timer.flag("finished") {
                cancel(host, &timer)?;
            }
            host.notify(&timer, "onComplete", &[(&timer).into()])?;
        }
    }
    Ok(())
}

pub(super) fn clear_all(host: &Host) -> Outcome {
    manager(host)?.child("_timers").map(|timers| timers.edit_items(Vec::clear))
}

pub(super) fn define(classes: &mut Definitions) {
    classes
        .statics(TIMER)
        .init(|host, this| {
            host.allocate(MANAGER).map(|manager| this.store("globalManager", manager))
        })
        .method("loop", |host, _, args| {
            let on_loop = args[1].clone();
            host.start_timer(args.num(0), args.int(2), move |host, timer| {
                host.call(&on_loop, &[timer.field("_loopsCounter")]).map(drop)
            })
        })
        .method("wait", |host, _, args| {
            let on_complete = args[1].clone();
            host.start_timer(args.num(0), 1, move |host, _| host.call(&on_complete, &[]).map(drop))
        });
    classes
        .class(MANAGER)
        .method("completeAll", |host, this, _| complete_all(host, this))
        .method("clear", |host, _, _| clear_all(host))
        .method("forEach", |host, this, args| {
            this.child("_timers")?
                .objects()
                .iter()
                .try_for_each(|timer| host.call(&args[0], &[timer.into()]).map(drop))
        });
    classes
        .class(TIMER)
        .constructor(|host, this, _| manager(host).map(|manager| this.store("manager", manager)))
        .chained("start", |host, this, args| {
            start(host, this, args.num(0), args[1].clone(), args.int(2))
        })
        .chained("reset", |host, this, args| {
            let seconds = if args.num(0) < 0.0 { this.num("time") } else { args.num(0) };
            start(host, this, seconds, this.field("onComplete"), this.int("loops"))
        })
        .method("cancel", |host, this, _| cancel(host, this))
        .action("destroy", |_, this, _| this.store("onComplete", Value::Null))
        .getter("timeLeft", |_, this| Ok(this.num("time") - this.num("_timeCounter")))
        .getter("elapsedTime", |_, this| Ok(this.field("_timeCounter")))
        .getter("loopsLeft", |_, this| Ok(this.num("loops") - this.num("_loopsCounter")))
        .getter("elapsedLoops", |_, this| Ok(this.field("_loopsCounter")))
        .getter("progress", |_, this| {
            Ok(if this.num("time") > 0.0 {
                this.num("_timeCounter") / this.num("time")
            } else {
                0.0
            })
        });
}
