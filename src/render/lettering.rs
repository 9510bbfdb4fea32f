//! Letters as outlines, in a mod's font or the fallback, and painting outlines.

use skrifa::instance::{LocationRef, Size};
use skrifa::outline::OutlinePen;
use skrifa::{FontRef, MetadataProvider};
use tiny_skia::{Color, FillRule, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

use super::quad::Colour;
use crate::project::{Font, USUAL_ADVANCE};
use crate::source::{clip, contain_panic};

/// A letter's width in the fallback font. Letters are narrowed to the width of the game's font.
const FALLBACK_ADVANCE: f32 = 0.602;
/// Fallback letters are also lowered, to fit the line height of the game's font.
const FALLBACK_FLATTENING: f32 = 0.9;
/// A limit on the path of a text, since a damaged font can give a letter an endless outline.
const MAX_SEGMENTS: usize = 400_000;

/// Collects letters, whose own y points up, into one path.
#[derive(Default)]
pub struct GlyphPath {
    path: PathBuilder,
    at: (f32, f32),
    stretch: (f32, f32),
}

impl GlyphPath {
    /// Writes one line from the left end of its baseline, leaving out what is not within `0..right`.
    pub fn write(&mut self, font: &Font, size: f32, text: &str, start: (f32, f32), right: f32) {
        let own = font.face();
        let squeezed = (USUAL_ADVANCE as f32 / FALLBACK_ADVANCE, FALLBACK_FLATTENING);
        self.stretch = if own.is_some() { (1.0, 1.0) } else { squeezed };
        let Some(face) = own.or_else(|| FontRef::new(epaint_default_fonts::HACK_REGULAR).ok())
        else {
            return;
        };
        let (glyphs, outlines, advance) = (face.charmap(), face.outline_glyphs(), font.advances());
        self.at = start;
        for character in text.chars() {
            if self.at.0 > right || self.path.len() > MAX_SEGMENTS {
                break;
            }
            let is_seen = !character.is_control() && self.at.0 > -2.0 * size;
            let outline = outlines.get(glyphs.map(character).unwrap_or_default());
            if let Some(outline) = outline.filter(|_| is_seen) {
                // A letter that is damaged stays blank.
                let _ = outline.draw((Size::new(size), LocationRef::default()), self);
            }
            self.at.0 += advance(character) as f32 * size;
        }
    }

    pub fn finish(self) -> Option<Path> {
        self.path.finish()
    }

    fn place(&self, x: f32, y: f32) -> (f32, f32) {
        (self.at.0 + x * self.stretch.0, self.at.1 - y * self.stretch.1)
    }
}

impl OutlinePen for GlyphPath {
    fn move_to(&mut self, x: f32, y: f32) {
        let (x, y) = self.place(x, y);
        self.path.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let (x, y) = self.place(x, y);
        self.path.line_to(x, y);
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        let (control, end) = (self.place(control_x, control_y), self.place(x, y));
        self.path.quad_to(control.0, control.1, end.0, end.1);
    }

    fn curve_to(&mut self, x0: f32, y0: f32, x1: f32, y1: f32, x: f32, y: f32) {
        let (first, second, end) = (self.place(x0, y0), self.place(x1, y1), self.place(x, y));
        self.path.cubic_to(first.0, first.1, second.0, second.1, end.0, end.1);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

fn paint([red, green, blue, alpha]: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(Color::from_rgba(red, green, blue, alpha).unwrap_or(Color::TRANSPARENT));
    paint
}

/// tiny-skia asserts on some degenerate paths, which a stranger's font can hold; they stay blank.
pub fn fill(picture: &mut Pixmap, path: &Path, colour: Colour, place: Transform) {
    let _ =
        contain_panic(|| picture.fill_path(path, &paint(colour), FillRule::Winding, place, None));
}

pub fn stroke(picture: &mut Pixmap, path: &Path, colour: Colour, width: f32, place: Transform) {
    let stroke = Stroke { width, line_join: LineJoin::Round, ..Stroke::default() };
    let _ = contain_panic(|| picture.stroke_path(path, &paint(colour), &stroke, place, None));
}

/// One line in the fallback font, from the left end of its baseline.
pub fn plain_line(text: &str, size: f32, start: (f32, f32)) -> Option<Path> {
    let mut pen = GlyphPath::default();
    pen.write(&Font::default(), size, text, start, f32::INFINITY);
    pen.finish()
}

/// A line of white letters on a dark strip.
pub fn caption(text: &str, size: f32) -> Option<Pixmap> {
    const MOST_LETTERS: usize = 90;
    let text = clip(text, MOST_LETTERS);
    let width = (text.chars().count() as f32 * USUAL_ADVANCE as f32 + 0.6) * size;
    let mut picture = Pixmap::new(width as u32, (size * 1.35) as u32)?;
    picture.fill(Color::from_rgba8(40, 44, 52, 190));
    let letters = plain_line(&text, size, (size * 0.3, size))?;
    fill(&mut picture, &letters, [1.0; 4], Transform::identity());
    Some(picture)
}
