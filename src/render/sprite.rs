//! Where a sprite lands on the screen, and what it shows there.

use tiny_skia::{Pixmap, Rect, Transform};

use super::camera::View;
use super::coverage::Coverage;
use super::quad::{Blend, Colour, Quad, Shading, Texture};
use super::{Scene, channels, point, stand_in, text, with_alpha};
use crate::host::flixel::bar::BarColours;
use crate::host::flixel::graphics::{Picture, Sheet};
use crate::host::flixel::sprite::{MULTIPLIERS, OFFSETS, frame_size};
use crate::host::flixel::text::Layout;
use crate::host::flixel::{BACKDROP, BAR, TEXT, current_animation};
use crate::host::{FLX_VIDEO_SPRITE, Obj};
use crate::project::Frame;

/// A lower alpha changes no pixel. The engine uses such an alpha to hide preloaded sprites.
pub const LEAST_ALPHA: f32 = 0.002;
const LOGO_SIZE: f32 = 16.0;

/// A sprite on one camera. Its own coordinates are those of its untrimmed frame.
pub struct PlacedSprite<'a> {
    pub sprite: &'a Obj,
    pub view: &'a View,
    pub size: (f32, f32),
    pub to_screen: Transform,
    pub shading: Shading,
}

/// Where a sprite lands, which may be off the screen. A text comes with its layout.
pub fn place<'a>(
    view: &'a View,
    sprite: &'a Obj,
    layout: Option<&Layout>,
) -> Option<PlacedSprite<'a>> {
    let narrow = |(width, height): (f64, f64)| (width as f32, height as f32);
    let (frame, origin) = (narrow(frame_size(sprite)), point(sprite, "origin")?);
    let has_frame =
        sprite.is_a(BAR) || sprite.is_a(FLX_VIDEO_SPRITE) || Sheet::of(sprite).is_some();
    let (size, is_centred) = match layout.map(|layout| narrow(layout.size)) {
        // Flixel resizes a changed text as it draws, which centres the origin.
        Some(fitted) => (fitted, sprite.flag("_regen") && fitted != frame),
        None if has_frame => (frame, false),
        None => ((LOGO_SIZE, LOGO_SIZE), true),
    };
    let origin = if is_centred { (size.0 / 2.0, size.1 / 2.0) } else { origin };
    PlacedSprite::new(sprite, view, size, origin)
}

pub fn draw(scene: &mut Scene, view: &View, sprite: &Obj) -> Option<()> {
    scene.canvas.spend(0);
    let alpha = shading_of(sprite, view).multiply[3];
    if alpha < LEAST_ALPHA || alpha.is_nan() {
        return None;
    }
    let (has_shader, is_video) = (has_other_shader(sprite), sprite.is_a(FLX_VIDEO_SPRITE));
    scene.omissions.shaders |= has_shader;
    scene.omissions.videos |= is_video;
    scene
        .canvas
        .coverage()
        .into_iter()
        .filter(|_| has_shader || is_video)
        .for_each(Coverage::doubt);
    let layout = sprite.is_a(TEXT).then(|| scene.host.lay_out(sprite));
    let placed = &place(view, sprite, layout.as_ref())?;
    if !placed.repeats_itself() {
        placed.bounds()?.intersect(&view.clip)?;
    }
    if let Some(layout) = &layout {
        text::draw(scene, placed, layout)
    } else if sprite.is_a(BAR) {
        draw_bar(scene, placed)
    } else if is_video {
        stand_in::draw_box(scene, placed, "video")
    } else if let Some(sheet) = Sheet::of(sprite) {
        draw_graphic(scene, placed, &sheet)
    } else {
        draw_logo(scene, placed)
    }
}

/// The settings of an arrow's own shader, unless a script has replaced it.
fn colour_swap(sprite: &Obj) -> Option<Obj> {
    sprite.try_child("colorSwap").filter(|swap| swap.field("shader") == sprite.field("shader"))
}

fn has_other_shader(sprite: &Obj) -> bool {
    match colour_swap(sprite) {
        Some(swap) => ["hue", "saturation", "brightness"].iter().any(|it| swap.num(it) != 0.0),
        None => !sprite.lacks("shader"),
    }
}

