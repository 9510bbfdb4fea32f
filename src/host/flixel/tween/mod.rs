//! `FlxTween` and its manager: the timing, looping and callbacks that all kinds of tween share.

mod kinds;

use super::ease::{self, Ease};
use crate::host::limits::Crowd;
use crate::host::writer::{Cause, WriterKind};
use crate::host::{Definitions, Host, Obj, Outcome, Value};

pub const TWEEN: &str = "flixel.tweens.FlxTween";
const MANAGER: &str = "flixel.tweens.FlxTweenManager";

pub const PERSIST: i32 = 1;
pub const LOOPING: i32 = 2;
pub const PING_PONG: i32 = 4;
pub const ONE_SHOT: i32 = 8;
pub const BACKWARD: i32 = 16;

/// A Haxe function that takes the tween or timer that calls it.
pub fn callback(body: impl Fn(&Host, &Obj) -> Outcome + 'static) -> Value {
    Value::function(move |host, arguments| {
        body(host, &arguments.first().unwrap_or(&Value::Null).object()?).map(Value::from)
    })
}

impl Host {
    /// A tween that the engine itself starts. Callbacks and delays can be set on the result.
    pub fn tween(
        &self,
        target: &Obj,
        values: &[(&str, f64)],
        seconds: f64,
        ease: Option<Ease>,
    ) -> Outcome<Obj> {
        let values = values.iter().map(|&(field, value)| (field.into(), value.into()));
        let tween =
            kinds::of_fields(self, &target.into(), values.collect(), seconds, &Value::Null)?;
        tween.store("ease", ease.map(ease::function));
        Ok(tween)
    }

    /// Stands for a tween of something that is not simulated. Its place in the list still matters:
    /// when a tween ends, the last one takes its place, which reorders the scripts' own.
    pub fn placeholder_tween(&self, seconds: f64, delay: f64) -> Outcome<Obj> {
        create(self, TWEEN, seconds, &Value::Null).inspect(|tween| tween.store("startDelay", delay))
    }
}

pub(super) fn running(host: &Host) -> Outcome<Obj> {
    host.class(TWEEN).child("globalManager")?.child("_tweens")
}

fn set_type(tween: &Obj, kind: i32) {
    let kind = match kind {
        0 => ONE_SHOT,
        BACKWARD => PERSIST | BACKWARD,
        _ => kind,
    };
    tween.store("type", kind);
    tween.store("backward", kind & BACKWARD != 0);
}

/// Makes a tween of `class`, and starts it.
fn create(host: &Host, class: &str, seconds: f64, options: &Value) -> Outcome<Obj> {
    let tween = host.allocate(class)?;
    let option =
        |name| options.as_object().and_then(|options| options.entry(name)).unwrap_or_default();
    set_type(&tween, option("type").int());
    ["onStart", "onUpdate", "onComplete", "ease"]
        .into_iter()
        .for_each(|name| tween.store(name, option(name)));
    ["startDelay", "loopDelay"]
        .into_iter()
        .for_each(|name| tween.store(name, option(name).number().abs()));
    if !matches!(option("ease"), Value::Null | Value::Function(_)) {
        host.warn(
            "with this ease the tween stays at its start and jumps on its last frame: leave it out",
        );
    }
    tween.store("manager", host.class(TWEEN).field("globalManager"));
    tween.store("duration", seconds);
    tween.set_native(host.writer_of(WriterKind::Tween));
    start(&tween);
    let tweens = running(host)?;
    host.allow_at_once(Crowd::Tweens, tweens.len() + 1)?;
    tweens.push_member(&tween);
    Ok(tween)
}

fn delay(tween: &Obj) -> f64 {
    tween.num(if tween.num("executions") > 0.0 { "loopDelay" } else { "startDelay" })
}

fn start(tween: &Obj) {
    tween.store("_waitingForRestart", false);
    tween.store("_secondsSinceStart", 0);
    tween.store("active", tween.num("duration") != 0.0);
    if tween.flag("active") {
        tween.store("_running", false);
        tween.store("finished", false);
    }
}

/// Adds `elapsed` to the tween's time, and sets `scale`, its eased progress from 0 to 1.
fn advance(host: &Host, tween: &Obj, elapsed: f64) -> Outcome {
    let (seconds, delay, duration) =
        (tween.num("_secondsSinceStart") + elapsed, delay(tween), tween.num("duration"));
    tween.store("_secondsSinceStart", seconds);
    if seconds < delay {
        return Ok(());
    }
    let scale = match (tween.field("ease"), (seconds - delay) / duration) {
        (Value::Null, scale) => scale,
        (ease, scale) => host.call(&ease, &[scale.into()])?.number(),
    };
    let backward = tween.flag("backward");
    tween.store("scale", if backward { 1.0 - scale } else { scale });
    if seconds > delay && !tween.flag("_running") {
        tween.store("_running", true);
        host.notify(tween, "onStart", &[tween.into()])?;
    }
    if seconds < duration + delay {
        return host.notify(tween, "onUpdate", &[tween.into()]);
    }
    tween.store("scale", f64::from(!backward));
    tween.store("finished", true);
    Ok(())
}

fn end(host: &Host, tween: &Obj) -> Outcome {
    for (field, value) in [("active", false), ("_running", false), ("finished", true)] {
        tween.store(field, value);
    }
    let chain = tween.try_child("_chainedTweens").map(|chain| chain.objects()).unwrap_or_default();
    if let Some((next, rest)) = chain.split_first() {
        tween.store("_chainedTweens", Value::Null);
        rest.iter().for_each(|later| chain_after(host, next, later));
        if !next.flag("active") {
            start(next);
            running(host)?.push_member(next);
        }
    }
    Ok(())
}

