//! Sparrow and Packer sprite sheets.

use std::sync::Arc;

use super::Result;
use super::files::{File, Files};

#[derive(Clone, Debug, PartialEq)]
pub struct Atlas {
    /// In file order.
    pub frames: Vec<Frame>,
}

#[derive(Clone, Debug, PartialEq)]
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
}

impl Files {
    /// `images/<name>.xml`, if there is one.
    pub fn sparrow_atlas(&self, name: &str) -> Option<Result<Arc<Atlas>>> {
        let file = self.find_asset(&format!("images/{name}.xml"))?;
        Some(self.parse_once(&file, |file| read(file, sparrow_frames)))
    }

    /// `images/<name>.txt`, if there is one.
    pub fn packer_atlas(&self, name: &str) -> Option<Result<Arc<Atlas>>> {
        let file = self.find_asset(&format!("images/{name}.txt"))?;
        Some(self.parse_once(&file, |file| read(file, packer_frames)))
    }
}

fn read(file: &File, frames: fn(&str) -> Vec<Frame>) -> Result<Arc<Atlas>> {
    let frames = frames(&file.read_text()?);
    if frames.is_empty() {
        return Err(file.error("the atlas has no frames"));
    }
    Ok(Arc::new(Atlas { frames }))
}

/// Reads tag by tag: Haxe's parser takes much that is not XML, such as a bare `&` in a name.
fn sparrow_frames(xml: &str) -> Vec<Frame> {
    let outside_comments = xml.split("<!--").enumerate().map(|(index, part)| match index {
        0 => part,
        _ => part.split_once("-->").map_or("", |(_, after)| after),
    });
    outside_comments.flat_map(|part| part.split("<SubTexture").skip(1)).map(sparrow_frame).collect()
}

fn sparrow_frame(tag: &str) -> Frame {
    let attributes: Vec<_> = attributes(tag).collect();
    let get = |wanted: &str| attributes.iter().find(|(name, _)| *name == wanted).map(|(_, v)| *v);
    let number = |name: &str| get(name).and_then(|text| text.trim().parse().ok()).unwrap_or(0.0);
    let region = ["x", "y", "width", "height"].map(number);
    let rotated = get("rotated") == Some("true");
    let (offset, size) = match get("frameX") {
        Some(_) => (
            ["frameX", "frameY"].map(|name| 0.0 - number(name)),
            ["frameWidth", "frameHeight"].map(number),
        ),
        None if rotated => ([0.0; 2], [region[3], region[2]]),
        None => ([0.0; 2], [region[2], region[3]]),
    };
    Frame { name: unescape(get("name").unwrap_or("")), region, offset, size, rotated }
}

fn attributes(mut tag: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let (name, rest) = tag.split_once('=').filter(|(name, _)| !name.contains('>'))?;
        let rest = rest.trim_start();
        let quote = rest.chars().next().filter(|c| matches!(c, '"' | '\''))?;
        let (value, rest) = rest[1..].split_once(quote)?;
        tag = rest;
        Some((name.trim(), value))
    })
}

fn unescape(text: &str) -> String {
    [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&apos;", "'"), ("&amp;", "&")]
        .into_iter()
        .fold(text.to_owned(), |text, (entity, plain)| text.replace(entity, plain))
}

/// Lines of `name = x y width height`.
fn packer_frames(text: &str) -> Vec<Frame> {
    let frame = |line: &str| {
        let (name, numbers) = line.split_once('=')?;
        let numbers: Vec<f64> = numbers.split_whitespace().flat_map(str::parse).collect();
        let region = *numbers.first_chunk::<4>()?;
        let size = [region[2], region[3]];
        Some(Frame { name: name.trim().to_owned(), region, offset: [0.0; 2], size, rotated: false })
    };
    text.lines().filter_map(frame).collect()
}
