//! Measurements of the game's own assets, which stand in for them when no game folder is given.

use std::sync::LazyLock;

use super::table::{non_empty, rows};

pub struct BaseImage {
    /// Of the image, or of an atlas's frames.
    pub size: [u32; 2],
    pub frames: usize,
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
    /// Each name, and whether it loops.
    pub animations: Vec<(&'static str, bool)>,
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

/// The frames of `image` that `prefix` selects, or else its first ones.
pub fn base_image(image: &str, prefix: &str) -> Option<BaseImage> {
    let of_image = || {
        rows(include_str!("../../runtime/catalog/base-images.tsv")).filter(|row| row[0] == image)
    };
    let [_, _, width, height, frames] = of_image()
        .find(|row| format!("{}0000", row[1]).starts_with(prefix))
        .or_else(|| of_image().next())?;
    Some(BaseImage { size: [number(width), number(height)], frames: number(frames) })
}

pub fn base_character(name: &str) -> Option<BaseCharacter> {
    let [_, image, scale, sing_duration, icon, position, camera, colour, flip_x, animations] =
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
        animations: animations
            .split(',')
            .map(|name| (name.trim_end_matches('*'), name.ends_with('*')))
            .collect(),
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
