//! An opaque picture, with a limit on the work that goes into it.

use tiny_skia::{Pixmap, Rect, Transform};

use super::coverage::Coverage;
use super::quad::{Quad, Shading, Texture};
use crate::host::flixel::{SCREEN_HEIGHT, SCREEN_WIDTH};

/// Pixels drawn or decoded for one frame: some 600 layers over the whole screen.
const WORK_LIMIT: usize = 600_000_000;
/// What even the smallest job counts as.
const LEAST_WORK: usize = 200;

pub struct Canvas {
    width: usize,
    pixels: Vec<[u8; 3]>,
    work: usize,
    /// If there is one, it takes the quads in place of `pixels`.
    coverage: Option<Coverage>,
}

impl Canvas {
    pub(super) fn new(width: usize, height: usize) -> Self {
        Self { width, pixels: vec![[0; 3]; width * height], work: 0, coverage: None }
    }

    /// A screen that only measures what covers what.
    pub(super) fn measuring() -> Self {
        let (width, height) = (SCREEN_WIDTH as usize, SCREEN_HEIGHT as usize);
        Self { coverage: Some(Coverage::new(width, height)), ..Self::new(width, height) }
    }

    pub(super) fn coverage(&mut self) -> Option<&mut Coverage> {
        self.coverage.as_mut()
    }

    pub(super) fn width(&self) -> usize {
        self.width
    }

    pub(super) fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    pub(super) fn spend(&mut self, pixels: usize) {
        self.work = self.work.saturating_add(pixels.max(LEAST_WORK));
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.work > WORK_LIMIT
    }

    pub(super) fn clear(&mut self, colour: [u8; 3]) {
        self.pixels.fill(colour);
    }

    /// Draws the pixels whose centres lie in both the quad and `clip`.
    pub(super) fn draw(&mut self, quad: &Quad, clip: Rect) {
        let bounds = quad.bounds().and_then(|bounds| bounds.intersect(&clip));
        let (Some(bounds), Some(sampler), false) = (bounds, quad.sampler(), self.is_exhausted())
        else {
            return self.spend(0);
        };
        let within = |edge: f32, side: usize| ((edge - 0.5).ceil() as usize).min(side);
        let columns = within(bounds.left(), self.width)..within(bounds.right(), self.width);
        let rows = within(bounds.top(), self.height())..within(bounds.bottom(), self.height());
        self.spend(columns.len() * rows.len());
        if let Some(coverage) = &mut self.coverage {
            return rows.for_each(|y| coverage.add(quad, &sampler, columns.clone(), y));
        }
        for y in rows {
            let row = &mut self.pixels[y * self.width..][columns.clone()];
            sampler.draw_row(row, columns.start, y);
        }
    }

    /// Draws a picture upright, at its own size.
    pub(super) fn stamp(&mut self, picture: &Pixmap, x: f32, y: f32, alpha: f32) {
        let size =
            |width: usize, height: usize| Rect::from_xywh(0.0, 0.0, width as f32, height as f32);
        let area = size(picture.width() as usize, picture.height() as usize);
        let Some((area, clip)) = area.zip(size(self.width, self.height())) else { return };
        let quad = Quad {
            texture: Texture::Image(picture),
            area,
            to_screen: Transform::from_translate(x.round(), y.round()),
            shading: Shading::default().times([1.0, 1.0, 1.0, alpha]),
        };
        self.draw(&quad, clip);
    }

    pub(super) fn paste(&mut self, other: &Self, left: usize, top: usize) {
        let rows = self.pixels.chunks_mut(self.width).skip(top);
        for (row, source) in rows.zip(other.pixels.chunks(other.width)) {
            row.iter_mut().skip(left).zip(source).for_each(|(pixel, source)| *pixel = *source);
        }
    }

    pub fn halved(&self) -> Self {
        let mut half = Self::new(self.width / 2, self.height() / 2);
        for (index, pixel) in half.pixels.iter_mut().enumerate() {
            let corner = index / half.width * 2 * self.width + index % half.width * 2;
            let block = [0, 1, self.width, self.width + 1].map(|step| self.pixels[corner + step]);
            let sum = |channel: usize| block.iter().map(|it| u16::from(it[channel])).sum::<u16>();
            *pixel = std::array::from_fn(|channel| ((sum(channel) + 2) / 4) as u8);
        }
        half
    }

    pub fn to_png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, self.height() as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }
}
