//! `FlxG`, states and substates, and the order of one frame.

use super::{SCREEN_HEIGHT, SCREEN_WIDTH, STATE, SUBSTATE, basic, camera, sound, timer, tween};
use crate::host::{Definitions, End, FLX_G, Host, Obj, Outcome, Value};

const SCALE_MODE: &str = "flixel.system.scaleModes.BaseScaleMode";

/// Makes a state current on fresh cameras. Its `create` is the caller's to run.
pub fn enter_state(host: &Host, state: &Obj) -> Outcome {
    reset_for_switch(host)?;
    host.class(FLX_G).store("state", state);
    Ok(())
}

/// A state switch clears cameras, sounds, tweens and timers before it destroys the state.
pub fn leave_state(host: &Host) -> Outcome {
    reset_for_switch(host)?;
    host.invoke(&host.current_state()?, "destroy", &[]).map(drop)
}

fn reset_for_switch(host: &Host) -> Outcome {
    host.invoke(&host.get(&host.class(FLX_G), "cameras")?.object()?, "reset", &[])?;
    sound::stop_all(host)?;
    tween::clear_all(host)?;
    timer::clear_all(host)
}

pub fn run_frame(host: &Host) -> Outcome {
    let flixel = host.class(FLX_G);
    let elapsed =
        (1.0 / f64::from(host.options.fps)).min(flixel.num("maxElapsed")) * flixel.num("timeScale");
    flixel.store("elapsed", elapsed);
    host.signal("preUpdate")?;
    sound::update_all(host, elapsed)?;
    timer::update_all(host, elapsed)?;
    tween::update_all(host, elapsed)?;
    try_update(host, &host.current_state()?, elapsed)?;
    camera::update_all(host, elapsed)?;
    ["postUpdate", "preDraw", "postDraw"].into_iter().try_for_each(|name| host.signal(name))?;
    host.enter_frame()?;
    host.buttons().end_frame();
    Ok(())
}

fn try_update(host: &Host, state: &Obj, elapsed: f64) -> Outcome {
    if state.flag("persistentUpdate") || state.lacks("subState") {
        host.update(state, elapsed)?;
    }
    if state.flag("_requestSubStateReset") {
        state.store("_requestSubStateReset", false);
        reset_substate(host, state)?;
    }
    state
        .try_child("subState")
        .map_or(Ok(()), |substate| host.nested(|| try_update(host, &substate, elapsed)))
}

fn reset_substate(host: &Host, state: &Obj) -> Outcome {
    if let Some(old) = state.try_child("subState") {
        host.notify(&old, "closeCallback", &[])?;
        host.invoke(&old, "destroy", &[])?;
    }
    state.store("subState", state.field("_requestedSubState"));
    state.store("_requestedSubState", Value::Null);
    let Some(substate) = state.try_child("subState") else { return Ok(()) };
    substate.store("_parentState", state);
    if !substate.flag("_created") {
        substate.store("_created", true);
        host.invoke(&substate, "create", &[])?;
    }
    host.notify(&substate, "openCallback", &[])
}

/// Asks for a substate, or with null for none, at the end of the state's update.
pub fn request_substate(state: &Obj, substate: Value) {
    state.store("_requestSubStateReset", true);
    state.store("_requestedSubState", substate);
}

pub(super) fn define(classes: &mut Definitions) {
    classes
        .class(STATE)
        .constructor(|_, _, _| Ok(()))
        .no_effect(&["create"])
        .action("openSubState", |_, this, args| request_substate(this, args[0].clone()))
        .action("closeSubState", |_, this, _| this.store("_requestSubStateReset", true))
        .getter("bgColor", |host, _| Ok(camera::default_camera(host)?.field("bgColor")))
        .setter("bgColor", |host, _, colour| {
            host.set(&camera::default_camera(host)?, "bgColor", colour)
        });
    classes
        .class(SUBSTATE)
        .constructor(|host, this, args| host.set(this, "bgColor", &args[0]))
        .getter("bgColor", |_, this| Ok(this.field("_bgColor")))
        .setter("bgColor", |_, this, colour| {
            this.store("_bgColor", colour);
            Ok(())
        });
    classes.class(SUBSTATE).method("close", |host, this, _| {
        let parent = this
            .try_child("_parentState")
            .filter(|parent| parent.try_child("subState").as_ref() == Some(this));
        parent.map_or(Ok(Value::Null), |parent| host.invoke(&parent, "closeSubState", &[]))
    });
    classes
        .class("flixel.FlxGame")
        .getter("ticks", |host, _| Ok((host.read_clock() * 1000.0).floor()));
    classes.class(SCALE_MODE).init(|host, this| {
        let (screen, one) = ((SCREEN_WIDTH, SCREEN_HEIGHT), (1.0, 1.0));
        let points =
            [("deviceSize", screen), ("gameSize", screen), ("scale", one), ("offset", (0.0, 0.0))];
        points
            .into_iter()
            .try_for_each(|(field, (x, y))| host.point(x, y).map(|point| this.store(field, point)))
    });
    let flixel = classes.statics(FLX_G);
    for (name, class) in [
        ("cameras", "flixel.system.frontEnds.CameraFrontEnd"),
        ("gamepads", "flixel.input.gamepad.FlxGamepadManager"),
        ("game", "flixel.FlxGame"),
        ("bitmap", "flixel.system.frontEnds.BitmapFrontEnd"),
        ("log", "flixel.system.frontEnds.LogFrontEnd"),
        ("watch", "flixel.system.frontEnds.WatchFrontEnd"),
        ("plugins", "flixel.system.frontEnds.PluginFrontEnd"),
        ("scaleMode", SCALE_MODE),
        ("worldBounds", "flixel.math.FlxRect"),
    ] {
        flixel.part(name, class);
    }
    for name in ["switchState", "resetState", "resetGame"] {
        flixel.action(name, |host, _, args| host.switch_state(args.all().first()));
    }
    flixel
        .init(|host, this| {
            let fps = f64::from(host.options.fps);
            let sizes = [
                ("width", SCREEN_WIDTH),
                ("height", SCREEN_HEIGHT),
                ("initialWidth", SCREEN_WIDTH),
                ("initialHeight", SCREEN_HEIGHT),
            ];
            sizes
                .into_iter()
                .chain([("updateFramerate", fps), ("drawFramerate", fps)])
                .for_each(|(f, v)| this.store(f, v));
            this.store("renderTile", true);
            host.allocate("flixel.system.frontEnds.SoundFrontEnd")
                .map(|sounds| this.store("sound", sounds))
        })
        .method("get_state", |host, _, _| host.current_state())
        .method("overlap", |host, _, args| {
            basic::overlaps(host, &args.object(0)?, &args.object(1)?)
        });
}

impl Host {
    /// `FlxG.switchState`, which has no transition. A run ends when its state does.
    pub fn switch_state(&self, next: Option<&Value>) {
        self.finish(End::StateSwitch, self.describe_switch(next));
    }

    pub fn describe_switch(&self, next: Option<&Value>) -> String {
        let next = next
            .and_then(Value::as_object)
            .filter(|next| self.current_state().ok().as_ref() != Some(next));
        next.map_or("a script restarted the state".into(), |next| {
            format!("a script switched to {}", next.shape().short_name())
        })
    }
}
