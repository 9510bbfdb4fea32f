//! What is drawn for an image that is not at hand: a simple shape where the sprite's part is
//! known, and otherwise a box that hides nothing behind it.

use tiny_skia::{Path, PathBuilder, Pixmap, Rect, Transform};

use super::lettering::{self, fill, stroke};
use super::quad::{Blend, Colour, Shading};
use super::sprite::PlacedSprite;
use super::{Scene, channels, with_alpha};
use crate::host::flixel::current_animation;
use crate::host::{CHARACTER, ICON, NOTE, Obj, RECEPTOR, SPLASH};
use crate::project::USUAL_ADVANCE;

/// Left, down, up and right: the colour, and the angle of an arrow that is drawn pointing up.
const LANES: [(i32, f32); 4] =
    [(0xC24B99, -90.0), (0x00E5FF, 180.0), (0x12E605, 0.0), (0xF9393F, 90.0)];
const GREY: Colour = [0.55, 0.64, 0.70, 1.0];
const DARK: Colour = [0.07, 0.08, 0.14, 1.0];
const WHITE: Colour = [1.0; 4];
/// Shapes are designed in a square of this side.
const SIDE: f32 = 100.0;
const MAX_PICTURE_SIDE: f32 = 1_024.0;
const MAX_LABELS: usize = 100;
const LABEL_SIZE: f32 = 13.0;

type Painter = fn(&mut Pixmap, &Obj) -> Option<()>;

pub fn draw(scene: &mut Scene, placed: &PlacedSprite, name: &str) -> Option<()> {
    if let Some(coverage) = scene.canvas.coverage() {
        coverage.doubt();
        return placed.fill(scene, placed.whole()?, WHITE);
    }
    scene.omissions.images.insert(name.to_owned());
    let sprite = placed.sprite;
    if sprite.flag("isSustainNote") {
        return placed.fill(scene, placed.whole()?, lane(sprite).0);
    } else if matches!(name, "healthBar" | "timeBar") {
        return placed.fill(scene, placed.whole()?, with_alpha([0.0; 4], 1.0));
    } else if let Some(word) = word_in(name) {
        return draw_shape(scene, placed, |picture| paint_word(picture, &word));
    }
    let shapes: [(&str, Painter); 5] = [
        (NOTE, paint_arrow),
        (RECEPTOR, paint_arrow),
        (SPLASH, paint_splash),
        (ICON, paint_face),
        (CHARACTER, paint_figure),
    ];
    let Some((class, paint)) = shapes.into_iter().find(|(class, _)| sprite.is_a(class)) else {
        return draw_box(scene, placed, name);
    };
    draw_shape(scene, placed, |picture| paint(picture, sprite));
    match class {
        CHARACTER => draw_box(scene, placed, name),
        SPLASH => None,
        _ => label(scene, placed, name, true),
    }
}

/// A faint tint within an outline, and a label.
pub fn draw_box(scene: &mut Scene, placed: &PlacedSprite, name: &str) -> Option<()> {
    let shading = Shading { blend: Blend::Normal, ..placed.shading };
    let (placed, (width, height)) = (PlacedSprite { shading, ..*placed }, placed.size);
    placed.fill(scene, placed.whole()?, with_alpha(GREY, 0.1));
    let to = placed.to_screen;
    let (thin, flat) = (1.0 / to.sx.hypot(to.ky), 1.0 / to.kx.hypot(to.sy));
    for [x, y, width, height] in [
        [0.0, 0.0, width, flat],
        [0.0, height - flat, width, flat],
        [0.0, 0.0, thin, height],
        [width - thin, 0.0, thin, height],
    ] {
        placed.fill(scene, Rect::from_xywh(x, y, width, height)?, with_alpha(GREY, 0.6));
    }
    label(scene, &placed, name, false)
}

