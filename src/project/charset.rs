//! Which characters a font has.
//!
//! OpenFL draws a text in one font and skips each character that the font lacks. It shows no box,
//! and takes nothing from another font.

use std::ops::RangeInclusive;

use indexmap::IndexSet;
use skrifa::{FontRef, GlyphId, MetadataProvider};

/// Code points, in ascending ranges.
pub struct Charset(pub(super) Vec<RangeInclusive<u32>>);

impl Charset {
    /// `None` for a font with no Unicode table.
    pub(super) fn of(face: &FontRef) -> Option<Self> {
        let glyphs = Some(face.charmap()).filter(|glyphs| glyphs.has_map())?;
        // A damaged table can repeat itself.
        let mappings = glyphs.mappings().take(char::MAX as usize);
        let mut points: Vec<u32> =
            mappings.filter(|&(_, glyph)| glyph != GlyphId::NOTDEF).map(|(it, _)| it).collect();
        // A symbol font lists its Latin characters at U+F000.
        points.extend((0..=0xFF_u32).filter(|&it| glyphs.is_symbol() && glyphs.map(it).is_some()));
        points.sort_unstable();
        let runs = points.chunk_by(|a, b| b - a <= 1);
        Some(Self(runs.map(|run| run[0]..=run[run.len() - 1]).collect()))
    }

    pub fn lacks(&self, character: char) -> bool {
        let point = u32::from(character);
        let range = self.0.get(self.0.partition_point(|range| *range.end() < point));
        !range.is_some_and(|range| range.contains(&point)) && !is_blank(character)
    }
}

/// Whether no font draws anything for it. U+FFFD stands for bytes that could not be read.
pub fn is_blank(character: char) -> bool {
    character.is_whitespace()
        || character.is_control()
        || matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}')
        || matches!(character, '\u{feff}' | '\u{fffd}')
}

/// The first few different characters for a message, in backticks; `None` if there are none.
pub fn list_characters(characters: impl IntoIterator<Item = char>) -> Option<String> {
    const MOST: usize = 12;
    let all: IndexSet<char> = characters.into_iter().collect();
    let shown: String = all.iter().take(MOST).collect();
    match all.len() {
        0 => None,
        1..=MOST => Some(format!("`{shown}`")),
        count => Some(format!("`{shown}` and {} more", count - MOST)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_font_lacks_only_visible_characters_that_it_has_no_glyph_for() {
        let face = FontRef::new(epaint_default_fonts::UBUNTU_LIGHT).unwrap();
        let charset = Charset::of(&face).unwrap();
        let lacked = "Aé Ж你\n好\u{3000}你\u{fe0f}~".chars().filter(|&it| charset.lacks(it));
        assert_eq!(list_characters(lacked).unwrap(), "`你好`");
        assert_eq!(list_characters('a'..='z').unwrap(), "`abcdefghijkl` and 14 more");
    }
}
