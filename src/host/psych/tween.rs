//! Tagged tweens.

use super::scope::{Scope, TWEENS, VARIABLES, element, property};
use super::{Call, Functions, dispatch};
use crate::host::flixel::SPRITE;
use crate::host::flixel::tween::{ONE_SHOT, TWEEN, callback};
use crate::host::{Host, Obj, Outcome, Thrown, Value};

/// Whether a finished tween's tag is removed before or after `onTweenCompleted`.
#[derive(Clone, Copy, PartialEq)]
pub enum TagRemoval {
    BeforeCallback,
    /// This also drops a tween that `onTweenCompleted` starts under the same tag.
    AfterCallback,
}

/// `getTypeByString`.
pub fn type_named(word: &str) -> i32 {
    crate::catalog::tween_type(word).unwrap_or(ONE_SHOT)
}

/// Where `startTween` keeps its tween among the state's variables.
fn variable_for(tag: &str) -> String {
    format!("tween_{}", tag.trim().replace(' ', "_").replace('.', ""))
}

/// Ends a tween or timer with no callback.
pub fn discard(host: &Host, running: &Obj) -> Outcome {
    host.invoke(running, "cancel", &[])?;
    host.invoke(running, "destroy", &[]).map(drop)
}

pub fn cancel_registered(scope: &Scope, tag: &str) -> Outcome {
    let tween = scope.registry(TWEENS)?.remove_entry(tag);
    tween.map_or(Ok(()), |tween| discard(scope.host, &tween.object()?))
}

fn cancel(scope: &Scope, tag: &str) -> Outcome {
    cancel_registered(scope, tag)?;
    let (variables, key) = (scope.host.current_state()?.try_child(VARIABLES), variable_for(tag));
    let Some(variables) = variables else { return Ok(()) };
    let Some(tween) = variables.entry(&key).and_then(|stored| stored.instance_of(TWEEN)) else {
        return Ok(());
    };
    variables.remove_entry(&key);
    discard(scope.host, &tween)
}

/// `FlxTween.<kind>(...arguments, {ease})`.
pub fn launch(call: &Call, kind: &str, arguments: &[Value], ease: &str) -> Outcome<Obj> {
    let host = call.scope.host;
    let options = host.anonymous([("ease", call.ease(ease))]).into();
    host.invoke(&host.class(TWEEN), kind, &[arguments, &[options]].concat())?.object()
}

/// Tweens one field, for the last three arguments: value, duration and ease.
pub fn of_field(call: &Call, target: Value, field: &str) -> Outcome<Obj> {
    let values = call.scope.host.anonymous([(field, call[2].clone())]);
    launch(call, "tween", &[target, values.into(), call[3].clone()], call.str(4))
}

/// Stores a tween under the tag in the first argument, and makes it send `onTweenCompleted`.
pub fn register_tween(call: &Call, tween: &Obj, removal: TagRemoval) -> Outcome {
    if tween.num("duration") == 0.0 {
        call.warn("a tween of 0 seconds never moves and never completes");
    }
    let (tweens, script, tag) =
        (call.scope.registry(TWEENS)?, call.script.clone(), call[0].clone());
    tweens.set_entry(call.str(0), tween);
    let on_complete = callback(move |host, _| {
        let remove_tag_if =
            |now| (removal == now).then(|| tweens.remove_entry(tag.as_str().unwrap_or_default()));
        remove_tag_if(TagRemoval::BeforeCallback);
        dispatch(host, &script, "onTweenCompleted", std::slice::from_ref(&tag));
        remove_tag_if(TagRemoval::AfterCallback);
        Ok(())
    });
    tween.store("onComplete", on_complete);
    Ok(())
}

/// Cancels any tween under the tag, and finds the object that the second argument names.
fn prepare(call: &Call) -> Outcome<Option<Value>> {
    cancel(&call.scope, call.str(0))?;
    let target = call.scope.object(call.str(1))?;
    if target.is_null() {
        call.warn_missing(call.str(1));
    }
    Ok(Some(target).filter(|target| !target.is_null()))
}

fn tween_field(call: &Call, field: &str) -> Outcome {
    let Some(target) = prepare(call)? else { return Ok(()) };
    register_tween(call, &of_field(call, target, field)?, TagRemoval::AfterCallback)
}