fn shading_of(sprite: &Obj, view: &View) -> Shading {
    // A text's colour is in its letters.
    let (is_text, blend) = (sprite.is_a(TEXT), sprite.field("blend"));
    let colour = if is_text { [1.0; 4] } else { channels(sprite.int("color")) };
    let mut shading = Shading {
        multiply: with_alpha(colour, sprite.num("alpha").clamp(0.0, 1.0) as f32),
        offset: [0.0; 3],
        blend: if blend.is_null() { Blend::Normal } else { Blend::from_engine(blend.int()) },
        is_smooth: sprite.flag("antialiasing") || view.camera.flag("antialiasing"),
    };
    if let Some(transform) = sprite.try_child("colorTransform") {
        shading.offset = OFFSETS.map(|field| transform.num(field) as f32 / 255.0);
        for (multiplier, field) in shading.multiply.iter_mut().zip(MULTIPLIERS).filter(|_| !is_text)
        {
            *multiplier = transform.num(field) as f32;
        }
    }
    if let Some(swap) = colour_swap(sprite) {
        let [flash, alpha] = ["flash", "daAlpha"].map(|it| swap.num(it).clamp(0.0, 1.0) as f32);
        shading = shading.times(with_alpha([1.0 - flash; 4], alpha));
        shading.offset = shading.offset.map(|offset| offset + flash);
    }
    shading.times(view.tint)
}

impl<'a> PlacedSprite<'a> {
    /// `FlxSprite.drawComplex`. `None` for a sprite that was destroyed.
    fn new(sprite: &'a Obj, view: &'a View, size: (f32, f32), origin: (f32, f32)) -> Option<Self> {
        let animation = current_animation(sprite).map(|(animation, _)| animation);
        let flip = |field, side: f32| {
            let is_flipped =
                sprite.flag(field) != animation.as_ref().is_some_and(|it| it.flag(field));
            if is_flipped { (-1.0, side) } else { (1.0, 0.0) }
        };
        let (across, down) = (flip("flipX", size.0), flip("flipY", size.1));
        let (scale, offset) = (point(sprite, "scale")?, point(sprite, "offset")?);
        let factor = point(sprite, "scrollFactor")?;
        let mut to_view = Transform::from_row(across.0, 0.0, 0.0, down.0, across.1, down.1)
            .post_translate(-origin.0, -origin.1)
            .post_scale(scale.0, scale.1)
            .post_rotate((sprite.num("angle") % 360.0) as f32)
            .post_translate(
                sprite.num("x") as f32 - view.scroll.0 * factor.0 - offset.0 + origin.0,
                sprite.num("y") as f32 - view.scroll.1 * factor.1 - offset.1 + origin.1,
            );
        if sprite.flag("pixelPerfectRender") || view.camera.flag("pixelPerfectRender") {
            (to_view.tx, to_view.ty) = (to_view.tx.floor(), to_view.ty.floor());
        }
        let (to_screen, shading) = (to_view.post_concat(view.to_screen), shading_of(sprite, view));
        Some(Self { sprite, view, size, to_screen, shading })
    }

    /// The upright box around it on the screen.
    pub fn bounds(&self) -> Option<Rect> {
        self.whole()?.transform(self.to_screen)
    }

    /// Whether it is a backdrop, which is on the screen wherever it stands.
    pub fn repeats_itself(&self) -> bool {
        self.sprite.is_a(BACKDROP)
    }

    pub fn whole(&self) -> Option<Rect> {
        Rect::from_xywh(0.0, 0.0, self.size.0, self.size.1)
    }

    pub fn fill(&self, scene: &mut Scene, area: Rect, colour: Colour) -> Option<()> {
        self.show(scene, Texture::Solid(colour), area, Transform::identity())
    }

    /// Shows all of a picture. `to_frame` takes its pixels to the sprite's coordinates.
    pub fn show_all(&self, scene: &mut Scene, picture: &Pixmap, to_frame: Transform) -> Option<()> {
        let area = Rect::from_xywh(0.0, 0.0, picture.width() as f32, picture.height() as f32)?;
        self.show(scene, Texture::Image(picture), area, to_frame)
    }

    fn show(
        &self,
        scene: &mut Scene,
        texture: Texture,
        area: Rect,
        to_frame: Transform,
    ) -> Option<()> {
        let area = match self.sprite.try_child("clipRect") {
            Some(clip) => {
                let [x, y, width, height] =
                    ["x", "y", "width", "height"].map(|field| clip.num(field).round() as f32);
                area.intersect(
                    &Rect::from_xywh(x, y, width, height)?.transform(to_frame.invert()?)?,
                )?
            }
            None => area,
        };
        for (x, y) in self.repeats()? {
            if scene.canvas.is_exhausted() {
                break;
            }
            let to_screen = to_frame.post_translate(x, y).post_concat(self.to_screen);
            scene
                .canvas
                .draw(&Quad { texture, area, to_screen, shading: self.shading }, self.view.clip);
        }
        Some(())
    }

