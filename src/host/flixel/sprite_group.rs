//! `FlxSpriteGroup`: a sprite that passes its changes on to its members.

use std::rc::Rc;

use super::{GROUP, SPRITE, SPRITE_GROUP, basic, group, sprite};
use crate::host::{Deed, Definitions, Host, Obj, Outcome, Value};

const CALLBACK_POINT: &str = "flixel.math.FlxCallbackPoint";

/// Points that every member shares with the group.
const SHARED_POINTS: [&str; 4] = ["offset", "origin", "scale", "scrollFactor"];

/// The group that owns a `FlxCallbackPoint`, and the name of the field that holds it.
struct SharedPoint(Obj, &'static str);

fn members(this: &Obj) -> Vec<Obj> {
    let members = this.try_child("group").and_then(|group| group.try_child("members"));
    members.map(|members| members.objects()).unwrap_or_default()
}

fn each_member(host: &Host, this: &Obj, change: impl Fn(&Obj) -> Outcome) -> Outcome {
    members(this).iter().try_for_each(|member| host.spend(1).and_then(|()| change(member)))
}

fn prepare(host: &Host, this: &Obj, member: &Value) -> Outcome {
    let member = member.instance_of(SPRITE).map_or(Value::Null, Value::from).object()?;
    host.add_to(&member, "x", this.num("x"))?;
    host.add_to(&member, "y", this.num("y"))?;
    host.set(&member, "alpha", member.num("alpha") * this.num("alpha"))?;
    let (x, y) = this.child("scrollFactor")?.xy();
    host.set_xy(&member.child("scrollFactor")?, x, y)?;
    host.set(&member, "cameras", this.field("_cameras"))?;
    this.try_child("clipRect").map_or(Ok(()), |rect| clip_member(host, this, &member, &rect.into()))
}

/// A member gets the group's rectangle in its own coordinates.
fn clip_member(host: &Host, this: &Obj, member: &Obj, rect: &Value) -> Outcome {
    let Some(rect) = rect.as_object() else { return host.set(member, "clipRect", Value::Null) };
    let [x, y] = ["x", "y"].map(|axis| (rect.num(axis) - member.num(axis) + this.num(axis)).into());
    let own =
        host.construct(rect.shape().path, &[x, y, rect.field("width"), rect.field("height")])?;
    host.set(member, "clipRect", own)
}

fn set_alpha(host: &Host, this: &Obj, value: Value) -> Outcome {
    let (old, new) = (this.num("alpha"), value.number().clamp(0.0, 1.0));
    if this.flag("exists") && old != new {
        let factor = new / old;
        each_member(host, this, |member| {
            let alpha = match member.num("alpha") {
                _ if this.flag("directAlpha") || old == 0.0 => new,
                0.0 if factor != 0.0 => 1.0 / factor,
                alpha => alpha * factor,
            };
            host.set(member, "alpha", alpha)
        })?;
    }
    this.store("alpha", new);
    Ok(())
}

/// The lowest and highest edge of the members along one axis.
fn extent(host: &Host, this: &Obj, axis: &'static str, size: &str) -> Outcome<(f64, f64)> {
    let mut bounds: Option<(f64, f64)> = None;
    for member in members(this) {
        host.spend(1)?;
        let (low, high) =
            (member.num(axis), member.num(axis) + host.nested(|| host.get_num(&member, size))?);
        bounds = Some(bounds.map_or((low, high), |(min, max)| (min.min(low), max.max(high))));
    }
    Ok(bounds.unwrap_or((this.num(axis), this.num(axis))))
}

/// A group's size is that of its members, and its offset goes to each of them.
fn centre_offsets(host: &Host, this: &Obj) -> Outcome {
    let ((width, height), frame) = (host.size_of(this)?, sprite::frame_size(this));
    sprite::set_point(host, this, "offset", (frame.0 - width) / 2.0, (frame.1 - height) / 2.0)
}

fn set_clip_rect(host: &Host, this: &Obj, rect: Value) -> Outcome {
    each_member(host, this, |member| clip_member(host, this, member, &rect))?;
    sprite::set_clip_rect(host, this, &rect)
}

pub fn update(host: &Host, this: &Obj, elapsed: f64) -> Outcome {
    group::update_members(host, &this.child("group")?, elapsed)?;
    basic::update_object(host, this, elapsed)
}

pub(super) fn define(classes: &mut Definitions) {
    for axis in ["x", "y"] {
        classes.class(CALLBACK_POINT).setter(axis, move |host, this, value| {
            this.store(axis, value);
            let Some(shared) = this.native::<SharedPoint>() else { return Ok(()) };
            let (x, y) = this.xy();
            each_member(host, &shared.0, |member| host.set_xy(&member.child(shared.1)?, x, y))
        });
    }
    define_members(classes);
    let class = classes.class(SPRITE_GROUP);
    for field in ["x", "y", "angle"] {
        class.setter(field, move |host, this, value| {
            let change = value.number() - this.num(field);
            this.store(field, value);
            let is_passed_on = this.flag("exists") && change != 0.0;
            each_member(host, this, |member| {
                if is_passed_on { host.add_to(member, field, change) } else { Ok(()) }
            })
        });
    }
    for field in
        ["exists", "alive", "visible", "active", "color", "blend", "flipX", "flipY", "moves"]
    {
        class.setter(field, move |host, this, value| {
            let is_passed_on = (this.flag("exists") || matches!(field, "exists" | "alive"))
                && this.field(field) != value;
            this.store(field, &value);
            each_member(host, this, |member| {
                if is_passed_on { host.set(member, field, &value) } else { Ok(()) }
            })
        });
    }
    for (size, axis, min, max) in
        [("width", "x", "findMinX", "findMaxX"), ("height", "y", "findMinY", "findMaxY")]
    {
        class
            .getter(size, move |host, this| {
                extent(host, this, axis, size).map(|(low, high)| high - low)
            })
            .setter(size, |_, _, _| Ok(()))
            .method(min, move |host, this, _| Ok(extent(host, this, axis, size)?.0))
            .method(max, move |host, this, _| Ok(extent(host, this, axis, size)?.1));
    }
    class
        .setter("clipRect", set_clip_rect)
        .method("centerOffsets", |host, this, _| centre_offsets(host, this))
        .method("updateHitbox", |host, this, _| {
            centre_offsets(host, this)?;
            sprite::centre_origin(host, this)
        });
    class.setter("alpha", set_alpha).setter("camera", |host, this, camera| {
        basic::set_camera(host, this, camera.clone());
        each_member(host, this, |member| host.set(member, "camera", &camera))
    });
    class.setter("cameras", |host, this, cameras| {
        this.store("_cameras", &cameras);
        each_member(host, this, |member| host.set(member, "cameras", &cameras))
    });
}

fn define_members(classes: &mut Definitions) {
    let class = classes.class(SPRITE_GROUP);
    for name in ["members", "length", "maxSize"] {
        class.getter(name, move |_, this| Ok(this.child("group")?.field(name)));
    }
    let lookups =
        ["getFirstAvailable", "getFirstNull", "getFirstExisting", "getFirstAlive", "getFirstDead"];
    let walks = ["forEach", "forEachAlive", "forEachDead", "forEachExists", "iterator", "sort"];
    for name in [&lookups[..], &walks, &["recycle", "countLiving", "countDead", "clear"]].concat() {
        class.method(name, move |host, this, args| {
            host.invoke(&this.child("group")?, name, args.all())
        });
    }
    for name in ["loadGraphic", "makeGraphic", "loadGraphicFromSprite"] {
        class.chained(name, |_, _, _| Ok(()));
    }
    class
        .init(|host, this| {
            this.store("group", host.allocate(GROUP)?);
            for field in SHARED_POINTS {
                let (point, (x, y)) = (host.allocate(CALLBACK_POINT)?, this.child(field)?.xy());
                point.store_xy(x, y);
                point.set_native(Rc::new(SharedPoint(this.clone(), field)));
                this.store(field, point);
            }
            Ok(())
        })
        .constructor(|_, this, args| {
            this.store_xy(args.num(0), args.num(1));
            this.child("group").map(|group| group.store("maxSize", &args[2]))
        })
        .update(update)
        .method("destroy", |host, this, _| {
            let group = this.try_child("group");
            this.store("group", Value::Null);
            sprite::destroy(this);
            group.map_or(Ok(Value::Null), |group| host.invoke(&group, "destroy", &[]))
        })
        .method("add", |host, this, args| {
            prepare(host, this, &args[0])?;
            group::insert(host, &this.child("group")?, None, &args[0])
        })
        .method("insert", |host, this, args| {
            prepare(host, this, &args[1])?;
            group::insert(host, &this.child("group")?, Some(args.int(0)), &args[1])
        })
        .method("remove", |host, this, args| {
            let member = args.object(0)?;
            host.add_to(&member, "x", -this.num("x"))?;
            host.add_to(&member, "y", -this.num("y"))?;
            host.set(&member, "cameras", Value::Null)?;
            host.remember(&member, Deed::Removed);
            group::remove(host, &this.child("group")?, &args[0], args.flag(1))
        });
}
