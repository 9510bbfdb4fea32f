//! The kinds of tween: of fields, of a number, of a colour and of an angle.

use std::cell::Cell;
use std::rc::Rc;

use super::{MANAGER, TWEEN, advance, cancel, complete, create, delay, running};
use crate::host::library::colour;
use crate::host::{Args, Definitions, Host, Obj, Outcome, Text, Thrown, Value, Writer};

const VAR_TWEEN: &str = "flixel.tweens.misc.VarTween";
const NUM_TWEEN: &str = "flixel.tweens.misc.NumTween";
const COLOR_TWEEN: &str = "flixel.tweens.misc.ColorTween";
const ANGLE_TWEEN: &str = "flixel.tweens.misc.AngleTween";

struct Field {
    object: Option<Obj>,
    name: Text,
    /// Read on the first update, not when the tween is made.
    from: Cell<Option<f64>>,
    to: f64,
}

struct Fields {
    fields: Vec<Field>,
    started_by: Rc<Writer>,
}

/// A tween of fields keeps its writer with them. Any other tween keeps only that.
pub(super) fn started_by(tween: &Obj) -> Option<Rc<Writer>> {
    tween.native::<Fields>().map(|it| it.started_by.clone()).or_else(|| tween.native())
}

pub(super) fn clear_fields(tween: &Obj) {
    tween.store("_object", Value::Null);
    tween.set_native(Rc::new(()));
}

/// The object that owns the last part of a dotted path, and that part.
fn resolve(host: &Host, target: &Value, path: &str) -> Outcome<(Option<Obj>, Text)> {
    let Some((parents, name)) = path.rsplit_once('.') else {
        return Ok((target.as_object().cloned(), path.into()));
    };
    let mut object = target.as_object().cloned();
    for part in parents.split('.') {
        object = object
            .map(|object| host.get(&object, part))
            .transpose()?
            .and_then(|v| v.as_object().cloned());
        if object.is_none() {
            return Err(Thrown::exception(format!(
                "The object does not have the property \"{part}\" in \"{path}\""
            )));
        }
    }
    Ok((object, name.into()))
}

pub(super) fn of_fields(
    host: &Host,
    target: &Value,
    values: Vec<(Text, Value)>,
    seconds: f64,
    options: &Value,
) -> Outcome<Obj> {
    let field = |(path, to): (Text, Value)| {
        resolve(host, target, &path).map(|(object, name)| Field {
            object,
            name,
            from: Cell::new(None),
            to: to.number(),
        })
    };
    let fields = values.into_iter().map(field).collect::<Outcome<_>>()?;
    let tween = create(host, VAR_TWEEN, seconds, options)?;
    tween.store("_object", target);
    tween
        .set_native(Rc::new(Fields { fields, started_by: started_by(&tween).unwrap_or_default() }));
    Ok(tween)
}

fn start_value(host: &Host, field: &Field) -> Outcome<f64> {
    let name = &field.name;
    match field
        .object
        .as_ref()
        .map(|object| host.get(object, name))
        .transpose()?
        .unwrap_or_default()
    {
        Value::Null => {
            Err(Thrown::exception(format!("The object does not have the property \"{name}\"")))
        }
        value if value.number().is_nan() => {
            Err(Thrown::exception(format!("The property \"{name}\" is not numeric.")))
        }
        value => Ok(value.number()),
    }
}

fn move_fields(host: &Host, tween: &Obj, fields: &[Field], elapsed: f64) -> Outcome {
    if tween.num("_secondsSinceStart") < delay(tween) {
        return advance(host, tween, elapsed);
    }
    if fields.first().ok_or_else(Thrown::null_reference)?.from.get().is_none() {
        fields.iter().try_for_each(|field| {
            start_value(host, field).map(|from| field.from.set(Some(from)))
        })?;
    }
    advance(host, tween, elapsed)?;
    for field in fields.iter().filter(|_| tween.flag("active")) {
        if let (Some(object), Some(from)) = (&field.object, field.from.get()) {
            host.set(object, &field.name, from + (field.to - from) * tween.num("scale"))?;
        }
    }
    Ok(())
}

fn update_fields(host: &Host, tween: &Obj, elapsed: f64) -> Outcome {
    let state = tween.native::<Fields>().ok_or_else(Thrown::null_reference)?;
    move_fields(host, tween, &state.fields, elapsed).map_err(|thrown| {
        host.blame(&state.started_by.location);
        Thrown::exception(format!("{thrown} (in a tween)"))
    })
}

