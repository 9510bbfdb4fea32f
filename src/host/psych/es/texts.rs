//! Texts that type themselves out, or that stay centred in a box.

use std::cell::Cell;

use super::{gradient, object_of_class, state_of};
use crate::host::flixel::{TEXT, timer};
use crate::host::psych::{Call, Functions, dispatch, text, tween};
use crate::host::{Host, Obj, Outcome};

#[derive(Default)]
pub struct Typewriter {
    seconds_per_letter: f64,
    timer: Option<Obj>,
}

impl Typewriter {
    fn stop(&mut self, host: &Host) -> Outcome {
        self.timer.take().map_or(Ok(()), |timer| tween::discard(host, &timer))
    }
}

/// The place that `makeLuaText` with six arguments gave a text.
#[derive(Clone, Copy)]
pub struct TextBox {
    x: f64,
    width: f64,
}

/// Records the box of a new text. A width of 0 means that it has none.
pub fn remember_box(call: &Call, tag: &str, x: f64, width: f64) {
    let state = call.es_state();
    let mut boxes = state.text_boxes.borrow_mut();
    if width > 0.0 {
        boxes.insert(tag.to_owned(), TextBox { x, width });
    } else {
        boxes.remove(tag);
    }
}

fn centre_in_box(host: &Host, text: &Obj, call: &Call) -> Outcome {
    let text_box = call.es_state().text_boxes.borrow().get(call.str(0)).copied();
    match text_box {
        Some(TextBox { x, width }) if host.get(text, "alignment")?.as_str() == Some("center") => {
            host.set(text, "x", x + (width - host.get_num(text, "fieldWidth")?) / 2.0)
        }
        _ => Ok(()),
    }
}

pub(super) fn named(call: &Call) -> Outcome<Option<Obj>> {
    object_of_class(call, call.str(0), TEXT)
}

fn set_text(host: &Host, text: &Obj, call: &Call) -> Outcome {
    let (state, letters) = (call.es_state(), call.str(1).chars().collect::<Vec<_>>());
    let mut typewriters = state.typewriters.borrow_mut();
    let typewriter = typewriters
        .get_mut(call.str(0))
        .filter(|it| it.seconds_per_letter > 0.0 && letters.len() > 1);
    let Some(typewriter) = typewriter else {
        host.set(text, "text", &call[1])?;
        return gradient::refresh(host, &state, call.str(0), text);
    };
    typewriter.stop(host)?;
    host.set(text, "text", "")?;
    let (text, script, tag, typed) =
        (text.clone(), call.script.clone(), [call[0].clone()], Cell::new(0));
    typewriter.timer =
        Some(host.start_timer(typewriter.seconds_per_letter, 0, move |host, clock| {
            typed.set(typed.get() + 1);
            let Some(shown) = letters.get(..typed.get()) else { return timer::cancel(host, clock) };
            host.set(&text, "text", String::from_iter(shown))?;
            gradient::refresh(host, &state_of(host, &script), &tag[0].text(), &text)?;
            dispatch(host, &script, "onTyping", &tag);
            Ok(())
        })?);
    Ok(())
}

pub(super) fn register(functions: &mut Functions) {
    functions
        .on("setText", named, set_text)
        .on("setTextAlign", named, |host, text, call| {
            text::align(host, text, call)?;
            centre_in_box(host, text, call)
        })
        .on("setTextWidth", named, |host, text, call| {
            host.set(text, "fieldWidth", &call[1])?;
            centre_in_box(host, text, call)
        })
        .add("setTextSpeed", |host, call| {
            let state = call.es_state();
            let mut typewriters = state.typewriters.borrow_mut();
            let typewriter = typewriters.entry(call.str(0).to_owned()).or_default();
            typewriter.seconds_per_letter = call.num(1);
            if call.num(1) > 0.0 { Ok(()) } else { typewriter.stop(host) }
        });
}
