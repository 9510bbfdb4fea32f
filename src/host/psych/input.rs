//! Keys, controls, the mouse and gamepads.

use super::{Call, Functions, object_at};
use crate::catalog;
use crate::host::{FLX_G, Host, Outcome};

/// Each state of a key: the suffix of the Lua function, the list in `FlxG.keys`, and the suffix in `Controls`.
const STATES: [(&str, &str, &str); 3] = [
    ("JustPressed", "justPressed", "_P"),
    ("Pressed", "pressed", ""),
    ("Released", "justReleased", "_R"),
];

fn key(host: &Host, call: &Call, list: &str, name: &str) -> Outcome<Option<bool>> {
    let state = host.get(&object_at(host, &host.class(FLX_G), &["keys", list])?, name)?;
    if state.is_null() {
        call.warn(format_args!(
            "there is no key '{name}', so this gives 0, which Lua takes for true"
        ));
    }
    Ok((!state.is_null()).then(|| state.flag()))
}

fn control(host: &Host, call: &Call, list: &str, ending: &str) -> Outcome<bool> {
    let name = call.str(0);
    let field = match name {
        "space" => return Ok(key(host, call, list, "SPACE")? == Some(true)),
        _ if catalog::words("held-control").contains(&name) => {
            format!("NOTE_{}{ending}", name.to_uppercase())
        }
        _ if catalog::words("control").contains(&name) && ending == "_P" => name.to_uppercase(),
        _ => {
            call.warn(format_args!(
                "'{name}' is no control that this knows, so it is always false"
            ));
            return Ok(false);
        }
    };
    Ok(host.get(&object_at(host, &host.current_state()?, &["controls"])?, &field)?.flag())
}

fn register_mouse(functions: &mut Functions) {
    let mouse = |host: &Host| object_at(host, &host.class(FLX_G), &["mouse"]);
    for (name, state) in [
        ("mouseClicked", "justPressed"),
        ("mousePressed", "pressed"),
        ("mouseReleased", "justReleased"),
    ] {
        functions.add(name, move |host, call| {
            let button = match call.str(0) {
                "middle" => "Middle",
                "right" => "Right",
                _ => "",
            };
            host.get(&mouse(host)?, &format!("{state}{button}"))
        });
    }
    for (name, axis) in [("getMouseX", "x"), ("getMouseY", "y")] {
        functions.add(name, move |host, call| {
            Ok(host
                .invoke(&mouse(host)?, "getScreenPosition", &[call.camera(0)?.into()])?
                .object()?
                .num(axis))
        });
    }
}

pub(super) fn register(functions: &mut Functions) {
    register_mouse(functions);
    for (state, list, ending) in STATES {
        functions
            .add(&format!("keyboard{state}"), move |host, call| key(host, call, list, call.str(0)))
            .add(&format!("key{state}"), move |host, call| control(host, call, list, ending));
    }
    // No gamepad is plugged in.
    for (state, ..) in STATES {
        functions
            .add(&format!("anyGamepad{state}"), |_, _| Ok(false))
            .add(&format!("gamepad{state}"), |_, _| Ok(false));
    }
    functions.add("gamepadAnalogX", |_, _| Ok(0)).add("gamepadAnalogY", |_, _| Ok(0));
}
