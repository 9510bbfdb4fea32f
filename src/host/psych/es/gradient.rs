//! `setTextGradient`, which colours a text with a shader of the engine's.

use std::rc::Rc;

use super::{ScriptState, colour_or_white, texts};
use crate::host::flixel::WHITE;
use crate::host::psych::scope::{Scope, TEXTS};
use crate::host::psych::shader::{self, RUNTIME_SHADER};
use crate::host::psych::{Call, Functions};
use crate::host::{Host, Obj, Outcome, Script, Value};

/// Stands in for the shader's source, of which only the uniforms matter here.
const UNIFORMS: &str = "uniform vec3 gradColor1; uniform vec3 gradColor2; \
                        uniform vec2 gradTexSize; uniform vec2 gradStart; uniform vec2 gradVector;";

pub struct Gradient {
    shader: Obj,
    colours: [i32; 2],
    degrees: f64,
}

impl Gradient {
    /// Stretches the gradient over the text's current size.
    fn fit(&self, host: &Host, text: &Obj) -> Outcome {
        let set = |name: &str, values: &[f64]| {
            let values = host.array(values.iter().map(|&value| Value::from(value)));
            host.invoke(&self.shader, "setFloatArray", &[name.into(), values.into()]).map(drop)
        };
        for (name, colour) in ["gradColor1", "gradColor2"].into_iter().zip(self.colours) {
            set(name, &colour.to_be_bytes().map(|channel| f64::from(channel) / 255.0)[1..])?;
        }
        set("gradTexSize", &[text.num("frameWidth"), text.num("frameHeight")])?;
        let (sin, cos) = self.degrees.to_radians().sin_cos();
        let centre = host.get_num(text, "size")?.max(1.0) / 2.0;
        let reach = centre * (cos.abs() + sin.abs());
        set("gradStart", &[centre - cos * reach, centre - sin * reach])?;
        set("gradVector", &[cos / (2.0 * reach), sin / (2.0 * reach)])
    }
}

pub(super) fn refresh(host: &Host, state: &ScriptState, tag: &str, text: &Obj) -> Outcome {
    state.gradients.borrow().get(tag).map_or(Ok(()), |gradient| gradient.fit(host, text))
}

/// The engine refreshes the gradients of tagged texts on every frame.
pub(super) fn refresh_all(host: &Host, script: &Rc<Script>, state: &ScriptState) -> Outcome {
    for (tag, gradient) in state.gradients.borrow().iter() {
        if let Some(Value::Object(text)) = Scope::of(host, Some(script)).entry(TEXTS, tag) {
            gradient.fit(host, &text)?;
        }
    }
    Ok(())
}

fn set_gradient(host: &Host, text: &Obj, call: &Call) -> Outcome {
    let colours = [1, 2].map(|index| colour_or_white(call, index));
    if !shader::are_enabled(host) {
        return host.set(text, "color", colours[0]);
    }
    let state = call.es_state();
    let earlier = state.gradients.borrow().get(call.str(0)).map(|earlier| earlier.shader.clone());
    let shader = earlier.map_or_else(|| host.construct(RUNTIME_SHADER, &[UNIFORMS.into()]), Ok)?;
    host.set(text, "shader", &shader)?;
    host.set(text, "color", WHITE)?;
    let gradient = Gradient { shader, colours, degrees: call.num(3) };
    gradient.fit(host, text)?;
    state.gradients.borrow_mut().insert(call.str(0).to_owned(), gradient);
    Ok(())
}

pub(super) fn register(functions: &mut Functions) {
    functions.on("setTextGradient", texts::named, set_gradient);
}