fn is_tween_of(tween: &Obj, object: &Obj, field: Option<&str>) -> bool {
    let is_object = |candidate: Option<Obj>| candidate.as_ref() == Some(object);
    match tween.native::<Fields>() {
        Some(state) => {
            let moves = |moved: &Field| {
                is_object(moved.object.clone()) && field.is_none_or(|name| *moved.name == *name)
            };
            (field.is_none() && is_object(tween.try_child("_object")))
                || state.fields.iter().any(moves)
        }
        None => {
            let own_field = if tween.is_a(COLOR_TWEEN) { "color" } else { "angle" };
            is_object(tween.try_child("sprite")) && field.is_none_or(|name| name == own_field)
        }
    }
}

/// The tweens that `cancelTweensOf` and `completeTweensOf` act on, last first.
fn tweens_of(host: &Host, args: &Args) -> Outcome<Vec<Obj>> {
    let object = args.object(0).map_err(|_| {
        Thrown::exception("Cannot cancel tween variables of an object that is null.")
    })?;
    let paths = args[1].as_object().map(|paths| paths.items().to_vec()).unwrap_or_default();
    let fields: Vec<_> =
        paths.iter().filter_map(|path| resolve(host, &args[0], &path.text()).ok()).collect();
    let is_wanted = |tween: &Obj| match paths.is_empty() {
        true => is_tween_of(tween, &object, None),
        false => fields
            .iter()
            .any(|(owner, name)| owner.as_ref().is_some_and(|o| is_tween_of(tween, o, Some(name)))),
    };
    let tweens = running(host)?.objects();
    host.spend(tweens.len() as u64)?;
    Ok(tweens.into_iter().rev().filter(is_wanted).collect())
}

fn with_fields(tween: Obj, fields: impl IntoIterator<Item = (&'static str, Value)>) -> Obj {
    fields.into_iter().for_each(|(field, value)| tween.store(field, value));
    tween
}

pub(super) fn define(classes: &mut Definitions) {
    for is_static in [true, false] {
        let makers = if is_static { classes.statics(TWEEN) } else { classes.class(MANAGER) };
        makers
            .method("tween", |host, _, args| {
                let values = args[1].as_object().map(Obj::entries).ok_or_else(|| {
                    Thrown::exception("Unsupported properties container - use an object containing key/value pairs.")
                })?;
                of_fields(host, &args[0], values, args.num(2), &args[3])
            })
            .method("num", |host, _, args| {
                let (from, range) = (args[0].clone(), (args.num(1) - args.num(0)).into());
                let fields = [("value", from.clone()), ("_start", from), ("_range", range), ("_tweenFunction", args[4].clone())];
                Ok(with_fields(create(host, NUM_TWEEN, args.num(2), &args[3])?, fields))
            })
            .method("color", |host, _, args| {
                let fields = [("sprite", 0), ("color", 2), ("startColor", 2), ("endColor", 3)];
                Ok(with_fields(create(host, COLOR_TWEEN, args.num(1), &args[4])?, fields.map(|(f, i)| (f, args[i].clone()))))
            })
            .method("angle", |host, _, args| {
                let (from, range) = (args[1].clone(), (args.num(2) - args.num(1)).into());
                args[0].as_object().map(|sprite| host.set(sprite, "angle", &from)).transpose()?;
                let fields = [("sprite", args[0].clone()), ("angle", from.clone()), ("_start", from), ("_range", range)];
                Ok(with_fields(create(host, ANGLE_TWEEN, args.num(3), &args[4])?, fields))
            })
            .method("cancelTweensOf", |host, _, args| tweens_of(host, args)?.iter().try_for_each(|tween| cancel(host, tween)))
            .method("completeTweensOf", |host, _, args| {
                tweens_of(host, args)?.iter().try_for_each(|tween| complete(host, tween))
            });
    }
    classes.class(VAR_TWEEN).update(update_fields);
    classes.class(NUM_TWEEN).update(|host, this, elapsed| {
        advance(host, this, elapsed)?;
        this.store("value", this.num("_start") + this.num("_range") * this.num("scale"));
        host.notify(this, "_tweenFunction", &[this.field("value")])
    });
    classes.class(ANGLE_TWEEN).update(|host, this, elapsed| {
        advance(host, this, elapsed)?;
        this.store("angle", this.num("_start") + this.num("_range") * this.num("scale"));
        this.try_child("sprite")
            .map_or(Ok(()), |sprite| host.set(&sprite, "angle", this.num("angle") % 360.0))
    });
    classes.class(COLOR_TWEEN).update(|host, this, elapsed| {
        advance(host, this, elapsed)?;
        let colour =
            colour::interpolate(this.int("startColor"), this.int("endColor"), this.num("scale"));
        this.store("color", colour);
        this.try_child("sprite").map_or(Ok(()), |sprite| {
            host.set(&sprite, "color", colour)?;
            host.set(&sprite, "alpha", f64::from(colour.to_be_bytes()[0]) / 255.0)
        })
    });
}