/// Writes a missing image's name, once for each frame, at the corner of its visible part. If
/// another label is there, this one goes below it.
fn label(scene: &mut Scene, placed: &PlacedSprite, name: &str, is_above: bool) -> Option<()> {
    if scene.labels.len() >= MAX_LABELS || scene.labels.iter().any(|(known, _)| known == name) {
        return None;
    }
    let seen = placed.whole()?.transform(placed.to_screen)?.intersect(&placed.view.clip)?;
    let picture = lettering::caption(name, LABEL_SIZE)?;
    let (width, height) = (picture.width() as f32, picture.height() as f32);
    let left = (seen.left() + 2.0).min(scene.canvas.width() as f32 - width).max(0.0);
    let top = (seen.top() + if is_above { -height } else { 2.0 }).max(0.0);
    let is_free = |place: &Rect| scene.labels.iter().all(|(_, it)| it.intersect(place).is_none());
    let rows = (0..=MAX_LABELS).map(|row| top + row as f32 * (height + 1.0));
    let place = rows.filter_map(|top| Rect::from_xywh(left, top, width, height)).find(is_free)?;
    scene.canvas.stamp(&picture, place.left(), place.top(), placed.shading.multiply[3]);
    scene.labels.push((name.to_owned(), place));
    Some(())
}

/// Paints at the size that the sprite has on the screen, so that pixel art's shapes are sharp too.
fn draw_shape(
    scene: &mut Scene,
    placed: &PlacedSprite,
    paint: impl FnOnce(&mut Pixmap) -> Option<()>,
) -> Option<()> {
    let (to, (width, height)) = (placed.to_screen, placed.size);
    let zoom = to.sx.hypot(to.ky).min(MAX_PICTURE_SIDE / width.max(height));
    let mut picture = Pixmap::new((width * zoom).ceil() as u32, (height * zoom).ceil() as u32)?;
    scene.canvas.spend(picture.pixels().len());
    paint(&mut picture)?;
    let placed = PlacedSprite { shading: Shading { is_smooth: true, ..placed.shading }, ..*placed };
    placed.show_all(scene, &picture, Transform::from_scale(1.0 / zoom, 1.0 / zoom))
}

/// Maps the square of side [`SIDE`] to a picture's middle, to fill `share` of its shorter side.
fn centred(picture: &Pixmap, share: f32, angle: f32) -> Transform {
    let (width, height) = (picture.width() as f32, picture.height() as f32);
    let scale = width.min(height) * share / SIDE;
    Transform::from_translate(-SIDE / 2.0, -SIDE / 2.0)
        .post_scale(scale, scale)
        .post_rotate(angle)
        .post_translate(width / 2.0, height / 2.0)
}

fn polygon(corners: &[(u8, u8)]) -> Option<Path> {
    let mut path = PathBuilder::new();
    path.move_to(corners.first()?.0.into(), corners.first()?.1.into());
    corners[1..].iter().for_each(|&(x, y)| path.line_to(x.into(), y.into()));
    path.close();
    path.finish()
}

fn lane(arrow: &Obj) -> (Colour, f32) {
    numbered_lane(arrow.int("noteData").unsigned_abs())
}

fn numbered_lane(number: u32) -> (Colour, f32) {
    let (colour, angle) = LANES[number as usize % LANES.len()];
    (with_alpha(channels(colour), 1.0), angle)
}

fn paint_arrow(picture: &mut Pixmap, arrow: &Obj) -> Option<()> {
    let (own, angle) = lane(arrow);
    let animation = current_animation(arrow).map(|(_, name)| name);
    // The frames of a receptor that lights up are larger, to hold its glow.
    let is_pixel_art = arrow.num("frameWidth") < 50.0;
    let (colour, rim, share) = match animation.as_deref() {
        Some("static") => (GREY, DARK, 1.0),
        Some("pressed") => (own, DARK, 1.0),
        Some("confirm") => (WHITE, own, if is_pixel_art { 1.0 } else { 0.72 }),
        _ if arrow.flag("hitCausesMiss") => (DARK, own, 1.0),
        _ => (own, WHITE, 1.0),
    };
    let path = polygon(&[
        (50, 9),
        (91, 52),
        (78, 64),
        (64, 52),
        (64, 91),
        (36, 91),
        (36, 52),
        (22, 64),
        (9, 52),
    ])?;
    let place = centred(picture, share, angle);
    stroke(picture, &path, DARK, 15.0, place);
    stroke(picture, &path, rim, 8.0, place);
    fill(picture, &path, colour, place);
    Some(())
}

