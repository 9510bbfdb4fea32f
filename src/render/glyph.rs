//! The outline of one character: from a given font, or else from a font of this computer.

use std::sync::{LazyLock, Mutex, PoisonError};

use fontdb::{Database, ID, Style, Weight};
use rustc_hash::FxHashMap;
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::OutlinePen;
use skrifa::{FontRef, GlyphId, MetadataProvider};
use tiny_skia::{Path, PathBuilder, Transform};

/// A search that fails opens every installed font, so a text of nonsense must not cause many.
const MAX_FAILED_SEARCHES: usize = 64;

/// In fractions of the font size, from the left end of the baseline, with y pointing down.
#[derive(Clone)]
pub struct Glyph {
    pub path: Path,
    pub advance: f32,
}

impl Glyph {
    /// `None` for a character that the font lacks, or whose outline is empty or damaged.
    pub fn of(face: &FontRef, character: char) -> Option<Self> {
        Self::numbered(face, face.charmap().map(character).filter(|&id| id != GlyphId::NOTDEF)?)
    }

    pub fn numbered(face: &FontRef, id: GlyphId) -> Option<Self> {
        let (size, location, mut pen) = (Size::unscaled(), LocationRef::default(), Pen::default());
        face.outline_glyphs().get(id)?.draw((size, location), &mut pen).ok()?;
        let scale = 1.0 / f32::from(face.metrics(size, location).units_per_em);
        Some(Self {
            path: pen.0.finish()?.transform(Transform::from_scale(scale, -scale))?,
            advance: face.glyph_metrics(size, location).advance_width(id)? * scale,
        })
    }

    /// The fonts are listed on the first call, which most pictures never make.
    pub fn installed(character: char) -> Option<Self> {
        static FONTS: LazyLock<Mutex<InstalledFonts>> = LazyLock::new(|| {
            let mut database = Database::new();
            database.load_system_fonts();
            Mutex::new(InstalledFonts::new(database))
        });
        FONTS.lock().unwrap_or_else(PoisonError::into_inner).glyph(character)
    }
}

struct InstalledFonts {
    database: Database,
    /// Plain faces first. The one that last had a character moves to the front, so that a sentence
    /// is in one font.
    faces: Vec<ID>,
    known: FxHashMap<char, Option<Glyph>>,
    failed_searches: usize,
}

impl InstalledFonts {
    fn new(database: Database) -> Self {
        // That font of macOS has a box for every character.
        let mut faces: Vec<_> =
            database.faces().filter(|face| !face.post_script_name.contains("LastResort")).collect();
        faces.sort_by_key(|&face| {
            let boldness = face.weight.0.abs_diff(Weight::NORMAL.0);
            (face.style != Style::Normal, boldness, &face.post_script_name)
        });
        let faces = faces.into_iter().map(|face| face.id).collect();
        Self { database, faces, known: FxHashMap::default(), failed_searches: 0 }
    }

    fn glyph(&mut self, character: char) -> Option<Glyph> {
        if !self.known.contains_key(&character) {
            let found = self.search(character);
            self.failed_searches += usize::from(found.is_none());
            self.known.insert(character, found);
        }
        self.known[&character].clone()
    }

    fn search(&mut self, character: char) -> Option<Glyph> {
        let read =
            |bytes: &[u8], index| Glyph::of(&FontRef::from_index(bytes, index).ok()?, character);
        let tried = if self.failed_searches < MAX_FAILED_SEARCHES { usize::MAX } else { 1 };
        let mut faces = self.faces.iter().take(tried).enumerate();
        let (place, glyph) = faces
            .find_map(|(place, &id)| Some((place, self.database.with_face_data(id, read)??)))?;
        self.faces[..=place].rotate_right(1);
        Some(glyph)
    }
}

#[derive(Default)]
struct Pen(PathBuilder);

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        self.0.quad_to(control_x, control_y, x, y);
    }

    fn curve_to(&mut self, x0: f32, y0: f32, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.cubic_to(x0, y0, x1, y1, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}

#[cfg(test)]
mod tests {
    use epaint_default_fonts::{NOTO_EMOJI_REGULAR, UBUNTU_LIGHT};

    use super::*;

    #[test]
    fn a_character_comes_from_whichever_installed_font_has_it() {
        let mut database = Database::new();
        for bytes in [UBUNTU_LIGHT, NOTO_EMOJI_REGULAR] {
            database.load_font_data(bytes.to_vec());
        }
        let mut fonts = InstalledFonts::new(database);
        for (character, bytes) in [('Ж', UBUNTU_LIGHT), ('🎤', NOTO_EMOJI_REGULAR)] {
            let expected = Glyph::of(&FontRef::new(bytes).unwrap(), character).unwrap();
            assert_eq!(fonts.glyph(character).unwrap().path, expected.path);
        }
        assert!(fonts.glyph('你').is_none());
    }
}
