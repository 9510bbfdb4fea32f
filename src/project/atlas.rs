//! Sparrow and Packer sprite sheets.

use std::sync::Arc;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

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

fn sparrow_frames(xml: &str) -> Vec<Frame> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().allow_dangling_amp = true;
    let events = std::iter::from_fn(|| reader.read_event().ok().filter(|it| *it != Event::Eof));
    let frames = events.filter_map(|event| match event {
        Event::Start(tag) | Event::Empty(tag) if tag.name().0 == "SubTexture" => {
            Some(sparrow_frame(&tag))
        }
        _ => None,
    });
    frames.collect()
}

fn sparrow_frame(tag: &BytesStart) -> Frame {
    let attributes: Vec<_> = tag.attributes().flatten().collect();
    let get = |name: &str| attributes.iter().find(|it| it.key.0 == name).map(|it| &*it.value);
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

/// Haxe keeps an `&` that starts no known entity, where XML would refuse it.
fn unescape(text: &str) -> String {
    let parts = text.split_inclusive(';').map(|part| {
        let (plain, entity) = part.split_at(part.rfind('&').unwrap_or(part.len()));
        [plain, &quick_xml::escape::unescape(entity).unwrap_or(entity.into())].concat()
    });
    parts.collect()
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
