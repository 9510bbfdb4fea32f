//! `KeystrokesUI`, the overlay that shows the note keys. Only its tweens are simulated.
//! It starts them on every press and release even while it is hidden, as it is by default.

use std::cell::RefCell;

use super::keys::LANE_ACTIONS;
use crate::host::flixel::input::Status;
use crate::host::flixel::tween;
use crate::host::{Definitions, Host, Obj, Outcome};

/// For each lane, the tweens that bring its button back to size. A press cancels them.
#[derive(Default)]
struct ReleaseTweens(RefCell<[Vec<Obj>; 4]>);

fn start_tweens(host: &Host, durations: &[f64]) -> Outcome<Vec<Obj>> {
    durations.iter().map(|&seconds| host.placeholder_tween(seconds, 0.0)).collect()
}

fn update(host: &Host, overlay: &Obj, _: f64) -> Outcome {
    if !host.buttons().have_changed() {
        return Ok(());
    }
    let releases = overlay.native_or_default::<ReleaseTweens>();
    for (action, release) in LANE_ACTIONS.into_iter().zip(releases.0.borrow_mut().iter_mut()) {
        if host.control(action, Status::JustPressed) {
            start_tweens(host, &[0.3, 0.3])?;
            release.drain(..).try_for_each(|running| tween::cancel(host, &running))?;
            start_tweens(host, &[0.15, 0.25, 0.25])?;
        } else if host.control(action, Status::JustReleased)
            && !host.control(action, Status::Pressed)
        {
            release.extend(start_tweens(host, &[0.35; 3])?);
        }
    }
    Ok(())
}

pub(super) fn define(classes: &mut Definitions) {
    classes.class("obj.KeystrokesUI").update(update);
}
