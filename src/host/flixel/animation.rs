//! `FlxAnimationController` and `FlxAnimation`.

use super::graphics::Sheet;
use super::sprite;
use crate::host::model::Slot;
use crate::host::{Args, Definitions, Host, Obj, Outcome, Text, Value};

const CONTROLLER: &str = "flixel.animation.FlxAnimationController";
const ANIMATION: &str = "flixel.animation.FlxAnimation";

/// A frame rate so high that one update passes more frames than this is cut short.
const MAX_FRAMES_IN_UPDATE: usize = 1_000;

pub(super) fn controller_for(host: &Host, sprite: &Obj) -> Outcome<Obj> {
    let controller = host.allocate(CONTROLLER)?;
    controller.store("_sprite", sprite);
    controller.store("_animations", host.map());
    Ok(controller)
}

/// A sprite's `animation.curAnim`, with its name.
pub fn current_animation(sprite: &Obj) -> Option<(Obj, Text)> {
    let animation = sprite.try_child("animation")?.try_child("_curAnim")?;
    Some((animation.clone(), animation.text("name")))
}

/// The name of each sprite's `animation.curAnim`. Thousands of notes outgrow the processor's cache,
/// and it waits for them much less if each step is taken for all sprites before the next.
pub fn current_animation_names(sprites: &[Obj]) -> Vec<Option<Text>> {
    let mut objects: Vec<_> = sprites.iter().map(|it| it.try_child("animation")).collect();
    for object in &mut objects {
        *object = object.as_ref().and_then(|controller| controller.try_child("_curAnim"));
    }
    objects.iter().map(|animation| Some(animation.as_ref()?.text("name"))).collect()
}

fn by_name(controller: &Obj, name: &str) -> Option<Obj> {
    controller.try_child("_animations")?.entry(name)?.as_object().cloned()
}

pub fn has_animation(sprite: &Obj, name: &str) -> bool {
    sprite.try_child("animation").is_some_and(|controller| by_name(&controller, name).is_some())
}

pub(super) fn clear(host: &Host, controller: &Obj) {
    controller.store("_animations", host.map());
    controller.store("_curAnim", Value::Null);
}

pub(super) fn set_frame_index(host: &Host, controller: &Obj, index: i32) -> Outcome {
    let sprite = controller.child("_sprite")?;
    let Some(sheet) = Sheet::of(&sprite) else { return Ok(()) };
    let Some(index) = index.checked_rem_euclid(sheet.frames().len() as i32) else { return Ok(()) };
    sprite::show_frame(&sprite, &sheet, index as usize);
    controller.store("frameIndex", index);
    if controller.lacks("callback") {
        return Ok(());
    }
    let current = controller.try_child("_curAnim");
    let (name, number) =
        current.map_or((Value::Null, index), |a| (a.field("name"), a.int("curFrame")));
    host.notify(controller, "callback", &[name, number.into(), index.into()])
}

fn last_frame(animation: &Obj) -> Outcome<i32> {
    Ok(animation.child("frames")?.len() as i32 - 1)
}

fn set_current_frame(host: &Host, animation: &Obj, frame: i32) -> Outcome {
    let (last, reversed) = (last_frame(animation)?, animation.flag("reversed"));
    let progress = if reversed { last.saturating_sub(frame) } else { frame };
    let has_ended = progress > last && !animation.flag("looped");
    let frame = if has_ended { if reversed { 0 } else { last } } else { frame.max(0) };
    if has_ended {
        animation.store("finished", true);
    }
    animation.store("curFrame", frame);
    let (index, controller) =
        (animation.child("frames")?.item(frame as usize).int(), animation.child("parent")?);
    animation.store("curIndex", index);
    if controller.try_child("_curAnim").as_ref() == Some(animation) {
        set_frame_index(host, &controller, index)?;
    }
    if animation.flag("finished") {
        host.notify(&controller, "finishCallback", &[animation.field("name")])
    } else {
        Ok(())
    }
}

fn start(host: &Host, animation: &Obj, force: bool, reversed: bool, frame: i32) -> Outcome {
    animation.store("paused", false);
    if !force && !animation.flag("finished") && animation.flag("reversed") == reversed {
        return Ok(());
    }
    animation.store("reversed", reversed);
    animation.store("_frameTimer", 0);
    animation.store("finished", animation.num("frameDuration") == 0.0);
    let last = last_frame(animation)?;
    set_current_frame(
        host,
        animation,
        if reversed { last - frame.min(last).max(0) } else { frame.min(last) },
    )
}

fn stop(animation: &Obj) {
    animation.store("finished", true);
    animation.store("paused", true);
}

/// `sprite.animation.play`. An animation that does not exist changes nothing.
pub fn play(host: &Host, sprite: &Obj, name: &str, force: bool) -> Outcome {
    play_from(host, &sprite.child("animation")?, name, force, false, 0)
}

