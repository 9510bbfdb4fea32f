//! One camera's part of the screen: its background, its sprites, then its flash and fade.

use tiny_skia::{Rect, Transform};

use super::quad::{Colour, Quad, Shading, Texture};
use super::{Scene, channels, point, sprite, with_alpha};
use crate::host::Obj;
use crate::host::flixel::SUBSTATE;

pub struct View {
    pub camera: Obj,
    pub scroll: (f32, f32),
    /// Maps a world position, minus the camera's scroll, to the screen.
    pub to_screen: Transform,
    /// The area that the camera shows at its zoom, before `to_screen`.
    pub visible: Rect,
    /// The clip area on the screen. OpenFL clips a turned camera to the upright box around it.
    pub clip: Rect,
    /// A camera has no picture of its own, so its colour and alpha go to each sprite.
    pub tint: Colour,
}

impl View {
    /// `None` for a camera that shows nothing.
    pub fn of(camera: &Obj) -> Option<Self> {
        Self::placed(camera).filter(|view| view.tint[3] > 0.0)
    }

    /// `None` for a camera that has no size.
    pub fn placed(camera: &Obj) -> Option<Self> {
        let number = |field| camera.num(field) as f32;
        let (width, height, initial) = (number("width"), number("height"), number("initialZoom"));
        let (half_width, half_height) = (width * initial / 2.0, height * initial / 2.0);
        let window = Rect::from_ltrb(-half_width, -half_height, half_width, half_height)?;
        let into_window = Transform::from_translate(-width / 2.0, -height / 2.0)
            .post_scale(number("scaleX"), number("scaleY"));
        let display = camera.try_child("flashSprite");
        let stretch = |field| display.as_ref().map_or(1.0, |display| display.num(field) as f32);
        let onto_screen = Transform::from_scale(stretch("scaleX"), stretch("scaleY"))
            .post_rotate(number("angle"))
            .post_translate(number("x") + half_width, number("y") + half_height);
        Some(Self {
            camera: camera.clone(),
            scroll: point(camera, "scroll")?,
            to_screen: into_window.post_concat(onto_screen),
            visible: window.transform(into_window.invert()?)?,
            clip: window.transform(onto_screen)?,
            tint: with_alpha(channels(camera.int("color")), number("alpha")),
        })
    }

    pub fn draw(&self, scene: &mut Scene, sprites: &[Obj]) {
        let camera = &self.camera;
        let has_filters = camera.try_child("filters").is_some_and(|filters| filters.len() > 0);
        scene.omissions.shaders |= has_filters && camera.flag("filtersEnabled");
        self.draw_background(scene);
        for object in sprites {
            if scene.canvas.is_exhausted() {
                return;
            }
            self.draw_object(scene, object);
        }
        self.draw_effects(scene);
    }

    pub fn draw_background(&self, scene: &mut Scene) {
        self.fill(scene, channels(self.camera.int("bgColor")));
    }

    pub fn draw_object(&self, scene: &mut Scene, object: &Obj) {
        if object.is_a(SUBSTATE) {
            self.fill(scene, channels(object.int("_bgColor")));
        } else {
            sprite::draw(scene, self, object);
        }
    }

    pub fn draw_effects(&self, scene: &mut Scene) {
        let camera = &self.camera;
        for (colour, strength) in
            [("_fxFlashColor", "_fxFlashAlpha"), ("_fxFadeColor", "_fxFadeAlpha")]
        {
            let colour = channels(camera.int(colour));
            // An effect's colour that has no alpha counts as opaque.
            let alpha = if colour[3] == 0.0 { 1.0 } else { colour[3] };
            self.fill(scene, with_alpha(colour, alpha * camera.num(strength).min(1.0) as f32));
        }
    }

    fn fill(&self, scene: &mut Scene, colour: Colour) {
        let Some(area) = self.visible.outset(1.0, 1.0).filter(|_| colour[3] > 0.0) else { return };
        let (texture, shading) = (Texture::Solid(colour), Shading::default().times(self.tint));
        scene.canvas.draw(&Quad { texture, area, to_screen: self.to_screen, shading }, self.clip);
    }
}
