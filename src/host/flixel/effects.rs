//! `FlxBackdrop`, `FlxTrail` and `FlxFlicker`.

use std::cell::RefCell;
use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::{BACKDROP, SPRITE, animation, sprite, timer};
use crate::host::{Args, Definitions, Host, Obj, Outcome};

const TRAIL: &str = "flixel.addons.effects.FlxTrail";
const BOTH_AXES: i32 = 0x11;
const FLIPS: [&str; 2] = ["flipX", "flipY"];
const FLICKER: &str = "flixel.effects.FlxFlicker";

/// Where a trail's target has been, latest first.
#[derive(Default)]
struct Poses(RefCell<VecDeque<Pose>>);

#[derive(Clone, Copy)]
struct Pose {
    x: f64,
    y: f64,
    angle: f64,
    scale: (f64, f64),
    frame: i32,
    flips: [bool; 2],
}

fn lengthen_trail(host: &Host, trail: &Obj, amount: i32) -> Outcome {
    let graphic = trail.try_child("_graphic");
    for _ in 0..amount {
        host.spend(100)?;
        let copy = host.construct(SPRITE, &[])?;
        match &graphic {
            Some(graphic) => host.invoke(&copy, "loadGraphic", &[graphic.into()])?,
            None => host.invoke(&copy, "loadGraphicFromSprite", &[trail.field("target")])?,
        };
        copy.store("exists", false);
        copy.store("active", false);
        host.invoke(trail, "add", &[(&copy).into()])?;
        host.set(&copy, "alpha", trail.field("_transp"))?;
        trail.increase("_transp", -trail.num("_difference"));
        trail.increase("_trailLength", 1.0);
    }
    Ok(())
}

fn update_trail(host: &Host, trail: &Obj, _: f64) -> Outcome {
    trail.increase("_counter", 1.0);
    if trail.num("_counter") < trail.num("delay") {
        return Ok(());
    }
    trail.store("_counter", 0);
    let (target, copies) =
        (trail.child("target")?, host.get(trail, "members")?.object()?.objects());
    let ((x, y), offset) = (target.xy(), target.child("offset")?.xy());
    let poses = trail.native_or_default::<Poses>();
    let mut poses = poses.0.borrow_mut();
    poses.push_front(Pose {
        x: x - offset.0,
        y: y - offset.1,
        angle: target.num("angle"),
        scale: target.child("scale")?.xy(),
        frame: target.child("animation")?.int("frameIndex"),
        flips: FLIPS.map(|field| target.flag(field)),
    });
    poses.truncate(copies.len());
    for (copy, pose) in copies.iter().zip(poses.iter()) {
        copy.store_xy(
            if trail.flag("xEnabled") { pose.x } else { x },
            if trail.flag("yEnabled") { pose.y } else { y },
        );
        if trail.flag("rotationsEnabled") {
            copy.store("angle", pose.angle);
            let (x, y) = target.child("origin")?.xy();
            sprite::set_point(host, copy, "origin", x, y)?;
        }
        if trail.flag("scalesEnabled") {
            sprite::set_point(host, copy, "scale", pose.scale.0, pose.scale.1)?;
        }
        if trail.flag("framesEnabled") && trail.lacks("_graphic") {
            animation::set_frame_index(host, &copy.child("animation")?, pose.frame)?;
            FLIPS.into_iter().zip(pose.flips).for_each(|(field, flip)| copy.store(field, flip));
        }
        copy.store("exists", true);
    }
    Ok(())
}

/// The running flicker of each object, by the object's id.
#[derive(Default)]
struct Flickers(RefCell<FxHashMap<u32, Obj>>);

fn stop_flicker(host: &Host, object: &Obj) -> Outcome {
    let Some(flicker) = host.state::<Flickers>().0.borrow_mut().remove(&object.id()) else {
        return Ok(());
    };
    timer::cancel(host, &flicker.child("timer")?)?;
    host.set(object, "visible", true)
}

fn toggle(host: &Host, flicker: &Obj, clock: &Obj) -> Outcome {
    let object = flicker.child("object")?;
    host.set(&object, "visible", !object.flag("visible"))?;
    host.notify(flicker, "progressCallback", &[flicker.into()])?;
    if !clock.flag("finished") {
        return Ok(());
    }
    host.set(&object, "visible", flicker.field("endVisibility"))?;
    host.state::<Flickers>().0.borrow_mut().remove(&object.id());
    host.notify(flicker, "completionCallback", &[flicker.into()])
}

fn start_flicker(host: &Host, args: &Args) -> Outcome<Obj> {
    let (object, flickers) = (args.object(0)?, host.state::<Flickers>());
    if let Some(running) = flickers.0.borrow().get(&object.id()).filter(|_| !args.flag(4)) {
        return Ok(running.clone());
    }
    stop_flicker(host, &object)?;
    let flicker = host.allocate(FLICKER)?;
    let fields = [
        ("object", 0),
        ("duration", 1),
        ("interval", 2),
        ("endVisibility", 3),
        ("completionCallback", 5),
        ("progressCallback", 6),
    ];
    fields.into_iter().for_each(|(field, index)| flicker.store(field, &args[index]));
    let interval = if args.num(2) > 0.0 { args.num(2) } else { 1.0 / f64::from(host.options.fps) };
    let running = flicker.clone();
    let clock =
        host.start_timer(interval, (args.num(1) / interval) as i32, move |host, clock| {
            toggle(host, &running, clock)
        })?;
    flicker.store("timer", clock);
    flickers.0.borrow_mut().insert(object.id(), flicker.clone());
    Ok(flicker)
}

pub(super) fn define(classes: &mut Definitions) {
    classes.class(BACKDROP).constructor(|host, this, args| {
        this.store("repeatAxes", if args[1].is_null() { BOTH_AXES } else { args.int(1) });
        this.store("spacing", host.point(args.num(2), args.num(3))?);
        sprite::load_graphic(host, this, host.resolve_graphic(&args[0]), None)
    });
    classes
        .class(TRAIL)
        .constructor(|host, this, args| {
            let fields =
                [("target", 0), ("_graphic", 1), ("delay", 3), ("_transp", 4), ("_difference", 5)];
            fields.into_iter().for_each(|(field, index)| this.store(field, &args[index]));
            args.object(0)?;
            lengthen_trail(host, this, args.int(2))
        })
        .update(update_trail)
        .method("increaseLength", |host, this, args| lengthen_trail(host, this, args.int(0)))
        .action("changeValuesEnabled", |_, this, args| {
            let fields = ["rotationsEnabled", "xEnabled", "yEnabled", "scalesEnabled"];
            fields.into_iter().zip(args.all()).for_each(|(field, value)| this.store(field, value));
        })
        .method("resetTrail", |host, this, _| {
            this.native_or_default::<Poses>().0.take();
            host.get(this, "members")?
                .object()?
                .objects()
                .iter()
                .for_each(|copy| copy.store("exists", false));
            Ok(())
        });
    classes
        .statics(FLICKER)
        .method("flicker", |host, _, args| start_flicker(host, args))
        .method("stopFlickering", |host, _, args| stop_flicker(host, &args.object(0)?))
        .method("isFlickering", |host, _, args| {
            Ok(host.state::<Flickers>().0.borrow().contains_key(&args.object(0)?.id()))
        });
    classes
        .class(FLICKER)
        .method("stop", |host, this, _| stop_flicker(host, &this.child("object")?));
}
