//! `CustomSubstate`, which only tells the `.lua` scripts when it is created, updated and destroyed.

use super::{Call, Functions, object_at};
use crate::host::flixel::destroy_group;
use crate::host::song::update_music_beat_state;
use crate::host::{Definitions, FLX_G, Host, Obj, Outcome, Value};

const CUSTOM_SUBSTATE: &str = "psych.script.CustomSubstate";

fn open(host: &Host, call: &Call) -> Outcome<Value> {
    let game = host.game()?;
    if call.flag(1) {
        for (field, value) in
            [("persistentUpdate", false), ("persistentDraw", true), ("paused", true)]
        {
            game.store(field, value);
        }
        if let Ok(music) = host.music() {
            host.invoke(&music, "pause", &[])?;
            host.invoke(&game.child("vocals")?, "pause", &[])?;
        }
    }
    host.invoke(&game, "openSubState", &[host.construct(CUSTOM_SUBSTATE, &call.all()[..1])?.into()])
}

pub(super) fn register(functions: &mut Functions) {
    functions.void("openCustomSubstate", open).add("closeCustomSubstate", |host, _| {
        let statics = host.class(CUSTOM_SUBSTATE);
        let is_open = !statics.lacks("instance");
        if is_open {
            host.invoke(&host.game()?, "closeSubState", &[])?;
            statics.store("instance", Value::Null);
        }
        Ok(is_open)
    });
}

fn send_callback(host: &Host, callback: &str, elapsed: Option<f64>) {
    let name = host.class(CUSTOM_SUBSTATE).field("name");
    host.call_on_luas(
        callback,
        &std::iter::once(name).chain(elapsed.map(Value::from)).collect::<Vec<_>>(),
    );
}

/// Shows an object on the camera that is drawn last.
pub fn put_on_top_camera(host: &Host, object: &Obj) -> Outcome {
    let top = object_at(host, &host.class(FLX_G), &["cameras", "list"])?.objects().pop();
    host.set(object, "cameras", host.array([top.into()]))
}

pub(super) fn define(classes: &mut Definitions) {
    classes
        .class(CUSTOM_SUBSTATE)
        .constructor(|host, this, args| {
            host.class(CUSTOM_SUBSTATE).store("name", &args[0]);
            put_on_top_camera(host, this)
        })
        .action("create", |host, this, _| {
            host.class(CUSTOM_SUBSTATE).store("instance", this);
            send_callback(host, "onCustomSubstateCreate", None);
            send_callback(host, "onCustomSubstateCreatePost", None);
        })
        .update(|host, this, elapsed| {
            send_callback(host, "onCustomSubstateUpdate", Some(elapsed));
            update_music_beat_state(host, this, elapsed)?;
            send_callback(host, "onCustomSubstateUpdatePost", Some(elapsed));
            Ok(())
        })
        .method("destroy", |host, this, _| {
            send_callback(host, "onCustomSubstateDestroy", None);
            destroy_group(host, this)
        });
}
