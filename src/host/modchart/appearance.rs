//! The scale, angle and opacity that the modifiers give an arrow.

use super::values::{Family, Lane};
use crate::host::flixel::SCREEN_HEIGHT;
use crate::host::library::math::remap;

const FADE_DISTANCE: f64 = 120.0;

impl Lane<'_> {
    /// Factors for the sprite's `defScale`.
    pub fn scale(&self) -> (f64, f64) {
        if !self.is_active(Family::Mini) {
            return (1.0, 1.0);
        }
        let size = 1.0 - self.value("mini");
        let (stretch, squish) =
            (self.sum(&["stretch", "stretch#"]), self.sum(&["squish", "squish#"]));
        (
            size * (1.0 - self.sum(&["miniX", "mini#X"])) * (1.0 + squish) * (1.0 - stretch / 2.0),
            size * (1.0 - self.sum(&["miniY", "mini#Y"])) * (1.0 + stretch) * (1.0 - squish / 2.0),
        )
    }

    /// `own` is the submodifier that turns only this kind of arrow.
    pub fn angle(&self, own: &str) -> f64 {
        if self.is_active(Family::Confusion) {
            self.sum(&["confusion", "confusion#", own])
        } else {
            0.0
        }
    }

    /// `own` are the submodifiers that fade only this kind of arrow.
    pub fn opacity(&self, own: [&str; 2]) -> f64 {
        if !self.is_active(Family::Stealth) {
            return 1.0;
        }
        ["alpha", "alpha#"].into_iter().chain(own).map(|name| 1.0 - self.value(name)).product()
    }

    /// How much of a note `stealth` leaves at a height, from 0 to 1.
    pub fn visibility(&self, y: f64) -> f64 {
        if y < 0.0 && self.value("stealthPastReceptors") == 0.0 {
            return 1.0;
        }
        let (hidden, sudden) = (self.value("hidden"), self.value("sudden"));
        let fade = |offset, direction: f64| {
            let start = SCREEN_HEIGHT / 2.0 * (1.0 + self.value(offset))
                + direction * FADE_DISTANCE / 4.0 * hidden * sudden;
            remap(y, (start, start + direction * FADE_DISTANCE), (0.0, 1.0)).clamp(0.0, 1.0)
        };
        // The engine rounds the wave of `blink` to 0, so the notes just vanish.
        let blink = f64::from(self.value("blink") != 0.0);
        let lost = self.value("stealth")
            + hidden * fade("hiddenOffset", -1.0)
            + sudden * fade("suddenOffset", 1.0)
            + blink;
        (1.0 - lost + self.value("randomVanish") * (y.abs() / 240.0 - 2.0)).clamp(0.0, 1.0)
    }
}
