//! Pictures of a run: frames drawn on the CPU as Flixel draws them, and the HTML report.
//!
//! Drawing only reads the host, so a run is the same with and without pictures.

mod camera;
mod canvas;
mod coverage;
mod glyph;
pub mod html;
mod images;
mod lettering;
pub mod listing;
mod quad;
pub mod report;
mod sprite;
mod stand_in;
mod text;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use tiny_skia::Rect;

use crate::host::flixel::{SCREEN_HEIGHT, SCREEN_WIDTH};
use crate::host::{Host, Obj};
use camera::View;
pub use canvas::Canvas;
use images::Images;

/// What the pictures lack.
#[derive(Default)]
pub struct Omissions {
    /// Missing images, which were drawn as boxes or simple shapes.
    images: BTreeSet<String>,
    fonts: BTreeSet<String>,
    unreadable: BTreeSet<String>,
    missing_characters: bool,
    shaders: bool,
    videos: bool,
    is_cut_short: bool,
}

impl Omissions {
    pub fn lacks_images(&self) -> bool {
        !self.images.is_empty()
    }

    /// One sentence for each kind of omission. They hold a mod's file names, so escape them.
    pub fn sentences(&self) -> Vec<String> {
        const MOST_NAMES: usize = 12;
        let listed = |heading: &str, names: &BTreeSet<String>, separator| {
            let mut shown: Vec<_> = names.iter().take(MOST_NAMES).cloned().collect();
            if names.len() > MOST_NAMES {
                shown.push(format!("and {} more", names.len() - MOST_NAMES));
            }
            (!names.is_empty()).then(|| format!("{heading}: {}", shown.join(separator)))
        };
        let said = |is_so: bool, sentence: &str| is_so.then(|| sentence.to_owned());
        let sentences = [
            listed("Images not at hand, drawn as boxes or shapes", &self.images, ", "),
            listed("Fonts not at hand, drawn in a fallback", &self.fonts, ", "),
            listed("Could not be read", &self.unreadable, "; "),
            said(
                self.missing_characters,
                "Characters that their font lacks are drawn faint; the game leaves them out",
            ),
            said(self.shaders, "Shaders are not drawn"),
            said(self.videos, "Videos are not drawn"),
            said(self.is_cut_short, "A frame had too much to draw, and its top layers are missing"),
        ];
        sentences.into_iter().flatten().collect()
    }
}

/// Draws frames, and keeps the decoded images between them.
#[derive(Default)]
pub struct Renderer {
    images: Images,
    pub omissions: Omissions,
}

/// One frame while it is being drawn.
struct Scene<'a> {
    host: &'a Host,
    images: &'a mut Images,
    omissions: &'a mut Omissions,
    canvas: Canvas,
    /// The labels so far, and where each stands.
    labels: Vec<(String, Rect)>,
}

impl Renderer {
    /// The screen as it is after the host's latest frame.
    pub fn draw(&mut self, host: &Host) -> Canvas {
        let mut by_camera: FxHashMap<u32, Vec<Obj>> = FxHashMap::default();
        for drawn in host.on_screen() {
            by_camera.entry(drawn.camera.id()).or_default().push(drawn.sprite);
        }
        let mut scene = Scene {
            host,
            images: &mut self.images,
            omissions: &mut self.omissions,
            canvas: Canvas::new(SCREEN_WIDTH as usize, SCREEN_HEIGHT as usize),
            labels: Vec::new(),
        };
        for view in host.cameras().iter().filter_map(View::of) {
            view.draw(&mut scene, &by_camera.remove(&view.camera.id()).unwrap_or_default());
        }
        scene.omissions.is_cut_short |= scene.canvas.is_exhausted();
        scene.canvas
    }
}

/// Two frames next to each other, each under its caption.
pub fn side_by_side(frames: [(&str, &Canvas); 2]) -> Canvas {
    const HEADER: usize = 44;
    const GAP: usize = 8;
    let (width, height) = (frames[0].1.width(), frames[0].1.height());
    let mut both = Canvas::new(2 * width + GAP, height + HEADER);
    both.clear([40, 44, 52]);
    for (index, (caption, frame)) in frames.into_iter().enumerate() {
        let left = index * (width + GAP);
        both.paste(frame, left, HEADER);
        if let Some(caption) = lettering::caption(caption, 22.0) {
            both.stamp(&caption, left as f32 + 10.0, 8.0, 1.0);
        }
    }
    both
}

fn point(object: &Obj, field: &'static str) -> Option<(f32, f32)> {
    object.try_child(field).map(|point| (point.num("x") as f32, point.num("y") as f32))
}

/// The red, green, blue and alpha of an engine colour, from 0 to 1.
fn channels(colour: i32) -> [f32; 4] {
    let [alpha, red, green, blue] = colour.to_be_bytes();
    [red, green, blue, alpha].map(|channel| f32::from(channel) / 255.0)
}

fn with_alpha([red, green, blue, _]: [f32; 4], alpha: f32) -> [f32; 4] {
    [red, green, blue, alpha]
}
