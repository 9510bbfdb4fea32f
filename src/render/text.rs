//! `FlxText`: letters and their border in a picture of their own, which is then a sprite.

use tiny_skia::{Pixmap, PixmapPaint, Transform};

use super::lettering::{self, Lettering};
use super::sprite::PlacedSprite;
use super::{Scene, channels, point, with_alpha};
use crate::host::Obj;
use crate::host::flixel::text::{GUTTER, Layout};

/// The longest side of a text's picture. A larger text is cut to its visible part.
const MAX_SIDE: f32 = 4_096.0;
const MAX_LETTER_SIZE: f64 = 8_192.0;
/// The most rings that an outline is drawn with. More would look the same.
const MAX_BORDER_STEPS: f32 = 8.0;
/// Filling one segment of a path takes about as long as drawing this many pixels.
const PIXELS_PER_SEGMENT: usize = 30;
/// Of a character that the game leaves out.
const MISSING_ALPHA: f32 = 0.5;

const AROUND: [(f32, f32); 8] = [
    (-1.0, -1.0),
    (1.0, -1.0),
    (1.0, 1.0),
    (-1.0, 1.0),
    (0.0, -1.0),
    (1.0, 0.0),
    (0.0, 1.0),
    (-1.0, 0.0),
];

pub fn draw(scene: &mut Scene, placed: &PlacedSprite, layout: &Layout) -> Option<()> {
    let text = placed.sprite;
    scene.canvas.spend(layout.content.len());
    let seen = placed.view.clip.transform(placed.to_screen.invert()?)?.outset(2.0, 2.0)?;
    let part = placed.whole()?.intersect(&seen)?;
    let corner = (part.left().floor(), part.top().floor());
    let size = ((part.right() - corner.0).min(MAX_SIDE), (part.bottom() - corner.1).min(MAX_SIDE));
    let letters = outline(text, layout, corner, size)?;
    if layout.font.face().is_none() {
        let font = text.text("font");
        let files = scene.host.files();
        let error = files.file(&font).and_then(|file| files.font(&file).err());
        scene.omissions.unreadable.extend(error.map(|error| error.to_string()));
        scene.omissions.fonts.insert(font.rsplit('/').next().unwrap_or_default().to_owned());
    }
    let mut picture = Pixmap::new(size.0.ceil() as u32, size.1.ceil() as u32)?;
    let (copies, shift) = border(text);
    let work = picture.pixels().len() / 4 + letters.segments() * PIXELS_PER_SEGMENT;
    scene.canvas.spend(work * (copies.len() + 1));
    let (shown, missing) = (letters.shown.finish(), letters.missing.finish());
    if let Some(letters) = shown.as_ref().filter(|_| !copies.is_empty()) {
        let (mut edge, colour) = (picture.clone(), channels(text.int("borderColor")));
        for (x, y) in copies {
            lettering::fill(
                &mut edge,
                letters,
                with_alpha(colour, 1.0),
                Transform::from_translate(x, y),
            );
        }
        let paint = PixmapPaint { opacity: colour[3], ..PixmapPaint::default() };
        picture.draw_pixmap(0, 0, edge.as_ref(), &paint, Transform::identity(), None);
    }
    scene.omissions.missing_characters |= missing.is_some();
    for (letters, alpha) in [(shown, 1.0), (missing, MISSING_ALPHA)] {
        let Some(letters) = letters else { continue };
        let colour = with_alpha(channels(text.int("color")), alpha);
        lettering::fill(
            &mut picture,
            &letters,
            colour,
            Transform::from_translate(shift.0, shift.1),
        );
    }
    placed.show_all(scene, &picture, Transform::from_translate(corner.0, corner.1))
}

/// The letters within a window of the text's frame, measured from the window's corner.
fn outline(
    text: &Obj,
    layout: &Layout,
    corner: (f32, f32),
    window: (f32, f32),
) -> Option<Lettering> {
    let size = Some(text.num("size")).filter(|size| (1.0..=MAX_LETTER_SIZE).contains(size))?;
    let (ascent, line_height) = layout.font.ascent_and_line_height();
    let slack_before = match &*text.text("alignment") {
        "center" => 0.5,
        "right" => 1.0,
        _ => 0.0,
    };
    let mut pen = Lettering::default();
    for (index, line) in layout.lines.iter().enumerate() {
        let slack = (layout.size.0 - GUTTER - line.width * size).max(0.0);
        let x = (GUTTER / 2.0 + slack * slack_before).round() as f32 - corner.0;
        let y =
            (GUTTER / 2.0 + (ascent + index as f64 * line_height) * size).round() as f32 - corner.1;
        let size = size as f32;
        if (-size..window.1 + 2.0 * size).contains(&y) {
            pen.write(
                &layout.font,
                size,
                &layout.content[line.span.clone()],
                (x, y),
                window.0 + size,
            );
        }
    }
    Some(pen).filter(|pen| pen.segments() > 0)
}

/// Where Flixel stamps copies of the letters to make the border, and where it then puts the letters.
fn border(text: &Obj) -> (Vec<(f32, f32)>, (f32, f32)) {
    let size = text.num("borderSize") as f32;
    let steps = (size * text.num("borderQuality") as f32).trunc().clamp(1.0, MAX_BORDER_STEPS);
    let (directions, shift): (&[(f32, f32)], _) =
        match text.try_child("borderStyle").and_then(|style| style.enum_name()) {
            Some("OUTLINE") => (&AROUND, (0.0, 0.0)),
            Some("OUTLINE_FAST") => (&AROUND[..4], (0.0, 0.0)),
            Some("SHADOW") => {
                let (x, y) = point(text, "shadowOffset").unwrap_or((1.0, 1.0));
                (&[(1.0, 1.0)], ((1.0 - x) * size, (1.0 - y) * size))
            }
            _ => (&[], (0.0, 0.0)),
        };
    let distances = (1..=steps as u32).map(|step| step as f32 * size / steps);
    let ring = |distance| directions.iter().map(move |(x, y)| (x * distance, y * distance));
    (distances.flat_map(ring).collect(), shift)
}
