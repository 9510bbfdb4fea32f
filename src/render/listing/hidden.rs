//! The reasons why an object cannot be seen.

use std::fmt;

use serde::Serialize;
use tiny_skia::Rect;

use super::{Lister, picture_of};
use crate::host::flixel::graphics::Picture;
use crate::host::flixel::{BAR, Member, SCREEN_HEIGHT, SCREEN_WIDTH, SPRITE, STATE, TEXT};
use crate::host::{Deed, FLX_VIDEO_SPRITE, Obj, Writer};
use crate::render::camera::View;
use crate::render::sprite::{LEAST_ALPHA, PlacedSprite};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    NeverAdded,
    Removed,
    NoCamera,
    CameraHidden,
    StateHidden,
    Invisible,
    Killed,
    #[serde(rename = "alpha-0")]
    Alpha0,
    NoSize,
    OffScreen,
    NoImage,
    Blank,
    Covered,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Hidden {
    pub reason: Reason,
    pub text: String,
    /// Who brought it about. `None` for the engine.
    pub by: Option<Writer>,
}

impl Hidden {
    fn new(reason: Reason, text: impl Into<String>, by: Option<Writer>) -> Self {
        Self { reason, text: text.into(), by }
    }

    pub(super) fn with_its_camera() -> Self {
        Self::new(Reason::CameraHidden, "its camera is not seen", None)
    }

    pub(super) fn without_camera() -> Self {
        Self::new(Reason::NoCamera, "its camera is not in FlxG.cameras", None)
    }
}

impl fmt::Display for Hidden {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)?;
        self.by.iter().try_for_each(|writer| write!(f, ", because of {writer}"))
    }
}

pub(super) fn without_image(sprite: &Obj) -> Option<Hidden> {
    let draws_itself = [TEXT, BAR, FLX_VIDEO_SPRITE].iter().any(|class| sprite.is_a(class));
    let has_image = picture_of(sprite).is_some_and(|it| !matches!(*it, Picture::Placeholder));
    let text = "it has no image, so the game draws a small Flixel logo";
    (sprite.is_a(SPRITE) && !draws_itself && !has_image)
        .then(|| Hidden::new(Reason::NoImage, text, None))
}

/// On which side of `window` the area lies, if it is wholly outside.
fn side_of(area: Rect, window: Rect) -> Option<&'static str> {
    let sides = [
        (area.right() <= window.left(), "to the left"),
        (area.left() >= window.right(), "to the right"),
        (area.bottom() <= window.top(), "above"),
        (area.top() >= window.bottom(), "below"),
    ];
    sides.into_iter().find_map(|(is_so, side)| is_so.then_some(side))
}

fn screen() -> Option<Rect> {
    Rect::from_xywh(0.0, 0.0, SCREEN_WIDTH as f32, SCREEN_HEIGHT as f32)
}

