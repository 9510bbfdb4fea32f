//! `LScriptSState`, whose script gets `onCreate` before the state is on screen.

use super::{beat_if_due, call, load, stops};
use crate::catalog::Dialect;
use crate::host::song::update_music_beat_state;
use crate::host::{Definitions, Host, Obj, Outcome};

pub const STATE: &str = "script.LScriptSState";

fn load_script(host: &Host, this: &Obj, key: &str) -> Outcome<bool> {
    let Some(script) = load(host, this, key, Dialect::LScript)? else { return Ok(false) };
    script.set_parent(host, this)?;
    script.run_body(host);
    script.call(host, "onCreate", &[]);
    Ok(true)
}

fn update(host: &Host, this: &Obj, elapsed: f64) -> Outcome {
    if !stops(host, this, "onUpdate", &[elapsed.into()]) {
        update_music_beat_state(host, this, elapsed)?;
        call(host, this, "onUpdatePost", &[elapsed.into()]);
    }
    Ok(())
}

pub(super) fn define(classes: &mut Definitions) {
    classes
        .class(STATE)
        .constructor(|host, this, args| {
            load_script(host, this, &format!("states/{}.lscript", args.str(0)))?;
            call(host, this, "onLoad", &[]);
            Ok(())
        })
        .method("loadScript", |host, this, args| load_script(host, this, args.str(0)))
        .action("create", |host, this, _| drop(call(host, this, "onCreatePost", &[])))
        .update(update)
        .action("stepHit", |host, this, _| {
            call(host, this, "onStepHit", &[this.field("curStep")]);
            beat_if_due(host, this);
        });
}