    /// Where the frame is drawn: once, or for a backdrop as often as covers the camera.
    fn repeats(&self) -> Option<impl Iterator<Item = (f32, f32)>> {
        let axes = if self.repeats_itself() { self.sprite.int("repeatAxes") } else { 0 };
        let spacing = point(self.sprite, "spacing").unwrap_or_default();
        let step = (self.size.0 + spacing.0, self.size.1 + spacing.1);
        let seen = self.view.clip.transform(self.to_screen.invert()?)?;
        let tiles = |axis: i32, from: f32, to: f32, step: f32| match axes & axis {
            1.. if step > 0.0 => (from / step).floor() as i32..=(to / step).floor() as i32,
            _ => 0..=0,
        };
        let columns = tiles(0x01, seen.left(), seen.right(), step.0);
        let rows = tiles(0x10, seen.top(), seen.bottom(), step.1);
        Some(rows.flat_map(move |row| {
            columns.clone().map(move |column| (column as f32 * step.0, row as f32 * step.1))
        }))
    }
}

fn draw_graphic(scene: &mut Scene, placed: &PlacedSprite, sheet: &Sheet) -> Option<()> {
    let picture = placed.sprite.try_child("frames")?.try_child("parent")?.native::<Picture>()?;
    let (name, file) = match &*picture {
        Picture::Solid(0..=0xFF_FFFF) => return None,
        Picture::Solid(colour) => return placed.fill(scene, placed.whole()?, channels(*colour)),
        Picture::Placeholder => return draw_logo(scene, placed),
        Picture::Image { name, file } => (name, file.as_ref().filter(|_| !sheet.is_stand_in())),
    };
    let Some(image) = file.and_then(|file| scene.image(file)) else {
        return stand_in::draw(scene, placed, name);
    };
    let (frames, index) = (sheet.frames(), placed.sprite.try_child("animation")?.int("frameIndex"));
    let frame = frames.get(index as usize).or(frames.first())?;
    let [x, y, width, height] = frame.region.map(|number| number as f32);
    placed.show(
        scene,
        Texture::Image(&image),
        Rect::from_xywh(x, y, width, height)?,
        atlas_to_frame(frame),
    )
}

/// Maps a point of the atlas's image to the untrimmed, upright frame.
fn atlas_to_frame(frame: &Frame) -> Transform {
    let [x, y, width, _] = frame.region.map(|number| number as f32);
    let turn = match frame.rotated {
        true => Transform::from_row(0.0, -1.0, 1.0, 0.0, 0.0, width),
        false => Transform::identity(),
    };
    let [(scale_x, shift_x), (scale_y, shift_y)] = [0, 1]
        .map(|axis| if frame.flipped[axis] { (-1.0, frame.size[axis] as f32) } else { (1.0, 0.0) });
    turn.pre_translate(-x, -y)
        .post_translate(frame.offset[0] as f32, frame.offset[1] as f32)
        .post_concat(Transform::from_row(scale_x, 0.0, 0.0, scale_y, shift_x, shift_y))
}

/// The colours of Flixel's logo, which a sprite with no graphic shows.
fn draw_logo(scene: &mut Scene, placed: &PlacedSprite) -> Option<()> {
    let half = LOGO_SIZE / 2.0;
    let squares =
        [(0, 0, 0xFFC132), (2, 0, 0xF5274E), (0, 2, 0x3641FF), (2, 2, 0x04CDFB), (1, 1, 0x00B922)];
    squares.into_iter().try_for_each(|(x, y, colour)| {
        let square = Rect::from_xywh(x as f32 * half / 2.0, y as f32 * half / 2.0, half, half)?;
        placed.fill(scene, square, with_alpha(channels(colour), 1.0))
    })
}

fn draw_bar(scene: &mut Scene, placed: &PlacedSprite) -> Option<()> {
    let (bar, (width, height)) = (placed.sprite, placed.size);
    let [empty, filled] = bar.native::<BarColours>()?.0.get().map(channels);
    placed.fill(scene, placed.whole()?, empty);
    let divisions = bar.num("numDivisions").max(1.0);
    let share = (bar.num("value") - bar.num("min")) / bar.num("range");
    let share = ((share * divisions).floor() / divisions) as f32;
    let (is_upright, start, length) = match bar.try_child("fillDirection")?.enum_name()? {
        "RIGHT_TO_LEFT" => (false, 1.0 - share, share),
        "HORIZONTAL_INSIDE_OUT" => (false, (1.0 - share) / 2.0, share),
        "HORIZONTAL_OUTSIDE_IN" => (false, share / 2.0, 1.0 - share),
        "TOP_TO_BOTTOM" => (true, 0.0, share),
        "BOTTOM_TO_TOP" => (true, 1.0 - share, share),
        "VERTICAL_INSIDE_OUT" => (true, (1.0 - share) / 2.0, share),
        "VERTICAL_OUTSIDE_IN" => (true, share / 2.0, 1.0 - share),
        _ => (false, 0.0, share),
    };
    let part = match is_upright {
        true => Rect::from_xywh(0.0, start * height, width, length * height),
        false => Rect::from_xywh(start * width, 0.0, length * width, height),
    };
    placed.fill(scene, part.filter(|_| share > 0.0)?, filled)
}