/// `doTweenZoom`. Two names stand for the zoom that a camera returns to after each bump.
fn tween_zoom(host: &Host, call: &Call) -> Outcome {
    let (game, field) = match (call.scope.game(), call.str(1)) {
        (Some(game), "DefaultCamZoom") => (game.clone(), "defaultCamZoom"),
        (Some(game), "DefaultCamHUDZoom") => (game.clone(), "defaultCamHUDZoom"),
        _ => return tween_field(call, "zoom"),
    };
    cancel(&call.scope, call.str(0))?;
    let range = [game.field(field), call[2].clone(), call[3].clone()];
    let running = launch(call, "num", &range, call.str(4))?;
    register_tween(call, &running, TagRemoval::AfterCallback)?;
    let write = Value::function(move |host, zoom| {
        host.set(&game, field, zoom.first()).map(|()| Value::Null)
    });
    host.set(&running, "_tweenFunction", &write)?;
    let (end, announce) = (call[2].clone(), running.field("onComplete"));
    let finish = callback(move |host, running| {
        host.call(&write, std::slice::from_ref(&end))?;
        host.call(&announce, &[running.into()]).map(drop)
    });
    running.store("onComplete", finish);
    Ok(())
}

fn tween_colour(host: &Host, call: &Call) -> Outcome {
    let Some(target) = prepare(call)? else { return Ok(()) };
    let mut from = property(host, &target, "color")?.int().to_be_bytes();
    from[0] = (property(host, &target, "alpha")?.number() * 255.0).round() as u8;
    let sprite = call.instance_or_warn(call.str(1), &target, SPRITE);
    let arguments = [
        sprite.into(),
        call[3].clone(),
        i32::from_be_bytes(from).into(),
        call.colour(call.str(2)).into(),
    ];
    register_tween(
        call,
        &launch(call, "color", &arguments, call.str(4))?,
        TagRemoval::BeforeCallback,
    )
}

/// The receptor at an index of `strumLineNotes`. An index past the end wraps around.
pub fn receptor(game: &Obj, index: i32) -> Outcome<Option<Obj>> {
    let line = game.child("strumLineNotes")?;
    let no_receptors =
        || Thrown::exception("Mod by 0 Error. (there are no receptors before the countdown)");
    let index = index.max(0).checked_rem(line.int("length")).ok_or_else(no_receptors)?;
    Ok(element(&line.field("members"), index)?.as_object().cloned())
}

fn tween_receptor(call: &Call, field: &str) -> Outcome {
    let Some(game) = call.song() else { return Ok(()) };
    cancel(&call.scope, call.str(0))?;
    let Some(receptor) = receptor(&game, call.int(1))? else { return Ok(()) };
    register_tween(call, &of_field(call, receptor.into(), field)?, TagRemoval::AfterCallback)
}

fn start_tween(host: &Host, call: &Call) -> Outcome {
    let Some(target) = prepare(call)? else { return Ok(()) };
    if call[2].is_null() {
        call.warn("there are no values to tween");
        return Ok(());
    }
    if call[4].is_null() {
        return Err(Thrown::null_reference());
    }
    let option = |name| property(host, &call[4], name);
    let word = |name| option(name).map(|word| word.as_str().unwrap_or_default().to_owned());
    let (variables, key) = (host.current_state()?.child(VARIABLES)?, variable_for(call.str(0)));
    let options = host.anonymous([
        ("type", type_named(&word("type")?).into()),
        ("ease", call.ease(&word("ease")?)),
        ("startDelay", option("startDelay")?),
        ("loopDelay", option("loopDelay")?),
    ]);
    for moment in ["onStart", "onUpdate", "onComplete"] {
        let (listener, script, variables) =
            (option(moment)?, call.script.clone(), variables.clone());
        let arguments = [key.as_str().into(), call[1].clone()];
        let notify = callback(move |host, tween| {
            if moment == "onComplete" && tween.int("type") == ONE_SHOT {
                variables.remove_entry(&arguments[0].text());
            }
            listener.as_str().inspect(|listener| dispatch(host, &script, listener, &arguments));
            Ok(())
        });
        options.set_entry(moment, notify);
    }
    let arguments = [target, call[2].clone(), call[3].clone(), options.into()];
    variables.set_entry(&key, host.invoke(&host.class(TWEEN), "tween", &arguments)?);
    Ok(())
}

pub(super) fn register(functions: &mut Functions) {
    for suffix in ["X", "Y", "Angle", "Alpha"] {
        let field = suffix.to_lowercase();
        functions.add(&format!("doTween{suffix}"), move |_, call| tween_field(call, &field));
    }
    for suffix in ["X", "Y", "Angle", "Alpha", "Direction"] {
        let field = suffix.to_lowercase();
        functions.add(&format!("noteTween{suffix}"), move |_, call| tween_receptor(call, &field));
    }
    functions
        .add("doTweenZoom", tween_zoom)
        .add("doTweenColor", tween_colour)
        .add("startTween", start_tween)
        .add("cancelTween", |_, call| cancel(&call.scope, call.str(0)))
        .add("doTweenNum", |_, call| {
            call.warn("the engine never starts this tween");
            cancel(&call.scope, call.str(0))
        });
}
