//! TrueType and OpenType fonts, and how a text breaks into lines.

use std::ops::Range;
use std::sync::Arc;

use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};

use super::Result;
use super::files::{File, Files};

/// The proportions of the game's own font. They are used for any font whose file is missing.
pub const USUAL_ADVANCE: f64 = 0.586;
const USUAL_LINE_HEIGHT: f64 = 0.9;
/// From the top of a line to its baseline. The rest of the line is for the tails of letters.
const USUAL_ASCENT: f64 = 0.74;

/// A font, with measures as fractions of the font size. The default stands for a font whose file
/// is missing. Cheap to clone.
#[derive(Clone, Default)]
pub struct Font(Option<Arc<[u8]>>);

pub struct Line {
    /// The line's range of bytes in the text.
    pub span: Range<usize>,
    pub width: f64,
}

impl Files {
    pub fn font(&self, file: &File) -> Result<Font> {
        self.parse_once(file, |file| {
            let font = Font(Some(file.read()?.into()));
            font.face().is_some().then_some(font).ok_or_else(|| file.error("not a font"))
        })
    }
}

impl Font {
    pub fn face(&self) -> Option<FontRef<'_>> {
        FontRef::from_index(self.0.as_ref()?, 0).ok().filter(|face| metrics(face).units_per_em > 0)
    }

    /// From the top of a line to its baseline, and to the next line.
    pub fn ascent_and_line_height(&self) -> (f64, f64) {
        self.face().map_or((USUAL_ASCENT, USUAL_LINE_HEIGHT), |face| {
            let metrics = metrics(&face);
            let share = |units| f64::from(units) / f64::from(metrics.units_per_em);
            (share(metrics.ascent), share(metrics.ascent - metrics.descent))
        })
    }

    /// A function that gives each character's width.
    pub fn advances(&self) -> impl Fn(char) -> f64 {
        let tables = self.face().map(|face| {
            let widths = face.glyph_metrics(Size::unscaled(), LocationRef::default());
            (face.charmap(), widths, f64::from(metrics(&face).units_per_em))
        });
        move |character| match &tables {
            _ if character.is_control() && character != '\t' => 0.0,
            Some((glyphs, widths, units)) => {
                let width = widths.advance_width(glyphs.map(character).unwrap_or_default());
                f64::from(width.unwrap_or(0.0)) / units
            }
            None => USUAL_ADVANCE,
        }
    }

    /// Breaks at line feeds, and to stay within `limit` after a space or else within a word.
    pub fn lines(&self, text: &str, limit: f64) -> Vec<Line> {
        let (advance, mut lines) = (self.advances(), Vec::new());
        let (mut start, mut width) = (0, 0.0);
        // Where the last word starts, and the line's width before the space in front of it.
        let mut word: Option<(usize, f64)> = None;
        for (at, character) in text.char_indices() {
            let step = advance(character);
            if character == '\n' {
                lines.push(Line { span: start..at, width });
                (start, width, word) = (at + 1, 0.0, None);
            } else if character == ' ' {
                word = Some((at + 1, width));
            } else if width + step > limit && at > start {
                let (next, kept) = word.take().unwrap_or((at, width));
                lines.push(Line { span: start..next, width: kept });
                (start, width) = (next, text[next..at].chars().map(&advance).sum());
            }
            width += step;
        }
        lines.push(Line { span: start..text.len(), width });
        lines
    }
}

fn metrics(face: &FontRef) -> skrifa::metrics::Metrics {
    face.metrics(Size::unscaled(), LocationRef::default())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn broken(text: &str, columns: f64) -> Vec<&str> {
        let lines = Font::default().lines(text, (columns + 0.5) * USUAL_ADVANCE);
        lines.into_iter().map(|line| &text[line.span]).collect()
    }

    #[test]
    fn lines_break_at_feeds_then_spaces_then_within_words() {
        assert_eq!(broken("low tide\n\nat the pier", 8.0), ["low tide", "", "at the ", "pier"]);
        assert_eq!(broken("a härbour", 3.0), ["a ", "här", "bou", "r"]);
        assert_eq!(broken("ab", 0.0), ["a", "b"]);
    }

    #[test]
    fn a_font_has_its_own_widths() {
        let font = Font(Some(epaint_default_fonts::UBUNTU_LIGHT.into()));
        let advance = font.advances();
        assert!(advance('W') > 3.0 * advance('i') && advance('i') > 0.0);
    }
}
