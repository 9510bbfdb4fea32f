//! A textured rectangle, drawn as the game's graphics card draws it.
//!
//! tiny-skia has neither Flixel's colour transform nor its subtracting blend, so it only draws
//! the outlines that become textures here.

use tiny_skia::{Pixmap, Rect, Transform};

use crate::catalog;

/// Red, green, blue and alpha from 0 to 1.
pub type Colour = [f32; 4];

#[derive(Clone, Copy)]
pub enum Texture<'a> {
    Solid(Colour),
    Image(&'a Pixmap),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Blend {
    #[default]
    Normal,
    Add,
    Multiply,
    Screen,
    Subtract,
    Darken,
    Lighten,
}

impl Blend {
    /// From a `BlendMode`. OpenFL's OpenGL renderer draws the modes that are not here as normal.
    pub fn from_engine(mode: i32) -> Self {
        let mut modes =
            catalog::class("openfl.display.BlendMode").into_iter().flat_map(|it| &it.members);
        let mode = modes.find(|member| member.default.and_then(|it| it.parse().ok()) == Some(mode));
        match mode.map(|mode| mode.name) {
            Some("ADD") => Self::Add,
            Some("MULTIPLY") => Self::Multiply,
            Some("SCREEN") => Self::Screen,
            Some("SUBTRACT") => Self::Subtract,
            Some("DARKEN") => Self::Darken,
            Some("LIGHTEN") => Self::Lighten,
            _ => Self::Normal,
        }
    }

    /// `source` is premultiplied by `alpha`.
    #[inline(always)]
    fn mix(self, source: f32, alpha: f32, below: f32) -> f32 {
        match self {
            Self::Normal => source + below * (1.0 - alpha),
            Self::Add => below + source,
            Self::Multiply => below * (source + 1.0 - alpha),
            Self::Screen => source + below * (1.0 - source),
            Self::Subtract => below - source,
            Self::Darken => below.min(source),
            Self::Lighten => below.max(source),
        }
    }
}

/// How a texture's pixels reach the screen.
#[derive(Clone, Copy)]
pub struct Shading {
    pub multiply: Colour,
    /// Added to red, green and blue after `multiply`.
    pub offset: [f32; 3],
    pub blend: Blend,
    pub is_smooth: bool,
}

impl Default for Shading {
    fn default() -> Self {
        Self { multiply: [1.0; 4], offset: [0.0; 3], blend: Blend::Normal, is_smooth: false }
    }
}

impl Shading {
    /// This shading, multiplied by a tint.
    pub fn times(self, tint: Colour) -> Self {
        Self {
            multiply: std::array::from_fn(|index| self.multiply[index] * tint[index]),
            offset: std::array::from_fn(|index| self.offset[index] * tint[index]),
            ..self
        }
    }
}

#[derive(Clone, Copy)]
pub struct Quad<'a> {
    pub texture: Texture<'a>,
    /// The part of the texture that is shown.
    pub area: Rect,
    pub to_screen: Transform,
    pub shading: Shading,
}

impl Quad<'_> {
    pub fn bounds(&self) -> Option<Rect> {
        self.area.transform(self.to_screen)
    }

    /// `None` if the quad has no area.
    pub fn sampler(&self) -> Option<Sampler<'_>> {
        let from_screen = self.to_screen.invert().filter(Transform::is_finite)?;
        let (width, height) = match self.texture {
            Texture::Image(image) => (image.width(), image.height()),
            Texture::Solid(_) => (1, 1),
        };
        // An atlas may name a region beyond its image, where the edge pixels repeat.
        let range = |from: f32, to: f32, side: u32| {
            let first = from.floor().clamp(0.0, side as f32 - 1.0);
            (first, (to.ceil() - 1.0).clamp(first, side as f32 - 1.0))
        };
        Some(Sampler {
            quad: self,
            from_screen,
            columns: range(self.area.left(), self.area.right(), width),
            rows: range(self.area.top(), self.area.bottom(), height),
        })
    }
}

pub struct Sampler<'a> {
    quad: &'a Quad<'a>,
    from_screen: Transform,
    /// The first and last pixels of the texture that may be read.
    columns: (f32, f32),
    rows: (f32, f32),
}

impl Sampler<'_> {
    /// The texture's colour at a pixel of the screen, if the quad lies there.
    #[inline(always)]
    fn colour_at(&self, x: usize, y: usize) -> Option<Colour> {
        let (to, area) = (self.from_screen, self.quad.area);
        // A little past the centre, so that a pixel on an edge between two quads is in just one.
        let (x, y) = (x as f32 + 0.502, y as f32 + 0.502);
        let (u, v) = (to.sx * x + to.kx * y + to.tx, to.ky * x + to.sy * y + to.ty);
        (area.left() <= u && u < area.right() && area.top() <= v && v < area.bottom())
            .then(|| self.sample(u, v))
    }

    pub fn alpha_at(&self, x: usize, y: usize) -> f32 {
        self.colour_at(x, y).map_or(0.0, |colour| colour[3] * self.quad.shading.multiply[3])
    }

    /// `row` starts at column `left` of the screen's line `y`.
    pub fn draw_row(&self, row: &mut [[u8; 3]], left: usize, y: usize) {
        let shading = &self.quad.shading;
        for (x, pixel) in (left..).zip(row) {
            let Some([red, green, blue, coverage]) = self.colour_at(x, y) else { continue };
            if coverage == 0.0 && shading.blend != Blend::Darken {
                continue;
            }
            let mix = |source: f32, index: usize| {
                let inked = source * shading.multiply[index] + shading.offset[index] * coverage;
                let (source, alpha) = (inked.max(0.0).min(coverage), shading.multiply[3]);
                let below = f32::from(pixel[index]) / 255.0;
                (shading.blend.mix(source * alpha, coverage * alpha, below) * 255.0 + 0.5) as u8
            };
            *pixel = [mix(red, 0), mix(green, 1), mix(blue, 2)];
        }
    }

    /// The colour at a point of the texture, premultiplied by its alpha.
    #[inline(always)]
    fn sample(&self, u: f32, v: f32) -> Colour {
        let image = match self.quad.texture {
            Texture::Solid([red, green, blue, alpha]) => {
                return [red * alpha, green * alpha, blue * alpha, alpha];
            }
            Texture::Image(image) => image,
        };
        let (pixels, width) = (image.data().as_chunks::<4>().0, image.width() as usize);
        let inside = |at: f32, (first, last): (f32, f32)| at.max(first).min(last);
        let texel = |x: f32, y: f32| {
            let [red, green, blue, alpha] = pixels[y as usize * width + x as usize];
            let unit = |channel: u8| f32::from(channel) * (1.0 / 255.0);
            [unit(red), unit(green), unit(blue), unit(alpha)]
        };
        if !self.quad.shading.is_smooth {
            return texel(inside(u, self.columns), inside(v, self.rows));
        }
        let (x, y) = (inside(u - 0.5, self.columns), inside(v - 0.5, self.rows));
        let (right, below) = (inside(x + 1.0, self.columns), inside(y + 1.0, self.rows));
        let (across, down) = (x - (x as u32) as f32, y - (y as u32) as f32);
        let upper = between(texel(x, y), texel(right, y), across);
        between(upper, between(texel(x, below), texel(right, below), across), down)
    }
}

#[inline(always)]
fn between(from: Colour, to: Colour, share: f32) -> Colour {
    let channel = |index: usize| from[index] + (to[index] - from[index]) * share;
    [channel(0), channel(1), channel(2), channel(3)]
}
