//! Lines of letters as outlines, in a mod's font or the fallback, and painting outlines.

use skrifa::{FontRef, GlyphId};
use tiny_skia::{Color, FillRule, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

use super::glyph::Glyph;
use super::quad::Colour;
use crate::project::{Font, USUAL_ADVANCE, is_blank};
use crate::source::{clip, contain_panic};

/// Fallback letters are lowered, to fit the line height of the game's font.
const FALLBACK_FLATTENING: f32 = 0.9;
/// A limit on the path of a text, since a damaged font can give a letter an endless outline.
const MAX_SEGMENTS: usize = 400_000;

/// Collects the letters of a text.
#[derive(Default)]
pub struct Lettering {
    pub shown: PathBuilder,
    /// Those that the game leaves out, because the font lacks them.
    pub missing: PathBuilder,
}

impl Lettering {
    /// Writes one line from the left end of its baseline, leaving out what is not within `0..right`.
    pub fn write(
        &mut self,
        font: &Font,
        size: f32,
        text: &str,
        (mut x, y): (f32, f32),
        right: f32,
    ) {
        let (own, advance) = (font.face(), font.advances());
        for character in text.chars() {
            if x > right || self.segments() > MAX_SEGMENTS {
                break;
            }
            let (width, is_missing) = (advance(character) as f32, font.lacks(character));
            let outline = match &own {
                _ if is_blank(character) || x <= -2.0 * size => None,
                Some(face) if !is_missing => Glyph::of(face, character).map(|glyph| glyph.path),
                _ => fallback(character, width),
            };
            let place = Transform::from_row(size, 0.0, 0.0, size, x, y);
            if let Some(outline) = outline.and_then(|outline| outline.transform(place)) {
                if is_missing { &mut self.missing } else { &mut self.shown }.push_path(&outline);
            }
            x += width * size;
        }
    }

    pub fn segments(&self) -> usize {
        self.shown.len() + self.missing.len()
    }
}

/// A character from Hack or an installed font, or else a box, narrowed to `width`.
fn fallback(character: char, width: f32) -> Option<Path> {
    let hack = FontRef::new(epaint_default_fonts::HACK_REGULAR).ok()?;
    let glyph = Glyph::of(&hack, character)
        .or_else(|| Glyph::installed(character))
        .or_else(|| Glyph::numbered(&hack, GlyphId::NOTDEF))?;
    let narrowing = (width / glyph.advance).min(1.0);
    glyph.path.transform(Transform::from_scale(narrowing, FALLBACK_FLATTENING))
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
    let mut pen = Lettering::default();
    pen.write(&Font::default(), size, text, start, f32::INFINITY);
    pen.shown.finish()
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
