//! Texts that type themselves out.

use std::cell::Cell;

use super::{colour, object_of_class};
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

fn named(call: &Call) -> Outcome<Option<Obj>> {
    object_of_class(call, call.str(0), TEXT)
}

fn set_text(host: &Host, text: &Obj, call: &Call) -> Outcome {
    let (state, letters) = (call.es_state(), call.str(1).chars().collect::<Vec<_>>());
    let mut typewriters = state.typewriters.borrow_mut();
    let typewriter = typewriters
        .get_mut(call.str(0))
        .filter(|it| it.seconds_per_letter > 0.0 && letters.len() > 1);
    let Some(typewriter) = typewriter else { return host.set(text, "text", &call[1]) };
    typewriter.stop(host)?;
    host.set(text, "text", "")?;
    let (text, script, tag, typed) =
        (text.clone(), call.script.clone(), [call[0].clone()], Cell::new(0));
    typewriter.timer =
        Some(host.start_timer(typewriter.seconds_per_letter, 0, move |host, clock| {
            typed.set(typed.get() + 1);
            let Some(shown) = letters.get(..typed.get()) else { return timer::cancel(host, clock) };
            host.set(&text, "text", String::from_iter(shown))?;
            dispatch(host, &script, "onTyping", &tag);
            Ok(())
        })?);
    Ok(())
}

pub(super) fn register(functions: &mut Functions) {
    functions
        .on("setText", named, set_text)
        .on("setTextAlign", named, text::align)
        .add("setTextSpeed", |host, call| {
            let state = call.es_state();
            let mut typewriters = state.typewriters.borrow_mut();
            let typewriter = typewriters.entry(call.str(0).to_owned()).or_default();
            typewriter.seconds_per_letter = call.num(1);
            if call.num(1) > 0.0 { Ok(()) } else { typewriter.stop(host) }
        })
        // The engine has no gradients, and takes the first colour.
        .on("setTextGradient", named, |host, text, call| {
            host.set(text, "color", colour(call, call.str(1)))
        });
}
