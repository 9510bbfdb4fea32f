//! The wipe between two states. It is a substate, so the song plays on beneath it and cannot be
//! paused. Its animation decides how long it takes, but it is not drawn.

use crate::host::flixel::{SPRITE, current_animation, play_animation, sprite};
use crate::host::{Definitions, End, Host, Obj, Outcome, Value};

const TRANSITION: &str = "backend.CustomTilesTransition";
const SETTINGS: &str = "flixel.addons.transition.FlxTransitionableState";
const FPS: i32 = 40;

/// How the run ends when the wipe does.
struct Exit(End, String);

/// Reads and clears `skipNextTransIn` or `skipNextTransOut`.
fn take_skip(host: &Host, field: &'static str) -> bool {
    let settings = host.class(SETTINGS);
    let is_skipped = settings.flag(field);
    settings.store(field, false);
    is_skipped
}

fn open(host: &Host, state: &Obj, animation: &str) -> Outcome<Obj> {
    let (transition, wipe) = (host.allocate(TRANSITION)?, host.allocate(SPRITE)?);
    sprite::set_frames(host, &wipe, host.atlas("ui/diaTrans", "xml")?)?;
    let arguments = [animation.into(), animation.into(), FPS.into(), false.into()];
    host.invoke(&wipe.child("animation")?, "addByPrefix", &arguments)?;
    play_animation(host, &wipe, animation, false)?;
    transition.store("transit", wipe);
    host.invoke(state, "openSubState", &[(&transition).into()])?;
    Ok(transition)
}

/// The wipe that uncovers a new state.
pub(super) fn enter(host: &Host, state: &Obj) -> Outcome {
    if take_skip(host, "skipNextTransOut") {
        return Ok(());
    }
    if !state.lacks("_requestedSubState") {
        host.warn("a substate that is opened, or a state switch that is begun, while the song is created is lost: the opening transition replaces it");
    }
    open(host, state, "transOut").map(|transition| transition.store("isTransIn", true))
}

/// Ends the run after the wipe that covers the current state.
pub(super) fn leave(host: &Host, end: End, cause: String) -> Outcome {
    if take_skip(host, "skipNextTransIn") {
        host.finish(end, cause);
        return Ok(());
    }
    let transition = open(host, &host.current_state()?, "transIn")?;
    transition.set_native(Exit(end, cause).into());
    Ok(())
}

/// `MusicBeatState.switchState`, or without a next state `resetState`.
pub(super) fn switch_state(host: &Host, next: Option<&Value>) -> Outcome {
    leave(host, End::StateSwitch, host.describe_switch(next))
}

fn update(host: &Host, transition: &Obj, elapsed: f64) -> Outcome {
    let wipe = transition.child("transit")?;
    host.update(&wipe, elapsed)?;
    let is_over = current_animation(&wipe).is_some_and(|(animation, _)| animation.flag("finished"));
    match transition.native::<Exit>() {
        Some(exit) if is_over => host.finish(exit.0, &exit.1),
        None if is_over => drop(host.invoke(transition, "close", &[])?),
        _ => {}
    }
    Ok(())
}

pub(super) fn define(classes: &mut Definitions) {
    classes.class(TRANSITION).update(update);
    classes
        .statics("states.LoadingState")
        .method("loadAndSwitchState", |host, _, args| switch_state(host, Some(&args[0])));
}