fn play_from(
    host: &Host,
    controller: &Obj,
    name: &str,
    force: bool,
    reversed: bool,
    frame: i32,
) -> Outcome {
    let Some(animation) = by_name(controller, name) else { return Ok(()) };
    controller.try_child("_curAnim").filter(|current| &*current.text("name") != name).inspect(stop);
    controller.store("_curAnim", &animation);
    start(host, &animation, force, reversed, frame)
}

pub(super) fn update(host: &Host, controller: &Obj, elapsed: f64) -> Outcome {
    let Some(animation) = controller.try_child("_curAnim") else { return Ok(()) };
    let duration = animation.num("frameDuration");
    if duration <= 0.0 || animation.flag("finished") || animation.flag("paused") {
        return Ok(());
    }
    // Every note loops a single frame. That has no effect unless a script has set a `callback`.
    if animation.flag("looped") && last_frame(&animation)? == 0 && controller.lacks("callback") {
        return Ok(());
    }
    let speed = if controller.flag("followGlobalSpeed") { host.animation_speed.get() } else { 1.0 };
    animation.increase("_frameTimer", elapsed * speed * animation.num("timeScale"));
    for _ in 0..MAX_FRAMES_IN_UPDATE {
        if animation.num("_frameTimer") <= duration || animation.flag("finished") {
            break;
        }
        animation.increase("_frameTimer", -duration);
        let (frame, first, last) =
            (animation.int("curFrame"), animation.int("loopPoint"), last_frame(&animation)?);
        let next = match (animation.flag("reversed"), animation.flag("looped")) {
            (true, true) if frame == first => last,
            (true, _) => frame.saturating_sub(1),
            (false, true) if frame == last => first,
            (false, _) => frame.saturating_add(1),
        };
        set_current_frame(host, &animation, next)?;
    }
    Ok(())
}

fn set_frame_rate(animation: &Obj, rate: f64) {
    animation.store("frameRate", rate);
    animation.store("frameDuration", if rate > 0.0 { 1.0 / rate } else { 0.0 });
}

/// `settings` are the frame rate, looped, flipX and flipY.
fn add(
    host: &Host,
    controller: &Obj,
    name: &Value,
    frames: &[usize],
    settings: &[Value],
) -> Outcome {
    if frames.is_empty() {
        return Ok(());
    }
    let animation = host.allocate(ANIMATION)?;
    animation.store("parent", controller);
    animation.store("name", name);
    animation.store(
        "frames",
        host.typed_array(Slot::Int, frames.iter().map(|&index| index.into()).collect()),
    );
    ["frameRate", "looped", "flipX", "flipY"]
        .into_iter()
        .zip(settings)
        .for_each(|(f, v)| animation.store(f, v));
    set_frame_rate(&animation, animation.num("frameRate"));
    controller.child("_animations").map(|animations| animations.set_entry(&name.text(), animation))
}

/// Adds the frames that `choose` picks. The settings are the last four arguments.
fn add_chosen(
    host: &Host,
    controller: &Obj,
    args: &Args,
    choose: impl FnOnce(&Sheet) -> Vec<usize>,
) -> Outcome {
    let Some(sheet) = Sheet::of(&controller.child("_sprite")?) else { return Ok(()) };
    let frames = choose(&sheet);
    host.spend(frames.len() as u64)?;
    if frames.is_empty() && host.current_script().is_some() && host.depth.get() <= 1 {
        host.warn(format!("no frame matches, so the animation '{}' is not added", args.str(0)));
    }
    add(host, controller, &args[0], &frames, &args.all()[args.all().len() - 4..])
}

fn list(args: &Args, index: usize) -> Outcome<Vec<Value>> {
    Ok(args.object(index)?.items().to_vec())
}

pub(super) fn define(classes: &mut Definitions) {
    classes
        .statics(CONTROLLER)
        .getter("globalSpeed", |host, _| Ok(host.animation_speed.get()))
        .setter("globalSpeed", |host, _, speed| {
            host.animation_speed.set(speed.number());
            Ok(())
        });
    define_adding(classes);
    define_animation(classes);
    let controller = classes.class(CONTROLLER);
    for name in ["reset", "finish", "stop", "pause", "resume", "reverse"] {
        controller.method(name, move |host, this, _| {
            this.try_child("_curAnim")
                .map_or(Ok(Value::Null), |current| host.invoke(&current, name, &[]))
        });
    }
    for name in ["frames", "numFrames"] {
        controller.getter(name, |host, this| host.get(&this.child("_sprite")?, "numFrames"));
    }
    for (field, idle, when_set, when_cleared) in
        [("paused", false, "pause", Some("resume")), ("finished", true, "finish", None)]
    {
        controller
            .getter(field, move |_, this| {
                Ok(this.try_child("_curAnim").map_or(idle, |current| current.flag(field)))
            })
            .setter(field, move |host, this, value| {
                let method = if value.flag() { Some(when_set) } else { when_cleared };
                method.map_or(Ok(()), |method| host.invoke(this, method, &[]).map(drop))
            });
    }
    controller
        .update(update)
        .method("play", |host, this, args| {
            play_from(host, this, args.str(0), args.flag(1), args.flag(2), args.int(3))
        })
        .method("getByName", |_, this, args| Ok(by_name(this, args.str(0))))
        .getter("curAnim", |_, this| Ok(this.field("_curAnim")))
        .setter("curAnim", |host, this, animation| {
            if animation != this.field("_curAnim") {
                this.try_child("_curAnim").inspect(stop);
                animation.as_object().map(|next| start(host, next, false, false, 0)).transpose()?;
            }
            this.store("_curAnim", animation);
            Ok(())
        })
        .getter("name", |_, this| {
            Ok(this.try_child("_curAnim").map(|current| current.field("name")))
        })
        .setter("name", |host, this, name| play_from(host, this, &name.text(), false, false, 0))
        .setter("frameIndex", |host, this, index| set_frame_index(host, this, index.int()))
        .getter("frameName", |host, this| {
            Ok(host.get(&this.child("_sprite")?, "frame")?.object()?.field("name"))
        })
        .setter("frameName", |host, this, name| {
            let sheet = Sheet::of(&this.child("_sprite")?);
            let index =
                sheet.and_then(|sheet| sheet.frames().iter().position(|f| *f.name == *name.text()));
            index.map_or(Ok(()), |index| {
                this.store("_curAnim", Value::Null);
                set_frame_index(host, this, index as i32)
            })
        });
}

