//! Measurements of the game's own assets, which stand in for them when no game folder is given.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use super::table::{non_empty, rows};

pub struct BaseFrame {
    pub name: String,
    /// Width and height before trimming.
    pub size: [f64; 2],
}

pub struct BaseAnimation {
    pub name: &'static str,
    pub prefix: &'static str,
    pub fps: f64,
    pub loops: bool,
    pub offsets: [f64; 2],
    pub indices: Vec<i32>,
}

pub struct BaseCharacter {
    pub image: &'static str,
    pub scale: f64,
    pub sing_duration: f64,
    pub icon: &'static str,
    pub position: [f64; 2],
    pub camera_position: [f64; 2],
    pub health_colour: [i32; 3],
    pub flip_x: bool,
    pub no_antialiasing: bool,
    pub animations: Vec<BaseAnimation>,
}

pub struct BaseStage {
    pub zoom: f64,
    pub is_pixel: bool,
    /// Boyfriend, girlfriend and opponent.
    pub positions: [[f64; 2]; 3],
    pub camera_offsets: [[f64; 2]; 3],
}

fn number<T: std::str::FromStr + Default>(cell: &str) -> T {
    cell.parse().unwrap_or_default()
}

fn numbers<T: std::str::FromStr + Default, const N: usize>(cell: &str) -> [T; N] {
    let mut parts = cell.split(',');
    std::array::from_fn(|_| number(parts.next().unwrap_or("")))
}

/// The width and height of `images/<image>.png`.
pub fn base_image_size(image: &str) -> Option<[u32; 2]> {
    let [_, width, height] = rows(include_str!("../../runtime/catalog/base-images.tsv"))
        .find(|row| row[0].eq_ignore_ascii_case(image))?;
    Some([width, height].map(number))
}

/// The frames of `images/<image>.<extension>`, in file order. A row holds frames of one size whose
/// numbers count up: `idle`, `0008`, 2 stands for `idle0008` and `idle0009`.
pub fn base_frames(image: &str, extension: &str) -> Vec<BaseFrame> {
    static ROWS: LazyLock<Vec<[&str; 7]>> =
        LazyLock::new(|| rows(include_str!("../../runtime/catalog/base-frames.tsv")).collect());
    let of_atlas =
        ROWS.iter().filter(|row| row[0].eq_ignore_ascii_case(image) && row[1] == extension);
    let frames = of_atlas.flat_map(|&[_, _, name, first, count, width, height]| {
        (0..number::<usize>(count)).map(move |index| BaseFrame {
            name: match first.len() {
                0 => name.to_owned(),
                digits => format!("{name}{:0digits$}", number::<usize>(first) + index),
            },
            size: [width, height].map(number),
        })
    });
    frames.collect()
}

/// Milliseconds of the audio at a key such as `sounds/intro1.ogg`.
pub fn base_sound_length(key: &str) -> Option<f64> {
    let [_, samples, rate] = rows(include_str!("../../runtime/catalog/base-sounds.tsv"))
        .find(|row| row[0].eq_ignore_ascii_case(key))?;
    Some(number::<f64>(samples) * 1000.0 / number::<f64>(rate))
}

/// The code points that a font of the game has, in ascending ranges. `font` is as a text holds it:
/// `assets/fonts/vcr.ttf`, or the name of Flixel's default font.
pub fn base_font_characters(font: &str) -> Option<Vec<RangeInclusive<u32>>> {
    let [_, ranges] = rows(include_str!("../../runtime/catalog/base-fonts.tsv"))
        .find(|row| row[0].eq_ignore_ascii_case(font))?;
    let range = |range: &str| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        Some(u32::from_str_radix(first, 16).ok()?..=u32::from_str_radix(last, 16).ok()?)
    };
    ranges.split(' ').map(range).collect()
}

fn base_animations(character: &str) -> Vec<BaseAnimation> {
    rows(include_str!("../../runtime/catalog/base-animations.tsv"))
        .filter(|row| row[0] == character)
        .map(|[_, name, prefix, fps, loops, offsets, indices]| BaseAnimation {
            name,
            prefix,
            fps: number(fps),
            loops: loops == "yes",
            offsets: numbers(offsets),
            indices: indices.split_terminator(',').map(number).collect(),
        })
        .collect()
}

pub fn base_character(name: &str) -> Option<BaseCharacter> {
    let [_, image, scale, sing_duration, icon, position, camera, colour, flip_x, is_jagged] =
        rows(include_str!("../../runtime/catalog/base-characters.tsv"))
            .find(|row| row[0] == name)?;
    Some(BaseCharacter {
        image,
        scale: number(scale),
        sing_duration: number(sing_duration),
        icon,
        position: numbers(position),
        camera_position: numbers(camera),
        health_colour: numbers(colour),
        flip_x: flip_x == "yes",
        no_antialiasing: is_jagged == "yes",
        animations: base_animations(name),
    })
}

pub fn base_stage(name: &str) -> Option<BaseStage> {
    let row = rows::<9>(include_str!("../../runtime/catalog/base-stages.tsv"))
        .find(|row| row[0] == name)?;
    let points = |first: usize| [0, 1, 2].map(|index| numbers(row[first + index]));
    Some(BaseStage {
        zoom: number(row[1]),
        is_pixel: row[2] == "yes",
        positions: points(3),
        camera_offsets: points(6),
    })
}

/// The one stage that has the scenery for this event. On any other, loading the event crashes.
pub fn stage_of_event(event: &str) -> Option<&'static str> {
    match event {
        "Philly Glow" => Some("philly"),
        "Dadbattle Spotlight" => Some("stage"),
        _ => None,
    }
}

/// Flixel's name and code of each key.
pub fn keys() -> impl Iterator<Item = (&'static str, i32)> {
    static KEYS: LazyLock<Vec<(&str, i32)>> = LazyLock::new(|| {
        rows(include_str!("../../runtime/catalog/keys.tsv"))
            .map(|[name, code]| (name, number(code)))
            .collect()
    });
    KEYS.iter().copied()
}

/// A sprite that the engine itself puts on one of its stages.
pub struct Scenery {
    pub image: &'static str,
    pub position: [f64; 2],
    pub scroll: [f64; 2],
    pub scale: f64,
    /// The field of `PlayState` that holds it.
    pub field: Option<&'static str>,
    pub animation: Option<&'static str>,
    /// Left out at low quality.
    pub is_detail: bool,
}

pub fn base_scenery(stage: &str) -> impl Iterator<Item = Scenery> {
    let of_stage = rows(include_str!("../../runtime/catalog/base-scenery.tsv"))
        .filter(move |row| row[0] == stage);
    of_stage.map(|[_, image, position, scroll, scale, field, animation, detail]| Scenery {
        image,
        position: numbers(position),
        scroll: numbers(scroll),
        scale: number(scale),
        field: non_empty(field),
        animation: non_empty(animation),
        is_detail: detail == "yes",
    })
}
