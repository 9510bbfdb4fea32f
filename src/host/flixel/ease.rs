//! `FlxEase`.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use crate::host::{Definitions, Value};

pub type Ease = fn(f64) -> f64;

fn smooth_step(t: f64) -> f64 {
    t * t * (3.0 - 2.0 * t)
}

fn smoother_step(t: f64) -> f64 {
    t.powi(3) * (t * (t * 6.0 - 15.0) + 10.0)
}

fn bounce(t: f64) -> f64 {
    let arcs = [(1.0, 0.0, 0.0), (2.0, 1.5, 0.75), (2.5, 2.25, 0.9375)];
    let (_, centre, floor) =
        arcs.into_iter().find(|arc| t < arc.0 / 2.75).unwrap_or((0.0, 2.625, 0.984_375));
    7.5625 * (t - centre / 2.75).powi(2) + floor
}

fn back(t: f64) -> f64 {
    t * t * (2.70158 * t - 1.70158)
}

fn circle(t: f64) -> f64 {
    1.0 - (1.0 - t * t).sqrt()
}

fn exponential(t: f64) -> f64 {
    (10.0 * (t - 1.0)).exp2()
}

fn wobble(t: f64) -> f64 {
    ((t - 0.1) * TAU / 0.4).sin()
}

fn mirrored(ease_in: Ease, t: f64) -> f64 {
    1.0 - ease_in(1.0 - t)
}

fn in_and_out(ease_in: Ease, t: f64) -> f64 {
    if t < 0.5 { ease_in(2.0 * t) / 2.0 } else { 1.0 - ease_in(2.0 - 2.0 * t) / 2.0 }
}

const EASES: [(&str, Ease); 37] = [
    ("linear", |t| t),
    ("quadIn", |t| t * t),
    ("quadOut", |t| mirrored(|t| t * t, t)),
    ("quadInOut", |t| in_and_out(|t| t * t, t)),
    ("cubeIn", |t| t.powi(3)),
    ("cubeOut", |t| mirrored(|t| t.powi(3), t)),
    ("cubeInOut", |t| in_and_out(|t| t.powi(3), t)),
    ("quartIn", |t| t.powi(4)),
    ("quartOut", |t| mirrored(|t| t.powi(4), t)),
    ("quartInOut", |t| in_and_out(|t| t.powi(4), t)),
    ("quintIn", |t| t.powi(5)),
    ("quintOut", |t| mirrored(|t| t.powi(5), t)),
    ("quintInOut", |t| in_and_out(|t| t.powi(5), t)),
    ("smoothStepIn", |t| 2.0 * smooth_step(t / 2.0)),
    ("smoothStepOut", |t| 2.0 * smooth_step(t / 2.0 + 0.5) - 1.0),
    ("smoothStepInOut", smooth_step),
    ("smootherStepIn", |t| 2.0 * smoother_step(t / 2.0)),
    ("smootherStepOut", |t| 2.0 * smoother_step(t / 2.0 + 0.5) - 1.0),
    ("smootherStepInOut", smoother_step),
    ("sineIn", |t| 1.0 - (FRAC_PI_2 * t).cos()),
    ("sineOut", |t| (FRAC_PI_2 * t).sin()),
    ("sineInOut", |t| 0.5 - (PI * t).cos() / 2.0),
    ("bounceIn", |t| mirrored(bounce, t)),
    ("bounceOut", bounce),
    ("bounceInOut", |t| in_and_out(|t| mirrored(bounce, t), t)),
    ("circIn", circle),
    ("circOut", |t| mirrored(circle, t)),
    ("circInOut", |t| in_and_out(circle, t)),
    ("expoIn", exponential),
    ("expoOut", |t| mirrored(exponential, t)),
    ("expoInOut", |t| in_and_out(exponential, t)),
    ("backIn", back),
    ("backOut", |t| mirrored(back, t)),
    ("backInOut", |t| in_and_out(back, t)),
    ("elasticIn", |t| -exponential(t) * wobble(t - 1.0)),
    ("elasticOut", |t| exponential(1.0 - t) * wobble(t) + 1.0),
    ("elasticInOut", |t| match t - 0.5 {
        early @ ..0.0 => -0.5 * (10.0 * early).exp2() * wobble(early),
        late => 0.5 * (-10.0 * late).exp2() * wobble(late) + 1.0,
    }),
];

/// The ease with exactly this name in `FlxEase`.
pub fn by_name(name: &str) -> Option<Ease> {
    EASES.iter().find(|(known, _)| *known == name).map(|(_, ease)| *ease)
}

/// An ease as the Haxe function that a tween takes.
pub fn function(ease: Ease) -> Value {
    Value::function(move |_, arguments| {
        Ok(ease(arguments.first().map_or(0.0, Value::number)).into())
    })
}

pub(super) fn define(classes: &mut Definitions) {
    for (name, ease) in EASES {
        classes
            .statics("flixel.tweens.FlxEase")
            .method(name, move |_, _, args| Ok(ease(args.num(0))));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eases_run_from_about_0_to_about_1() {
        for (name, ease) in EASES {
            assert!(ease(0.0).abs() < 0.02 && (ease(1.0) - 1.0).abs() < 0.02, "{name}");
        }
    }

    #[test]
    fn values_match_flixel_formulas() {
        let at = |name, t| by_name(name).unwrap()(t);
        for (actual, expected) in [
            (at("quadOut", 0.5), 0.75),
            (at("quartInOut", 0.75), 0.968_75),
            (at("backOut", 0.5), 1.087_697_5),
            (at("bounceOut", 0.5), 0.765_625),
            (at("expoInOut", 0.25), 0.015_625),
        ] {
            assert!((actual - expected).abs() < 1e-9, "{actual} is not {expected}");
        }
    }
}
