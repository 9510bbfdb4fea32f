//! Video sprites. Nothing is decoded: a timer as long as the file sends the open, format and end events.

use std::cell::{Cell, RefCell};

use crate::host::flixel::{SCREEN_HEIGHT, SCREEN_WIDTH, sprite, timer};
use crate::host::library::SIGNAL;
use crate::host::{Args, Definitions, Host, Obj, Outcome, Value};

pub const FLX_VIDEO_SPRITE: &str = "hxvlc.flixel.FlxVideoSprite";
pub const PSYCH_VIDEO_SPRITE: &str = "psych.obj.PsychVideoSprite";

pub const OPENING: &str = "onOpening";
pub const FORMAT_KNOWN: &str = "onFormatSetup";
pub const END: &str = "onEndReached";

/// The length of a video that exists but cannot be measured.
const UNKNOWN_SECONDS: f64 = 5.0;

/// The state behind a sprite's `bitmap`.
#[derive(Default)]
struct Player {
    /// The length of the loaded video, which is infinite if it repeats.
    seconds: Cell<Option<f64>>,
    clock: RefCell<Option<Obj>>,
}

fn player(video: &Obj) -> Outcome<std::rc::Rc<Player>> {
    Ok(video.child("bitmap")?.native_or_default())
}

pub fn listen(
    host: &Host,
    video: &Obj,
    event: &'static str,
    listener: impl Fn(&Host, &Obj) -> Outcome + 'static,
) -> Outcome {
    let subject = video.clone();
    add_listener(
        host,
        video,
        event,
        Value::function(move |host, _| listener(host, &subject).map(Value::from)),
    )
}

fn add_listener(host: &Host, video: &Obj, event: &'static str, listener: Value) -> Outcome {
    host.invoke(&video.child("bitmap")?.child(event)?, "add", &[listener]).map(drop)
}

fn send(host: &Host, video: &Obj, event: &'static str) -> Outcome {
    // A listener may have destroyed the sprite.
    video
        .try_child("bitmap")
        .map_or(Ok(()), |bitmap| host.invoke(&bitmap.child(event)?, "dispatch", &[]).map(drop))
}

fn load(host: &Host, video: &Obj, args: &Args) -> Outcome<bool> {
    let (files, path) = (host.files(), args.str(0));
    let Some(file) = files.file(path) else {
        host.warn(format!("{path} does not exist"));
        return Ok(false);
    };
    host.note_letter_case(&file);
    let options = args[1].elements();
    let repeats = options.iter().any(|option| option.text().contains("input-repeat"));
    let seconds = files.video_length(&file).map_or(UNKNOWN_SECONDS, |length| length / 1000.0);
    player(video)?.seconds.set(Some(if repeats { f64::INFINITY } else { seconds }));
    video.child("bitmap")?.store("mrl", path);
    video.store("_heldVideoPath", path);
    Ok(true)
}

/// Calls `then` later. The real player has its own thread, so it runs even if the sprite is never added.
fn after(host: &Host, video: &Obj, seconds: f64, then: fn(&Host, &Obj) -> Outcome) -> Outcome {
    let subject = video.clone();
    let clock = host.start_timer(seconds.min(f64::MAX), 1, move |host, _| then(host, &subject))?;
    player(video)?.clock.replace(Some(clock));
    Ok(())
}

fn open(host: &Host, video: &Obj) -> Outcome {
    after(host, video, player(video)?.seconds.get().unwrap_or_default(), |host, video| {
        stop(host, video)?;
        send(host, video, END)
    })?;
    // Its real size is not read.
    host.invoke(video, "makeGraphic", &[SCREEN_WIDTH.into(), SCREEN_HEIGHT.into(), 0.into()])?;
    send(host, video, OPENING)?;
    send(host, video, FORMAT_KNOWN)
}

fn play(host: &Host, video: &Obj) -> Outcome<bool> {
    let Some(player) = player(video).ok().filter(|player| player.seconds.get().is_some()) else {
        return Ok(false);
    };
    if player.clock.borrow().is_none() {
        host.record("video", &[video.child("bitmap")?.field("mrl")]);
        after(host, video, 0.0, open)?;
    }
    set_running(video, true);
    Ok(true)
}

fn set_running(video: &Obj, running: bool) {
    let Some(clock) = player(video).ok().and_then(|player| player.clock.borrow().clone()) else {
        return;
    };
    clock.store("active", running);
    video.try_child("bitmap").inspect(|bitmap| bitmap.store("isPlaying", running));
}

fn stop(host: &Host, video: &Obj) -> Outcome {
    set_running(video, false);
    player(video)
        .ok()
        .and_then(|player| player.clock.take())
        .map_or(Ok(()), |clock| timer::cancel(host, &clock))
}

fn define_psych_sprite(classes: &mut Definitions) {
    classes
        .class(PSYCH_VIDEO_SPRITE)
        .constructor(|host, this, args| {
            this.store("destroyOnUse", &args[0]);
            if !args.flag(0) {
                return Ok(());
            }
            listen(host, this, END, |host, video| host.invoke(video, "destroy", &[]).map(drop))
        })
        .method("addCallback", |host, this, args| {
            let events = [("onEnd", END), ("onStart", OPENING), ("onFormat", FORMAT_KNOWN)];
            let event =
                events.into_iter().find(|(name, _)| *name == args.str(0) && !args[1].is_null());
            event.map_or(Ok(()), |(_, event)| add_listener(host, this, event, args[1].clone()))
        })
        .method("restart", |host, this, args| {
            stop(host, this)?;
            host.invoke(this, "load", &[this.field("_heldVideoPath"), args[0].clone()])?;
            play(host, this).map(drop)
        });
}

pub(super) fn define(classes: &mut Definitions) {
    define_psych_sprite(classes);
    classes
        .class(FLX_VIDEO_SPRITE)
        .init(|host, this| {
            let bitmap = host.allocate("hxvlc.openfl.Video")?;
            for event in [OPENING, FORMAT_KNOWN, END] {
                bitmap.store(event, host.allocate(SIGNAL)?);
            }
            this.store("bitmap", bitmap);
            host.invoke(this, "makeGraphic", &[1.into(), 1.into(), 0.into()]).map(drop)
        })
        .method("load", load)
        .method("play", |host, this, _| play(host, this))
        .method("stop", |host, this, _| stop(host, this))
        .action("pause", |_, this, _| set_running(this, false))
        .action("resume", |_, this, _| set_running(this, true))
        .method("togglePaused", |_, this, _| {
            this.child("bitmap").map(|bitmap| set_running(this, !bitmap.flag("isPlaying")))
        })
        .method("destroy", |host, this, _| {
            stop(host, this)?;
            this.store("bitmap", Value::Null);
            sprite::destroy(this);
            Ok(())
        });
}