fn chain_after(host: &Host, tween: &Obj, next: &Obj) {
    let chain = tween.try_child("_chainedTweens").unwrap_or_else(|| host.array([]));
    chain.push(next);
    tween.store("_chainedTweens", chain);
}

fn destroy(tween: &Obj) {
    for field in [
        "onStart",
        "onUpdate",
        "onComplete",
        "ease",
        "manager",
        "_chainedTweens",
        "sprite",
        "_tweenFunction",
    ] {
        tween.store(field, Value::Null);
    }
    kinds::clear_fields(tween);
}

fn remove(host: &Host, tween: &Obj) -> Outcome {
    if !tween.lacks("manager") {
        destroy(tween);
        running(host)?.swap_remove_member(tween);
    }
    Ok(())
}

pub fn cancel(host: &Host, tween: &Obj) -> Outcome {
    end(host, tween)?;
    remove(host, tween)
}

pub(super) fn finish(host: &Host, tween: &Obj) -> Outcome {
    tween.increase("executions", 1.0);
    host.notify(tween, "onComplete", &[tween.into()])?;
    match tween.int("type") & !BACKWARD {
        kind @ (PERSIST | ONE_SHOT) => {
            end(host, tween)?;
            tween.store("_secondsSinceStart", tween.num("duration") + tween.num("startDelay"));
            if kind == ONE_SHOT {
                remove(host, tween)?;
            }
        }
        kind @ (LOOPING | PING_PONG) => {
            tween.store("backward", tween.flag("backward") != (kind == PING_PONG));
            if tween.flag("active") {
                start(tween)
            } else {
                tween.store("_waitingForRestart", true)
            }
        }
        _ => {}
    }
    Ok(())
}

/// Advances every tween, and then runs the completions.
pub(super) fn update_all(host: &Host, elapsed: f64) -> Outcome {
    if !host.class(TWEEN).child("globalManager")?.flag("active") {
        return Ok(());
    }
    let cause = |tween: &Obj| Cause::Earlier(kinds::started_by(tween));
    let (tweens, mut finished) = (running(host)?, Vec::new());
    for index in (0..).take_while(|&index| index < tweens.len()) {
        let tween = tweens.item(index).object()?;
        if tween.flag("active") {
            host.spend(1)?;
            host.caused_by(cause(&tween), || host.update(&tween, elapsed))?;
            finished.extend(tween.flag("finished").then_some(tween));
        }
    }
    finished.iter().try_for_each(|tween| host.caused_by(cause(tween), || finish(host, tween)))
}

/// Moves a tween to its end, unless it loops. Its `onComplete` follows on the next frame.
fn complete(host: &Host, tween: &Obj) -> Outcome {
    let has_end = tween.flag("active") && tween.int("type") & (LOOPING | PING_PONG) == 0;
    if has_end { host.update(tween, f64::MAX) } else { Ok(()) }
}

pub(super) fn clear_all(host: &Host) -> Outcome {
    let tweens = running(host)?;
    for tween in tweens.objects() {
        tween.store("active", false);
        destroy(&tween);
    }
    tweens.edit_items(Vec::clear);
    Ok(())
}

pub(super) fn define(classes: &mut Definitions) {
    classes.statics(TWEEN).init(|host, this| {
        host.allocate(MANAGER).map(|manager| this.store("globalManager", manager))
    });
    classes
        .class(MANAGER)
        .method("completeAll", |host, _, _| {
            running(host)?.objects().iter().try_for_each(|tween| complete(host, tween))
        })
        .method("clear", |host, _, _| clear_all(host))
        .method("forEach", |host, _, args| {
            running(host)?
                .objects()
                .iter()
                .try_for_each(|tween| host.call(&args[0], &[tween.into()]).map(drop))
        });
    kinds::define(classes);
    let elapsed = |tween: &Obj| (tween.num("_secondsSinceStart") - delay(tween)).max(0.0);
    classes
        .class(TWEEN)
        .update(advance)
        .chained("start", |_, this, _| {
            start(this);
            Ok(())
        })
        .method("cancel", |host, this, _| cancel(host, this))
        .method("finish", |host, this, _| finish(host, this))
        .method("cancelChain", |host, this, _| {
            this.store("_chainedTweens", Value::Null);
            cancel(host, this)
        })
        .action("destroy", |_, this, _| destroy(this))
        .chained("then", |host, this, args| {
            let next = args.object(0)?;
            end(host, &next)?;
            running(host)?.swap_remove_member(&next);
            chain_after(host, this, &next);
            Ok(())
        })
        .method("wait", |host, this, args| {
            let pause =
                host.invoke(&host.class(TWEEN), "num", &[0.into(), 0.into(), args[0].clone()])?;
            host.invoke(this, "then", &[pause])
        })
        .getter("time", move |_, this| Ok(elapsed(this)))
        .getter("percent", move |_, this| Ok(elapsed(this) / this.num("duration")))
        .setter("percent", |_, this, percent| {
            this.store("_secondsSinceStart", this.num("duration") * percent.number() + delay(this));
            Ok(())
        })
        .setter("type", |_, this, kind| {
            set_type(this, kind.int());
            Ok(())
        })
        .setter("active", |_, this, active| {
            this.store("active", &active);
            if active.flag() && this.flag("_waitingForRestart") {
                start(this);
            }
            Ok(())
        });
}
