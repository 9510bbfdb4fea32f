//! `LuaSState`, whose script runs in menu mode.

use super::{beat_if_due, call, load, script_of, stops};
use crate::catalog::Dialect;
use crate::host::flixel::{CAMERA, SCREEN_HEIGHT, SCREEN_WIDTH, default_camera};
use crate::host::song::update_music_beat_state;
use crate::host::{Args, Definitions, FLX_G, Host, Obj, Outcome, psych};

pub const STATE: &str = "psych.script.LuaSState";

fn construct(host: &Host, this: &Obj, args: &Args) -> Outcome {
    psych::set_menu_state(host, this);
    let key = format!("states/{}{}", args.str(0), if args.flag(1) { "" } else { ".lua" });
    load(host, this, &key, Dialect::Lua)?.inspect(|script| script.run_body(host));
    call(host, this, "onLoad", &[]);
    Ok(())
}

/// The camera is scrolled so that (0, 0) is the centre of the screen.
fn create(host: &Host, this: &Obj) -> Outcome {
    default_camera(host)?.child("scroll")?.store_xy(-SCREEN_WIDTH / 2.0, -SCREEN_HEIGHT / 2.0);
    let hud = host.construct(CAMERA, &[])?;
    host.set(&hud, "bgColor", 0)?;
    host.invoke(
        &host.get(&host.class(FLX_G), "cameras")?.object()?,
        "add",
        &[(&hud).into(), false.into()],
    )?;
    this.store("camHUD", hud);
    if !stops(host, this, "onCreate", &[]) {
        call(host, this, "onCreatePost", &[]);
    }
    Ok(())
}

fn update(host: &Host, this: &Obj, elapsed: f64) -> Outcome {
    if !stops(host, this, "onUpdate", &[elapsed.into()]) {
        call(host, this, "onUpdateOptions", &[elapsed.into()]);
        update_music_beat_state(host, this, elapsed)?;
        call(host, this, "onUpdatePost", &[elapsed.into()]);
    }
    Ok(())
}

pub(super) fn define(classes: &mut Definitions) {
    classes
        .class(STATE)
        .constructor(construct)
        .method("create", |host, this, _| create(host, this))
        .update(update)
        .action("stepHit", |host, this, _| {
            call(host, this, "onStepHit", &[]);
            call(host, this, "onEventSet", &[this.field("curStep")]);
            beat_if_due(host, this);
        })
        .action("setOnLuas", |host, this, args| {
            drop(script_of(this).inspect(|script| script.set(host, args.str(0), &args[1])))
        });
}
