//! How much of each layer of a frame shows through the layers in front of it.
//!
//! The layers are added from the front to the back, and each pixel keeps the share of light that
//! still gets through. So a hole in an image covers nothing.

use std::collections::BTreeMap;
use std::ops::Range;

use super::quad::{Blend, Quad, Sampler};

/// A layer of which less shows counts as covered.
const LEAST_SHARE: f32 = 0.02;

#[derive(Clone, Copy)]
struct Pixel {
    share: f32,
    /// The layer that brought `share` below [`LEAST_SHARE`].
    cover: Option<u32>,
}

#[derive(Default)]
struct Layer {
    number: u32,
    can_cover: bool,
    /// The sum of its pixels' alphas, and the part of that which shows.
    ink: f64,
    seen: f64,
    /// How many of its pixels each other layer covers.
    covers: BTreeMap<u32, u32>,
}

pub struct Coverage {
    width: usize,
    pixels: Vec<Pixel>,
    layer: Layer,
}

pub enum Sight {
    Seen,
    /// It has no pixel on the screen.
    Blank,
    CoveredBy(u32),
}

impl Coverage {
    pub fn new(width: usize, height: usize) -> Self {
        let pixels = vec![Pixel { share: 1.0, cover: None }; width * height];
        Self { width, pixels, layer: Layer::default() }
    }

    /// Starts a layer behind all earlier ones.
    pub fn begin(&mut self, number: u32) {
        self.layer = Layer { number, can_cover: true, ..Layer::default() };
    }

    /// The present layer's real pixels are unknown, so it is not said to cover anything.
    pub fn doubt(&mut self) {
        self.layer.can_cover = false;
    }

    pub fn add(&mut self, quad: &Quad, sampler: &Sampler, columns: Range<usize>, y: usize) {
        let layer = &mut self.layer;
        let covers = layer.can_cover && quad.shading.blend == Blend::Normal;
        for x in columns {
            let alpha = sampler.alpha_at(x, y);
            if alpha <= 0.0 || alpha.is_nan() {
                continue;
            }
            let pixel = &mut self.pixels[y * self.width + x];
            layer.ink += f64::from(alpha);
            match pixel.cover {
                // A bar draws its filling over its own background.
                Some(cover) if cover == layer.number => layer.seen += f64::from(alpha),
                Some(cover) => *layer.covers.entry(cover).or_default() += 1,
                None => {
                    layer.seen += f64::from(alpha * pixel.share);
                    pixel.share *= if covers { 1.0 - alpha.min(1.0) } else { 1.0 };
                    pixel.cover = (pixel.share < LEAST_SHARE).then_some(layer.number);
                }
            }
        }
    }

    /// Of the present layer.
    pub fn sight(&self) -> Sight {
        let Layer { ink, seen, covers, .. } = &self.layer;
        match covers.iter().max_by_key(|(_, pixels)| **pixels) {
            _ if *ink == 0.0 => Sight::Blank,
            Some((cover, _)) if seen / ink < f64::from(LEAST_SHARE) => Sight::CoveredBy(*cover),
            _ => Sight::Seen,
        }
    }
}