fn paint_splash(picture: &mut Pixmap, splash: &Obj) -> Option<()> {
    let (_, animation) = current_animation(splash)?;
    let (colour, _) = numbered_lane(animation.chars().find_map(|it| it.to_digit(10))?);
    let ray = polygon(&[(50, 0), (54, 8), (50, 22), (46, 8)])?;
    for step in 0..8 {
        let place = centred(picture, 0.7, 22.5 + 45.0 * step as f32);
        fill(picture, &ray, colour, place);
    }
    Some(())
}

fn paint_face(picture: &mut Pixmap, icon: &Obj) -> Option<()> {
    let (head, place) = (PathBuilder::from_circle(50.0, 50.0, 45.0)?, centred(picture, 0.62, 0.0));
    stroke(picture, &head, DARK, 9.0, place);
    fill(picture, &head, GREY, place);
    for x in [42.0, 68.0] {
        fill(picture, &PathBuilder::from_circle(x, 40.0, 6.0)?, DARK, place);
    }
    let is_losing = current_animation(icon).is_some_and(|(it, _)| it.int("curFrame") == 1);
    let (corners, middle) = if is_losing { (74, 62) } else { (62, 76) };
    fill(
        picture,
        &polygon(&[(36, corners), (74, corners), (64, middle), (46, middle)])?,
        DARK,
        place,
    );
    Some(())
}

/// A head and shoulders in the character's health colour.
fn paint_figure(picture: &mut Pixmap, character: &Obj) -> Option<()> {
    let health = character.try_child("healthColorArray")?;
    let channel = |index| (health.item(index).number() / 255.0).clamp(0.0, 1.0) as f32;
    let (width, height) = (picture.width() as f32, picture.height() as f32);
    let (radius, middle) = ((width / 4.0).min(height / 6.0), width / 2.0);
    let (neck, reach) = (height * 0.1 + 2.1 * radius, 1.6 * radius);
    let mut path = PathBuilder::new();
    path.push_circle(middle, height * 0.1 + radius, radius);
    path.move_to(middle - reach, height);
    path.quad_to(middle - reach, neck, middle, neck);
    path.quad_to(middle + reach, neck, middle + reach, height);
    path.close();
    fill(
        picture,
        &path.finish()?,
        [channel(0), channel(1), channel(2), 0.6],
        Transform::identity(),
    );
    Some(())
}

/// The word or digit that one of the game's pop-ups or countdown images shows.
fn word_in(name: &str) -> Option<String> {
    let name = name.trim_start_matches("pixelUI/").trim_end_matches("-pixel");
    let digit = name.strip_prefix("num").filter(|digit| digit.parse::<u8>().is_ok());
    let words = ["sick", "good", "bad", "shit", "combo", "ready", "set", "go", "date"];
    digit.or(words.contains(&name).then_some(name)).map(str::to_uppercase)
}

fn paint_word(picture: &mut Pixmap, word: &str) -> Option<()> {
    let (width, height) = (picture.width() as f32, picture.height() as f32);
    let length = word.len() as f32 * USUAL_ADVANCE as f32;
    let size = (0.85 * width / length).min(height);
    let start = ((width - length * size) / 2.0, height / 2.0 + 0.33 * size);
    let letters = lettering::plain_line(word, size, start)?;
    stroke(picture, &letters, DARK, size * 0.16, Transform::identity());
    stroke(picture, &letters, WHITE, size * 0.04, Transform::identity());
    fill(picture, &letters, WHITE, Transform::identity());
    Some(())
}
