//! How a script's writes to a note or receptor are combined with the modchart's.
//!
//! An arrow remembers the value that the modchart last wrote. If it has changed by the next frame,
//! a script changed it, and the difference is added to an offset that the modchart keeps applying.
//! For the scale it is a ratio.

use super::MANAGER;
use crate::host::flixel::sprite::set_point;
use crate::host::{Definitions, Host, NOTE, Obj, Outcome, RECEPTOR};

/// A field, with the fields that hold its last written value and its offset.
type Tracked = [&'static str; 3];

const X: Tracked = ["x", "modAppliedX", "modExternalX"];
const Y: Tracked = ["y", "modAppliedY", "modExternalY"];
const ANGLE: Tracked = ["angle", "modAppliedAngle", "modExternalAngle"];
const SCALE_X: Tracked = ["x", "modAppliedScaleX", "modExternalScaleX"];
const SCALE_Y: Tracked = ["y", "modAppliedScaleY", "modExternalScaleY"];

#[derive(Clone, Copy, PartialEq)]
pub enum WriteMode {
    Composed,
    /// With `composeExternals` off: offsets are dropped, and the value is still remembered.
    Overriding,
    /// For a sprite that is not a note or receptor: the value is simply written.
    Plain,
}

impl WriteMode {
    pub fn of(manager: &Obj) -> Self {
        if manager.flag("composeExternals") { Self::Composed } else { Self::Overriding }
    }

    fn for_sprite(manager: &Obj, sprite: &Obj) -> Self {
        if sprite.is_a(NOTE) || sprite.is_a(RECEPTOR) { Self::of(manager) } else { Self::Plain }
    }

    #[inline(always)]
    fn shift(self, sprite: &Obj, [field, applied, external]: Tracked, mut value: f64) {
        if self != Self::Plain {
            let written = sprite.num(applied);
            let drift = if written.is_nan() { 0.0 } else { sprite.num(field) - written };
            let offset = if self == Self::Composed { sprite.num(external) + drift } else { 0.0 };
            value += offset;
            sprite.store(external, offset);
            sprite.store(applied, value);
            sprite.store("modchartTouched", true);
        }
        sprite.store(field, value);
    }

    pub fn position(self, sprite: &Obj, x: f64, y: f64) {
        self.shift(sprite, X, x);
        self.shift(sprite, Y, y);
    }

    pub fn angle(self, sprite: &Obj, degrees: f64) {
        self.shift(sprite, ANGLE, degrees);
    }

    /// The scale to write, once the script's ratio is in it.
    pub fn scale(self, sprite: &Obj, wanted: (f64, f64)) -> Outcome<(f64, f64)> {
        if self == Self::Plain {
            return Ok(wanted);
        }
        let scale = sprite.child("scale")?;
        let is_measurable = sprite.num(SCALE_X[1]) > 0.0 && sprite.num(SCALE_Y[1]) > 0.0;
        let scale = is_measurable.then_some(&scale);
        sprite.store("modchartTouched", true);
        Ok((
            self.stretch(sprite, scale, SCALE_X, wanted.0),
            self.stretch(sprite, scale, SCALE_Y, wanted.1),
        ))
    }

    #[inline(always)]
    fn stretch(self, sprite: &Obj, scale: Option<&Obj>, tracked: Tracked, value: f64) -> f64 {
        let [field, applied, external] = tracked;
        let drift =
            if let Some(scale) = scale { scale.num(field) / sprite.num(applied) } else { 1.0 };
        let ratio = if self == Self::Composed { sprite.num(external) * drift } else { 1.0 };
        sprite.store(external, ratio);
        sprite.store(applied, value * ratio);
        value * ratio
    }
}

pub fn reset_composition(sprite: &Obj) {
    for ([_, applied, external], neutral) in
        [(X, 0.0), (Y, 0.0), (ANGLE, 0.0), (SCALE_X, 1.0), (SCALE_Y, 1.0)]
    {
        sprite.store(applied, f64::NAN);
        sprite.store(external, neutral);
    }
    sprite.store("modchartTouched", false);
}

fn reset_all(host: &Host) -> Outcome {
    for group in ["opponentStrums", "playerStrums", "notes"] {
        host.game()?.child(group)?.child("members")?.objects().iter().for_each(reset_composition);
    }
    Ok(())
}

pub(super) fn define(classes: &mut Definitions) {
    for class in [NOTE, RECEPTOR] {
        classes
            .class(class)
            .action("resetModchartComposition", |_, this, _| reset_composition(this));
    }
    classes
        .class(MANAGER)
        .action("syncComposition", |_, _, args| {
            args[0].as_object().into_iter().for_each(reset_composition)
        })
        .method("resetComposition", |host, _, args| {
            args.object(0).map(|sprite| reset_composition(&sprite)).or_else(|_| reset_all(host))
        })
        .method("applyPosition", |_, this, args| {
            let Some(sprite) = args[0].as_object() else { return Ok(()) };
            args.object(1).map(|at| {
                WriteMode::for_sprite(this, sprite).position(sprite, at.num("x"), at.num("y"))
            })
        })
        .action("applyAngle", |_, this, args| {
            args[0]
                .as_object()
                .inspect(|sprite| WriteMode::for_sprite(this, sprite).angle(sprite, args.num(1)));
        })
        .method("applyScale", |host, this, args| {
            let Some(sprite) = args[0].as_object() else { return Ok(()) };
            let (x, y) =
                WriteMode::for_sprite(this, sprite).scale(sprite, (args.num(1), args.num(2)))?;
            set_point(host, sprite, "scale", x, y)
        });
}