impl Lister<'_> {
    fn label(&self, object: &Obj) -> String {
        self.name(object).unwrap_or_else(|| format!("a {}", object.shape().short_name()))
    }

    fn because(&self, reason: Reason, text: &str, object: &Obj, fields: &[&'static str]) -> Hidden {
        Hidden::new(reason, text, self.writer_of(object, fields))
    }

    /// `subject` is the object in words.
    fn why_off(&self, object: &Obj, subject: &str) -> Option<Hidden> {
        let (reason, state, field) = match (object.flag("exists"), object.flag("visible")) {
            (false, _) => (Reason::Killed, "was killed (`exists` is false)", "exists"),
            (_, false) => (Reason::Invisible, "is invisible (`visible` is false)", "visible"),
            _ => return None,
        };
        Some(self.because(reason, &format!("{subject} {state}"), object, &[field]))
    }

    fn why_transparent(&self, object: &Obj) -> Option<Hidden> {
        let alpha = object.field("alpha").as_number()?;
        (alpha < f64::from(LEAST_ALPHA) || alpha.is_nan())
            .then(|| self.because(Reason::Alpha0, "its alpha is 0", object, &["alpha"]))
    }

    fn off_screen(&self, object: &Obj, side: &str) -> Hidden {
        let axis = if matches!(side, "above" | "below") { "y" } else { "x" };
        Hidden::new(
            Reason::OffScreen,
            format!("it is off screen, {side}"),
            self.mover(object, axis),
        )
    }

    pub(super) fn why_camera_hidden(&self, camera: &Obj, view: Option<&View>) -> Option<Hidden> {
        self.why_off(camera, "it").or_else(|| self.why_transparent(camera)).or_else(|| match view {
            Some(view) => Some(self.off_screen(camera, side_of(view.clip, screen()?)?)),
            None => Some(self.because(Reason::NoSize, "it has no size", camera, &["zoom"])),
        })
    }

    /// The reasons that do not depend on a camera.
    pub(super) fn why_switched_off(&self, member: &Member) -> Option<Hidden> {
        match &member.hidden_by {
            Some(state) if state.is_a(STATE) => {
                let name = state.try_child("subState").map_or("", |it| it.shape().short_name());
                Some(Hidden::new(
                    Reason::StateHidden,
                    format!("{name} is drawn in place of its state"),
                    None,
                ))
            }
            Some(itself) if *itself == member.object => self.why_off(itself, "it"),
            Some(group) => self.why_off(group, &format!("its group, {},", self.label(group))),
            None => self.why_transparent(&member.object),
        }
    }

    pub(super) fn why_out_of_sight(
        &self,
        sprite: &Obj,
        placed: Option<&PlacedSprite>,
    ) -> Option<Hidden> {
        let (x, y) = sprite.xy();
        if let Some((axis, _)) = [("x", x), ("y", y)].into_iter().find(|it| !it.1.is_finite()) {
            let text = format!("its {axis} is not a number");
            return Some(self.because(Reason::OffScreen, &text, sprite, &[axis]));
        }
        let bounds = placed.and_then(PlacedSprite::bounds);
        let bounds = bounds.filter(|it| it.width().min(it.height()) >= 0.01);
        let Some((placed, bounds)) = placed.zip(bounds) else {
            let scale = sprite.try_child("scale")?;
            let axis = if scale.num("x").abs() <= scale.num("y").abs() { "x" } else { "y" };
            return Some(self.because(Reason::NoSize, "its size or scale is 0", &scale, &[axis]));
        };
        if placed.shading.multiply[3] < LEAST_ALPHA {
            let by_modchart =
                sprite.try_child("colorSwap").is_some_and(|it| it.num("daAlpha") < 1.0);
            let (cause, by) = match by_modchart {
                true => ("a modifier", self.host.modchart_writer().as_deref().cloned()),
                false => ("its colorTransform", None),
            };
            return Some(Hidden::new(Reason::Alpha0, format!("{cause} makes it transparent"), by));
        }
        let side = side_of(bounds, placed.view.clip.intersect(&screen()?)?);
        side.filter(|_| !placed.repeats_itself()).map(|side| self.off_screen(sprite, side))
    }

    pub(super) fn blank(&self, sprite: &Obj) -> Hidden {
        if sprite.is_a(TEXT) && sprite.text("text").trim().is_empty() {
            return self.because(Reason::Blank, "its text is empty", sprite, &["text"]);
        }
        let text = match sprite.lacks("clipRect") {
            true => "all of it that is on the screen is transparent",
            false => "its clipRect leaves nothing of it",
        };
        Hidden::new(Reason::Blank, text, None)
    }

    /// The line that showed the cover says more than the one that made it.
    pub(super) fn covered_by(&self, cover: &Obj) -> Hidden {
        let by = self.writer_of(cover, &["alpha", "visible"]);
        let by = by.or_else(|| self.host.who(Deed::Made, cover));
        Hidden::new(Reason::Covered, format!("it is covered by {}", self.label(cover)), by)
    }

    pub(super) fn covered_by_effect(&self, camera: &Obj) -> Hidden {
        let text = format!("it is covered by a fade or flash of {}", self.label(camera));
        Hidden::new(Reason::Covered, text, self.host.who(Deed::Faded, camera))
    }

    pub(super) fn covered_by_background(&self, camera: &Obj) -> Hidden {
        let text = format!("it is covered by the bgColor of {}", self.label(camera));
        self.because(Reason::Covered, &text, camera, &["bgColor"])
    }

    pub(super) fn why_outside(&self, object: &Obj) -> Hidden {
        match self.host.who(Deed::Removed, object) {
            Some(by) => Hidden::new(Reason::Removed, "it was removed", Some(by)),
            None => Hidden::new(Reason::NeverAdded, "it was never added", None),
        }
    }
}
