//! `FlxPoint`, `FlxBasic` and `FlxObject`: existence, position and motion.

use super::{BASIC, OBJECT, POINT, SCREEN_HEIGHT, SCREEN_WIDTH, camera};
use crate::host::model::number_text;
use crate::host::{Definitions, Host, Obj, Outcome, Value};

const AXIS_X: i32 = 1;
const AXIS_Y: i32 = 16;

pub fn lerp(from: f64, to: f64, ratio: f64) -> f64 {
    from + ratio * (to - from)
}

impl Host {
    pub fn point(&self, x: f64, y: f64) -> Outcome<Obj> {
        let point = self.allocate(POINT)?;
        point.store_xy(x, y);
        Ok(point)
    }

    /// Fills the point that a caller passed for the result, or makes one.
    pub(super) fn result_point(&self, given: &Value, (x, y): (f64, f64)) -> Outcome<Obj> {
        given
            .as_object()
            .inspect(|point| point.store_xy(x, y))
            .cloned()
            .map_or_else(|| self.point(x, y), Ok)
    }

    /// Writes `x` and `y` through their setters.
    pub fn set_xy(&self, object: &Obj, x: f64, y: f64) -> Outcome {
        self.set(object, "x", x)?;
        self.set(object, "y", y)
    }

    /// `object.field += amount`, through getter and setter.
    pub fn add_to(&self, object: &Obj, field: &str, amount: f64) -> Outcome {
        self.set(object, field, self.get_num(object, field)? + amount)
    }

    pub fn size_of(&self, object: &Obj) -> Outcome<(f64, f64)> {
        Ok((self.get_num(object, "width")?, self.get_num(object, "height")?))
    }
}

pub fn midpoint(host: &Host, object: &Obj) -> Outcome<(f64, f64)> {
    let ((x, y), (width, height)) = (object.xy(), host.size_of(object)?);
    Ok((x + width / 2.0, y + height / 2.0))
}

pub fn screen_position(host: &Host, object: &Obj, camera: &Value) -> Outcome<(f64, f64)> {
    let camera = camera.object().or_else(|_| camera::default_camera(host))?;
    let (scroll, factor) = (camera.child("scroll")?.xy(), object.child("scrollFactor")?.xy());
    let (x, y) = object.xy();
    let (x, y) = if object.flag("pixelPerfectPosition") { (x.floor(), y.floor()) } else { (x, y) };
    Ok((x - scroll.0 * factor.0, y - scroll.1 * factor.1))
}

pub(super) fn overlaps(host: &Host, a: &Obj, b: &Obj) -> Outcome<bool> {
    if let Some(members) = host.get(b, "members")?.as_object() {
        let any =
            |found: bool, member: &Obj| Ok(found || host.nested(|| overlaps(host, a, member))?);
        host.spend(members.len() as u64)?;
        return members.objects().iter().try_fold(false, any);
    }
    let (((ax, ay), (aw, ah)), ((bx, by), (bw, bh))) =
        ((a.xy(), host.size_of(a)?), (b.xy(), host.size_of(b)?));
    Ok(bx + bw > ax && bx < ax + aw && by + bh > ay && by < ay + ah)
}

fn compute_velocity(velocity: f64, acceleration: f64, drag: f64, max: f64, elapsed: f64) -> f64 {
    let velocity = match acceleration {
        0.0 => velocity.signum() * (velocity.abs() - drag * elapsed).max(0.0),
        _ => velocity + acceleration * elapsed,
    };
    if max == 0.0 { velocity } else { velocity.min(max).max(-max) }
}

#[inline(always)]
fn point_or_zero(this: &Obj, field: &'static str) -> (f64, f64) {
    this.read(field, |point| point.as_object().map_or((0.0, 0.0), Obj::xy))
}

pub fn update_object(host: &Host, this: &Obj, elapsed: f64) -> Outcome {
    if !this.flag("moves") {
        return Ok(());
    }
    // Flixel averages the old and the new velocity over the frame.
    let step = |velocity, acceleration, drag, max| {
        let next = compute_velocity(velocity, acceleration, drag, max, elapsed);
        (next, (velocity + next) / 2.0 * elapsed)
    };
    let (spin, torque) = (this.num("angularVelocity"), this.num("angularAcceleration"));
    if spin != 0.0 || torque != 0.0 {
        let (spin, turn) = step(spin, torque, this.num("angularDrag"), this.num("maxAngular"));
        this.store("angularVelocity", spin);
        host.add_to(this, "angle", turn)?;
    }
    if this.lacks("velocity") && this.lacks("acceleration") {
        return Ok(());
    }
    let velocity = this.child("velocity").or_else(|_| host.get(this, "velocity")?.object())?;
    let (speed, push, drag, max) = (
        velocity.xy(),
        point_or_zero(this, "acceleration"),
        point_or_zero(this, "drag"),
        point_or_zero(this, "maxVelocity"),
    );
    let (x, y) = (step(speed.0, push.0, drag.0, max.0), step(speed.1, push.1, drag.1, max.1));
    velocity.store_xy(x.0, y.0);
    if x.1 != 0.0 {
        host.set(this, "x", this.num("x") + x.1)?;
    }
    if y.1 != 0.0 {
        host.set(this, "y", this.num("y") + y.1)?;
    }
    Ok(())
}

pub fn destroy_object(this: &Obj) {
    this.store("exists", false);
    for field in ["_cameras", "scrollFactor", "velocity", "acceleration", "drag", "maxVelocity"] {
        this.store(field, Value::Null);
    }
}

pub(super) fn set_alive(host: &Host, this: &Obj, alive: bool) -> Outcome {
    host.set(this, "alive", alive)?;
    host.set(this, "exists", alive)
}