fn define_adding(classes: &mut Definitions) {
    classes
        .class(CONTROLLER)
        .method("add", |host, this, args| {
            let frames = list(args, 1)?.into_iter().map(|frame| frame.int().max(0) as usize);
            add_chosen(host, this, args, |sheet| {
                frames.filter(|&frame| frame < sheet.frames().len()).collect()
            })
        })
        .method("addByPrefix", |host, this, args| {
            add_chosen(host, this, args, |sheet| sheet.with_prefix(args.str(1)).to_vec())
        })
        .method("addByIndices", |host, this, args| {
            let (prefix, numbers) = (args.str(1), list(args, 2)?);
            add_chosen(host, this, args, |sheet| {
                let candidates = sheet.with_prefix(prefix);
                let find = |number: &Value| match sheet.makes_up_frames() {
                    true => candidates.get(number.int() as usize).or(candidates.last()),
                    false => candidates
                        .iter()
                        .find(|&&index| sheet.number_of(index, prefix) == Some(number.int())),
                };
                numbers.iter().filter_map(find).copied().collect()
            })
        })
        .method("addByNames", |host, this, args| {
            let names = list(args, 1)?;
            add_chosen(host, this, args, |sheet| {
                names
                    .iter()
                    .filter_map(|name| sheet.with_prefix(&name.text()).first().copied())
                    .collect()
            })
        })
        .method("remove", |_, this, args| {
            this.child("_animations").map(|all| drop(all.remove_entry(args.str(0))))
        })
        .action("destroyAnimations", |host, this, _| clear(host, this))
        .chained("copyFrom", |host, this, args| {
            let source = args.object(0)?;
            let animations = source.child("_animations")?.entries();
            clear(host, this);
            for animation in animations.iter().filter_map(|(_, animation)| animation.as_object()) {
                let frames: Vec<_> =
                    animation.child("frames")?.items().iter().map(|f| f.int() as usize).collect();
                let settings =
                    ["frameRate", "looped", "flipX", "flipY"].map(|field| animation.field(field));
                add(host, this, &animation.field("name"), &frames, &settings)?;
            }
            play_from(host, this, &host.get(&source, "name")?.text(), false, false, 0)?;
            set_frame_index(host, this, source.int("frameIndex"))
        });
}

fn define_animation(classes: &mut Definitions) {
    let animation = classes.class(ANIMATION);
    for (name, at_end) in [("reset", false), ("finish", true)] {
        animation.method(name, move |host, this, _| {
            stop(this);
            set_current_frame(
                host,
                this,
                if at_end != this.flag("reversed") { last_frame(this)? } else { 0 },
            )
        });
    }
    animation
        .method("play", |host, this, args| {
            start(host, this, args.flag(0), args.flag(1), args.int(2))
        })
        .method("restart", |host, this, _| start(host, this, true, this.flag("reversed"), 0))
        .action("stop", |_, this, _| stop(this))
        .action("pause", |_, this, _| this.store("paused", true))
        .action("resume", |_, this, _| this.store("paused", false))
        .method("reverse", |host, this, _| {
            this.store("reversed", !this.flag("reversed"));
            if this.flag("finished") {
                start(host, this, false, this.flag("reversed"), 0)
            } else {
                Ok(())
            }
        })
        .getter("numFrames", |_, this| Ok(last_frame(this)? + 1))
        .getter("delay", |_, this| Ok(this.field("frameDuration")))
        .setter("delay", |host, this, delay| host.set(this, "frameDuration", delay))
        .setter("curFrame", |host, this, frame| set_current_frame(host, this, frame.int()))
        .setter("frameRate", |_, this, rate| {
            set_frame_rate(this, rate.number());
            Ok(())
        });
}
