//! TrueType and OpenType fonts, and how a text breaks into lines.

use std::ops::Range;
use std::sync::Arc;

use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};

use super::Result;
use super::charset::Charset;
use super::files::{File, Files};

/// The font of a text that no script gave one: for `makeLuaText` and the HUD, and for `FlxText`.
pub const GAME_FONT: &str = "vcr.ttf";
pub const FLIXEL_FONT: &str = "Nokia Cellphone FC Small";

/// The proportions of the game's own font. They are used for any font whose file is missing.
pub const USUAL_ADVANCE: f64 = 0.586;
const USUAL_LINE_HEIGHT: f64 = 0.9;
/// From the top of a line to its baseline. The rest of the line is for the tails of letters.
const USUAL_ASCENT: f64 = 0.74;

/// A font, with measures as fractions of the font size. The default stands for a font whose file
/// is missing. Cheap to clone.
#[derive(Clone, Default)]
pub struct Font {
    bytes: Option<Arc<[u8]>>,
    /// Known for the game's own fonts even without their files.
    charset: Option<Arc<Charset>>,
}

pub struct Line {
    /// The line's range of bytes in the text.
    pub span: Range<usize>,
    pub width: f64,
}

impl Files {
    pub fn font(&self, file: &File) -> Result<Font> {
        self.parse_once(file, |file| {
            Font::parse(file.read()?.into()).ok_or_else(|| file.error("not a font"))
        })
    }

    /// The font that a text's `font` field names, which is an engine path as a rule.
    pub fn font_at(&self, path: &str) -> Font {
        let of_the_game = || Font {
            bytes: None,
            charset: crate::catalog::base_font_characters(path).map(|it| Charset(it).into()),
        };
        self.file(path).map_or_else(of_the_game, |file| self.font(&file).unwrap_or_default())
    }

    /// `Paths.font`: the engine path for a name such as `vcr.ttf` or `vcr`, if there is such a font.
    pub fn font_path(&self, name: &str) -> Option<String> {
        let keys = ["", ".ttf", ".otf"].map(|extension| format!("fonts/{name}{extension}"));
        let in_assets = |key: &String| self.find_asset(key).is_some() || self.has_base_asset(key);
        let in_mods = keys.iter().find_map(|key| self.find_in_mods(key)).map(|file| file.path);
        in_mods.or_else(|| Some(format!("assets/{}", keys.into_iter().find(in_assets)?)))
    }
}

impl Font {
    fn parse(bytes: Arc<[u8]>) -> Option<Self> {
        let font = Self { bytes: Some(bytes), charset: None };
        let charset = Charset::of(&font.face()?).map(Arc::new);
        Some(Self { charset, ..font })
    }

    pub fn face(&self) -> Option<FontRef<'_>> {
        let face = FontRef::from_index(self.bytes.as_ref()?, 0).ok();
        face.filter(|face| metrics(face).units_per_em > 0)
    }

    /// Whether the game is known to leave this character out.
    pub fn lacks(&self, character: char) -> bool {
        self.charset.as_ref().is_some_and(|charset| charset.lacks(character))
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
        let font = Font::parse(epaint_default_fonts::UBUNTU_LIGHT.into()).unwrap();
        let advance = font.advances();
        assert!(advance('W') > 3.0 * advance('i') && advance('i') > 0.0);
    }
}
