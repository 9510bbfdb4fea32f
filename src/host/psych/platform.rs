//! The window, the taskbar, Discord and the phone.

use super::{Call, Functions};
use crate::catalog;
use crate::host::{Host, Outcome, Thrown, Value};

/// These change only how the Windows desktop looks, so a run lists them as not simulated.
const RECORDED_ONLY: [&str; 4] =
    ["doTransWindow", "removeTransWindow", "HideTaskBar", "RestoreTaskBar"];

fn resize(host: &Host, call: &Call) -> Outcome {
    let height = if call.num(1) > 0.0 { call.num(1) } else { call.num(0) * 9.0 / 16.0 };
    let size = [call.num(0), height].map(f64::trunc);
    if size.iter().any(|side| *side < 1.0) {
        call.warn(format_args!("{}x{} is no size for a window", size[0], size[1]));
        return Ok(());
    }
    host.invoke(&host.window()?, "resize", &size.map(Value::from)).map(drop)
}

/// The buttons are not drawn and cannot be pressed. An unknown layout throws, as in the engine.
pub fn add_touch_pad(host: &Host, layouts: &[Value]) -> Outcome<Value> {
    for (index, kind) in ["dpad", "action"].into_iter().enumerate() {
        let (layout, known) =
            (Value::from(layouts.get(index)).text(), catalog::words(&format!("touch-pad.{kind}")));
        if !known.contains(&&*layout) {
            return Err(Thrown::exception(format!(
                "the touch pad has no {kind} layout '{layout}'"
            )));
        }
    }
    host.not_simulated("addTouchPad", layouts, false);
    Ok(true.into())
}

pub fn remove_touch_pad(host: &Host, _: &[Value]) -> Outcome<Value> {
    host.not_simulated("removeTouchPad", &[], false);
    Ok(true.into())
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
        .add("vibration", |host, call| {
            if host.is_android() {
                host.not_simulated(call.name, call.all(), false);
            }
            Ok(())
        })
        .add("addTouchPad", |host, call| add_touch_pad(host, call.all()))
        .add("isFullscreen", |host, call| {
            if !call[0].is_null() {
                host.set(&host.window()?, "fullscreen", &call[0])?;
            }
            host.get(&host.window()?, "fullscreen")
        })
        .add("setWindowScale", resize)
        .add("doBorderless", |host, _| host.set(&host.window()?, "borderless", true))
        .add("removeBorderless", |host, _| host.set(&host.window()?, "borderless", false))
        .void("SystemClose", |host, _| host.invoke(&host.class("Sys"), "exit", &[0.into()]));
}
