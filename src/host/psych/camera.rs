//! Cameras by name, and their effects.

use super::scope::Scope;
use super::{Call, Functions};
use crate::catalog;
use crate::host::flixel::default_camera;
use crate::host::{Definitions, Obj, Outcome, PLAY_STATE, Value};

/// `cameraFromString`: any unknown name is the game's camera.
pub fn named(scope: &Scope, name: &str) -> Outcome<Obj> {
    let field = match &*name.to_lowercase() {
        "camhud" | "hud" => "camHUD",
        "camother" | "other" => "camOther",
        "camvideo" | "video" => "camVideo",
        _ => "camGame",
    };
    match (scope.game(), field) {
        (Some(game), _) => game.child(field),
        (None, "camHUD" | "camOther") => {
            scope.target_state()?.child("camHUD").or_else(|_| default_camera(scope.host))
        }
        (None, _) => default_camera(scope.host),
    }
}

impl Call<'_> {
    pub(super) fn camera(&self, index: usize) -> Outcome<Obj> {
        let name = self.str(index);
        if !name.is_empty()
            && !catalog::words("camera").iter().any(|known| known.eq_ignore_ascii_case(name))
        {
            self.warn(format_args!("there is no camera '{name}', so this means camGame"));
        }
        named(&self.scope, name)
    }
}

pub(super) fn register(functions: &mut Functions) {
    functions
        .add("cameraSetTarget", |host, call| {
            let is_dad = call.str(0) == "dad";
            host.invoke(&host.game()?, "moveCamera", &[is_dad.into()]).map(|_| is_dad)
        })
        .void("cameraShake", |host, call| host.invoke(&call.camera(0)?, "shake", &call.all()[1..]))
        .void("cameraFlash", |host, call| {
            let colour = call.colour(call.str(1)).into();
            host.invoke(
                &call.camera(0)?,
                "flash",
                &[colour, call[2].clone(), Value::Null, call[3].clone()],
            )
        })
        .void("cameraFade", |host, call| {
            let colour = call.colour(call.str(1)).into();
            host.invoke(
                &call.camera(0)?,
                "fade",
                &[colour, call[2].clone(), false.into(), Value::Null, call[3].clone()],
            )
        });
}

pub(super) fn define(classes: &mut Definitions) {
    classes
        .class(PLAY_STATE)
        .method("cameraFromString", |host, _, args| named(&Scope::of(host, None), args.str(0)));
}