fn labelled(object: &Obj, fields: &[(&str, &'static str)]) -> String {
    let show = |(label, field): &(&str, &'static str)| match object.field(field) {
        Value::Number(number) => {
            format!("{label}: {}", number_text((number.get() * 1000.0).round() / 1000.0))
        }
        Value::Null => format!("{label}: (x: 0 | y: 0)"),
        value => format!("{label}: {value}"),
    };
    format!("({})", fields.iter().map(show).collect::<Vec<_>>().join(" | "))
}

pub(super) fn define(classes: &mut Definitions) {
    define_point(classes);
    classes
        .class(BASIC)
        .describe(|this| labelled(this, &["active", "visible", "alive", "exists"].map(|f| (f, f))))
        .update(|_, _, _| Ok(()))
        .no_effect(&["draw"])
        .action("destroy", |_, this, _| destroy_object(this))
        .method("kill", |host, this, _| set_alive(host, this, false))
        .method("revive", |host, this, _| set_alive(host, this, true))
        .getter("cameras", camera::cameras_of)
        .getter("camera", |host, this| Ok(camera::cameras_of(host, this)?.item(0)))
        .setter("cameras", |_, this, cameras| {
            this.store("_cameras", cameras);
            Ok(())
        })
        .setter("camera", |host, this, camera| {
            set_camera(host, this, camera);
            Ok(())
        });
    define_object(classes);
}

pub(super) fn set_camera(host: &Host, this: &Obj, camera: Value) {
    match this.try_child("_cameras").filter(|cameras| cameras.len() > 0) {
        Some(cameras) => cameras.edit_items(|cameras| cameras[0] = camera),
        None => this.store("_cameras", host.array([camera])),
    }
}

fn define_point(classes: &mut Definitions) {
    for name in ["get", "weak"] {
        classes.statics(POINT).method(name, |host, _, args| host.point(args.num(0), args.num(1)));
    }
    classes
        .class(POINT)
        .constructor(|host, this, args| host.set_xy(this, args.num(0), args.num(1)))
        .describe(|this| labelled(this, &[("x", "x"), ("y", "y")]))
        .chained("set", |host, this, args| host.set_xy(this, args.num(0), args.num(1)))
        .method("equals", |_, this, args| Ok(this.xy() == args.object(0)?.xy()))
        .no_effect(&["put", "putWeak", "destroy"]);
}

fn define_object(classes: &mut Definitions) {
    let object = classes.class(OBJECT);
    // Most objects never move, so these points are made on first use.
    for field in ["velocity", "acceleration", "drag", "maxVelocity", "last"] {
        object.getter(field, move |host, this| {
            let is_destroyed = this.lacks("scrollFactor");
            if this.lacks(field) && !is_destroyed {
                this.store(field, host.allocate(POINT)?);
            }
            Ok(this.field(field))
        });
    }
    object
        .init(|host, this| {
            this.store("moves", true);
            this.store("scrollFactor", host.point(1.0, 1.0)?);
            Ok(())
        })
        .constructor(|_, this, args| {
            ["x", "y", "width", "height"]
                .into_iter()
                .zip(args.all())
                .for_each(|(f, v)| this.store(f, v));
            Ok(())
        })
        .describe(|this| {
            let fields = [("x", "x"), ("y", "y"), ("w", "width"), ("h", "height")];
            labelled(
                this,
                &[&fields[..], &[("visible", "visible"), ("velocity", "velocity")]].concat(),
            )
        })
        .update(update_object)
        .method("setPosition", |host, this, args| host.set_xy(this, args.num(0), args.num(1)))
        .method("setSize", |host, this, args| {
            host.set(this, "width", &args[0])?;
            host.set(this, "height", &args[1])
        })
        .method("reset", |host, this, args| {
            host.set_xy(this, args.num(0), args.num(1))?;
            this.try_child("velocity").inspect(|velocity| velocity.store_xy(0.0, 0.0));
            host.invoke(this, "revive", &[])
        })
        .chained("screenCenter", |host, this, args| {
            let (width, height) = host.size_of(this)?;
            match args.int(0) {
                0 => host.warn(
                    "screenCenter does nothing here: it takes FlxAxes.X, Y or XY, not a string",
                ),
                axes if axes & AXIS_X != 0 => host.set(this, "x", (SCREEN_WIDTH - width) / 2.0)?,
                _ => {}
            }
            if args.int(0) & AXIS_Y != 0 {
                host.set(this, "y", (SCREEN_HEIGHT - height) / 2.0)?;
            }
            Ok(())
        })
        .method("getPosition", |host, this, args| host.result_point(&args[0], this.xy()))
        .method("getMidpoint", |host, this, args| {
            host.result_point(&args[0], midpoint(host, this)?)
        })
        .method("getScreenPosition", |host, this, args| {
            host.result_point(&args[0], screen_position(host, this, &args[1])?)
        })
        .method("overlaps", |host, this, args| overlaps(host, this, &args.object(0)?))
        .method("overlapsPoint", |host, this, args| {
            let ((x, y), (left, top), (width, height)) =
                (args.object(0)?.xy(), this.xy(), host.size_of(this)?);
            Ok((left..left + width).contains(&x) && (top..top + height).contains(&y))
        })
        .method("isOnScreen", |host, this, args| {
            let camera = args.object(0).or_else(|_| camera::default_camera(host))?;
            let ((x, y), (width, height)) =
                (screen_position(host, this, &args[0])?, host.size_of(this)?);
            let [left, top, right, bottom] = camera::view_margins(&camera);
            Ok(x + width > left && x < right && y + height > top && y < bottom)
        });
}
