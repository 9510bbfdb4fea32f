//! Sparrow and Packer sprite sheets, as Flixel's `FlxAtlasFrames` reads them.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Result;
use super::files::{File, Files};
use super::malformed::{Malformed, Parsed};
use super::xml::{self, Element};
use crate::source::haxe_numbers::{parse_float, parse_int};

#[derive(Clone, Debug, PartialEq)]
pub struct Atlas {
    /// In file order.
    pub frames: Vec<Frame>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    pub name: String,
    /// Its x, y, width and height in the image.
    pub region: [f64; 4],
    /// Where the region is drawn within `size`.
    pub offset: [f64; 2],
    /// Width and height before trimming: what a sprite's `frameWidth` and `frameHeight` become.
    pub size: [f64; 2],
    /// Stored turned a quarter clockwise.
    pub rotated: bool,
    /// Whether it is drawn mirrored from left to right, and upside down.
    pub flipped: [bool; 2],
}

impl Files {
    /// `images/<name>.xml`, if there is one.
    pub fn sparrow_atlas(&self, name: &str) -> Option<Result<Arc<Atlas>>> {
        Some(self.read_sparrow(&self.find_asset(&format!("images/{name}.xml"))?))
    }

    pub fn read_sparrow(&self, file: &File) -> Result<Arc<Atlas>> {
        self.parse_once(file, |file| read(file, sparrow_frames))
    }

    /// `images/<name>.txt`, if there is one.
    pub fn packer_atlas(&self, name: &str) -> Option<Result<Arc<Atlas>>> {
        let file = self.find_asset(&format!("images/{name}.txt"))?;
        Some(self.parse_once(&file, |file| read(file, packer_frames)))
    }
}

fn read(file: &File, frames: fn(&str) -> Parsed<Vec<Frame>>) -> Result<Arc<Atlas>> {
    // Adobe Animate writes a byte order mark, which Haxe takes for text before the first tag.
    let frames = file.parse_as_game(|text| frames(text.trim_start_matches('\u{feff}')))?;
    Ok(Arc::new(Atlas { frames }))
}

/// Of frames with one name only the first is kept. Empty frames take no part in that.
fn sparrow_frames(text: &str) -> Parsed<Vec<Frame>> {
    let (mut frames, mut names) = (Vec::new(), FxHashSet::default());
    for element in xml::children_of_root(text)?.iter().filter(|it| it.name == "SubTexture") {
        let frame = sparrow_frame(element).map_err(|it| Malformed::at(text, element.offset, it))?;
        if frame.region == [0.0; 4] || names.insert(frame.name.clone()) {
            frames.push(frame);
        }
    }
    Ok(frames)
}

fn sparrow_frame(element: &Element) -> std::result::Result<Frame, String> {
    if element.get("width").is_none() && element.get("w").is_some() {
        return Err(
            "the game does not read Sparrow v1 (`w` and `h`); export it as Sparrow v2".into()
        );
    }
    let need =
        |name: &str| element.get(name).ok_or_else(|| format!("this SubTexture has no `{name}`"));
    let float = |name| need(name).map(parse_float);
    let int = |name| need(name).map(whole_number);
    let is_set = |name| element.get(name) == Some("true");
    let name = need("name")?.to_owned();
    let region @ [_, _, width, height] =
        [float("x")?, float("y")?, float("width")?, float("height")?];
    let (is_empty, rotated) = (width == 0.0 || height == 0.0, is_set("rotated"));
    let (offset, size) = match element.get("frameX") {
        Some(_) => (
            [0.0 - int("frameX")?, 0.0 - int("frameY")?],
            [int("frameWidth")?, int("frameHeight")?],
        ),
        None if is_empty => ([0.0; 2], [1.0; 2]),
        None if rotated => ([0.0; 2], [height, width]),
        None => ([0.0; 2], [width, height]),
    };
    Ok(match is_empty {
        true => Frame { name, offset, size, ..Frame::default() },
        false => {
            Frame { name, region, offset, size, rotated, flipped: ["flipX", "flipY"].map(is_set) }
        }
    })
}

fn whole_number(text: &str) -> f64 {
    parse_int(text).unwrap_or(0).into()
}

/// Lines of `name = x y width height`. A number that is missing is 0.
fn packer_frames(text: &str) -> Parsed<Vec<Frame>> {
    let mut names = FxHashSet::default();
    let lines = text.lines().filter_map(|line| line.split_once('='));
    let frames = lines.filter(|(name, _)| names.insert(name.trim())).map(|(name, numbers)| {
        let mut numbers = numbers.trim().split(' ');
        let region = std::array::from_fn(|_| numbers.next().map_or(0.0, whole_number));
        let size = [region[2], region[3]];
        Frame { name: name.trim().to_owned(), region, size, ..Frame::default() }
    });
    Ok(frames.collect())
}
