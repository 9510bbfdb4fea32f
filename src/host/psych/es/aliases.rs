//! Short forms of Psych's functions, each with small differences of its own.

use std::cell::Cell;

use super::{ObjectKind, list, names_with_values, object_of_class, sprite};
use crate::host::flixel::tween::callback;
use crate::host::flixel::{BASIC, lerp};
use crate::host::psych::scope::{SPRITES, TEXTS, VARIABLES, property};
use crate::host::psych::tween::{self, TagRemoval};
use crate::host::psych::{self, Call, Functions, animation, object, object_at, set_point};
use crate::host::{Host, Obj, Outcome, Value};

fn basic(call: &Call) -> Outcome<Option<Obj>> {
    object_of_class(call, call.str(0), BASIC)
}

/// Like `setProperty`, but where that throws, this stores the value in a variable named by the whole path.
fn set(call: &Call, path: &str, value: Value) -> Outcome<bool> {
    let (parent, last) = call.scope.parent(path)?;
    if parent.is_null() {
        if call.scope.is_null_certain() {
            call.warn(format_args!("the owner of `{path}` does not exist"));
        }
        return Ok(false);
    }
    if call.scope.write(&parent, last, value.clone()).is_err() {
        call.scope.registry(VARIABLES)?.set_entry(path, value);
        if path != last {
            call.warn(format_args!("`{path}` cannot be written"));
        }
    }
    Ok(true)
}

fn add(call: &Call, name: &str, in_front: bool) -> Outcome {
    let Some(object) = object_of_class(call, name, BASIC)? else { return Ok(()) };
    let is_tagged =
        [SPRITES, TEXTS].into_iter().any(|registry| call.scope.entry(registry, name).is_some());
    if is_tagged && object.flag("wasAdded") {
        return Ok(());
    }
    if is_tagged {
        object.store("wasAdded", true);
    }
    object::add_below_all_characters(&call.scope, object.into(), in_front)
}

fn remove(host: &Host, object: &Obj, call: &Call) -> Outcome<Value> {
    host.invoke(&call.scope.target_state()?, "remove", &[object.into(), true.into()])?;
    for registry in [SPRITES, TEXTS, VARIABLES] {
        call.scope.registry(registry)?.remove_entry(call.str(0));
    }
    let state = call.es_state();
    let is_forgotten =
        |kind: &ObjectKind| matches!(kind, ObjectKind::Trail | ObjectKind::HealthBar);
    state.objects.borrow_mut().retain(|(kind, tag), _| !is_forgotten(kind) || tag != call.str(0));
    state.text_boxes.borrow_mut().remove(call.str(0));
    state.gradients.borrow_mut().remove(call.str(0));
    host.invoke(object, "destroy", &[])
}

fn set_order(host: &Host, object: &Obj, call: &Call) -> Outcome<Value> {
    let state = call.scope.target_state()?;
    host.invoke(&state, "remove", &[object.into(), true.into()])?;
    host.invoke(&state, "insert", &[call.int(1).max(0).into(), object.into()])
}

/// On each update the engine moves the object by half of any change in its size, to keep its centre.
/// The size changes only if something else calls `updateHitbox`.
fn tween_scale(host: &Host, call: &Call) -> Outcome {
    let [x, y, duration, ease] = if call.form.is_some() { [2, 2, 3, 4] } else { [2, 3, 4, 5] };
    if call.num(duration).is_nan() || call.num(duration) < 0.0 {
        call.warn("the duration is below 0 or no number, so nothing happens");
        return Ok(());
    }
    let target = call.scope.root(call.str(1))?;
    let scale = property(host, &target, "scale")?;
    let Some(target) = target.as_object().filter(|_| !scale.is_null()).cloned() else {
        call.warn_missing(call.str(1));
        return Ok(());
    };
    tween::cancel_registered(&call.scope, call.str(0))?;
    let values = host.anonymous([("x", call[x].clone()), ("y", call[y].clone())]);
    let running = tween::launch(
        call,
        "tween",
        &[scale, values.into(), call[duration].clone()],
        call.str(ease),
    )?;
    let last_size = Cell::new(host.size_of(&target)?);
    let recentre = callback(move |host, _| {
        let size = host.size_of(&target)?;
        let before = last_size.replace(size);
        host.add_to(&target, "x", (before.0 - size.0) / 2.0)?;
        host.add_to(&target, "y", (before.1 - size.1) / 2.0)
    });
    running.store("onUpdate", recentre);
    tween::register_tween(call, &running, TagRemoval::BeforeCallback)
}

pub(super) fn register(functions: &mut Functions) {
    functions
        .add("get", |_, call| psych::property::read(call, call.str(0)))
        .add("set", |_, call| set(call, call.str(0), call[1].clone()))
        .add("setArray", |_, call| {
            names_with_values(call)
                .try_for_each(|(path, value)| set(call, &path.text(), value).map(drop))
        })
        .add("add", |_, call| add(call, call.str(0), call.flag(1)))
        .add("addArray", |_, call| {
            list(&call[0]).iter().try_for_each(|name| add(call, &name.text(), call.flag(1)))
        })
        .on("remove", basic, remove)
        .on("scale", sprite, object::scale)
        .on("scroll", sprite, object::scroll)
        .on("setCam", sprite, object::set_camera)
        .on("setVelocity", sprite, |host, sprite, call| {
            set_point(host, sprite, "velocity", call.num(1), call.num(2))
        })
        .on("addAnim", sprite, |host, sprite, call| match call[2] {
            Value::Null => Ok(()),
            _ => animation::add(host, sprite, "addByPrefix", &call.all()[1..]),
        })
        .add("getAnimName", |host, call| {
            let Some(sprite) = sprite(call)? else { return Ok("".into()) };
            let current = host.get(&object_at(host, &sprite, &["animation"])?, "curAnim")?;
            current.as_object().map_or(Ok("".into()), |current| host.get(current, "name"))
        })
        .on("setOrder", basic, set_order)
        .add("getOrder", |_, call| object::order_of(&call.scope, basic(call)?))
        .add("doTweenScale", tween_scale)
        .add("lerp", |_, call| Ok(lerp(call.num(0), call.num(1), call.num(2))));
}
