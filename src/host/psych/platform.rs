//! The window, and what lies outside it.

use super::{Call, Functions, descend};
use crate::host::{Host, Obj, Outcome, Value};

/// What has no meaning without a desktop to look at.
const RECORDED_ONLY: [&str; 4] =
    ["doTransWindow", "removeTransWindow", "HideTaskBar", "RestoreTaskBar"];

fn window(host: &Host) -> Outcome<Obj> {
    descend(host, &host.class("openfl.Lib"), &["application", "window"])
}

fn resize(host: &Host, call: &Call) -> Outcome {
    let height = if call.num(1) > 0.0 { call.num(1) } else { call.num(0) * 9.0 / 16.0 };
    let size = [call.num(0), height].map(f64::trunc);
    if size.iter().any(|side| *side < 1.0) {
        call.warn(format_args!("{}x{} is no size for a window", size[0], size[1]));
        return Ok(());
    }
    host.invoke(&window(host)?, "resize", &size.map(Value::from)).map(drop)
}

pub(super) fn register(functions: &mut Functions) {
    for name in RECORDED_ONLY {
        functions.add(name, |host, call| {
            host.not_simulated(call.name, call.all(), false);
            Ok(())
        });
    }
    functions
        .void("changePresence", |host, call| {
            host.invoke(&host.class("backend.DiscordClient"), "changePresence", call.all())
        })
        // It does nothing on a desktop.
        .add("vibration", |_, _| Ok(()))
        .add("isFullscreen", |host, call| {
            if !call[0].is_null() {
                host.set(&window(host)?, "fullscreen", &call[0])?;
            }
            host.get(&window(host)?, "fullscreen")
        })
        .add("setWindowScale", resize)
        .add("doBorderless", |host, _| host.set(&window(host)?, "borderless", true))
        .add("removeBorderless", |host, _| host.set(&window(host)?, "borderless", false))
        .void("SystemClose", |host, _| host.invoke(&host.class("Sys"), "exit", &[0.into()]));
}
