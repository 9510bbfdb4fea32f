//! `FlxSprite`: a graphic's frames, scale and hitbox.

use super::graphics::{Sheet, frame_objects};
pub use super::sprite_group::update as update_group;
use super::{SPRITE, animation, basic};
use crate::host::{Definitions, Host, Obj, Outcome, Value};

/// Fields of a `ColorTransform`.
pub const MULTIPLIERS: [&str; 3] = ["redMultiplier", "greenMultiplier", "blueMultiplier"];
pub const OFFSETS: [&str; 3] = ["redOffset", "greenOffset", "blueOffset"];

#[inline(always)]
pub fn frame_size(sprite: &Obj) -> (f64, f64) {
    (sprite.num("frameWidth"), sprite.num("frameHeight"))
}

pub fn centre_origin(host: &Host, sprite: &Obj) -> Outcome {
    let (width, height) = frame_size(sprite);
    set_point(host, sprite, "origin", width / 2.0, height / 2.0)
}

pub fn centre_offsets(host: &Host, sprite: &Obj) -> Outcome {
    let (width, height) = frame_size(sprite);
    set_point(
        host,
        sprite,
        "offset",
        (width - sprite.num("width")) / 2.0,
        (height - sprite.num("height")) / 2.0,
    )
}

/// `sprite.<field>.set(x, y)`.
#[inline(always)]
pub fn set_point(host: &Host, sprite: &Obj, field: &'static str, x: f64, y: f64) -> Outcome {
    let point = sprite.child(field)?;
    // Only a sprite group's points have setters.
    if !point.has_native() {
        point.store_xy(x, y);
        return Ok(());
    }
    host.set_xy(&point, x, y)
}

pub fn update_hitbox(host: &Host, sprite: &Obj) -> Outcome {
    let (scale, (width, height)) = (sprite.child("scale")?.xy(), frame_size(sprite));
    sprite.store("width", scale.0.abs() * width);
    sprite.store("height", scale.1.abs() * height);
    centre_offsets(host, sprite)?;
    centre_origin(host, sprite)
}

/// A side of 0 keeps the aspect ratio.
pub fn set_graphic_size(host: &Host, sprite: &Obj, width: f64, height: f64) -> Outcome {
    let (x, y) = (width / sprite.num("frameWidth"), height / sprite.num("frameHeight"));
    match (width <= 0.0, height <= 0.0) {
        (true, true) => Ok(()),
        (no_width, no_height) => set_point(
            host,
            sprite,
            "scale",
            if no_width { y } else { x },
            if no_height { x } else { y },
        ),
    }
}

/// The engine's `setGraphicSize(Std.int(width * factor))`.
pub fn scale_by(host: &Host, sprite: &Obj, factor: f64) -> Outcome {
    set_graphic_size(host, sprite, (sprite.num("width") * factor).trunc(), 0.0)
}

pub fn graphic_midpoint(sprite: &Obj) -> Outcome<(f64, f64)> {
    let ((x, y), (width, height), scale) =
        (sprite.xy(), frame_size(sprite), sprite.child("scale")?.xy());
    Ok((x + width / 2.0 * scale.0, y + height / 2.0 * scale.1))
}

pub(super) fn show_frame(sprite: &Obj, sheet: &Sheet, index: usize) {
    if let Some(frame) = sheet.frames().get(index) {
        sprite.store("frameWidth", frame.size[0].trunc());
        sprite.store("frameHeight", frame.size[1].trunc());
    }
}

/// Makes the hitbox and origin fit a new frame size.
pub(super) fn reset_size(host: &Host, sprite: &Obj, (width, height): (f64, f64)) -> Outcome {
    for (field, value) in
        [("frameWidth", width), ("width", width), ("frameHeight", height), ("height", height)]
    {
        sprite.store(field, value);
    }
    centre_origin(host, sprite)
}

pub fn set_frames(host: &Host, sprite: &Obj, frames: Option<Obj>) -> Outcome {
    host.record_change(sprite, "frames");
    sprite.try_child("animation").inspect(|controller| animation::clear(host, controller));
    sprite.store("graphic", frames.as_ref().map(|frames| frames.field("parent")));
    sprite.store("frames", frames);
    let Some(sheet) = Sheet::of(sprite) else { return Ok(()) };
    animation::set_frame_index(host, &sprite.child("animation")?, 0)?;
    show_frame(sprite, &sheet, 0);
    reset_size(host, sprite, frame_size(sprite))
}

/// With a tile size, the graphic is cut into a grid; a side of 0 makes the tiles square.
pub fn load_graphic(
    host: &Host,
    sprite: &Obj,
    graphic: Option<Obj>,
    tile: Option<[u32; 2]>,
) -> Outcome {
    let Some(graphic) = graphic else { return Ok(()) };
    let [whole_width, whole_height] =
        ["width", "height"].map(|side| graphic.int(side).unsigned_abs());
    let [width, height] = tile.unwrap_or([whole_width, whole_height]);
    let width = if width == 0 { whole_height.min(whole_width) } else { width };
    let height = if height == 0 { width.min(whole_height) } else { height };
    set_frames(host, sprite, host.tiles(&graphic, width, height))
}

pub fn update(host: &Host, this: &Obj, elapsed: f64) -> Outcome {
    basic::update_object(host, this, elapsed)?;
    animation::update(host, &this.child("animation")?, elapsed)?;
    // The game does these two things when it draws a sprite. It crashes if `scale` is null, which
    // assigning a table to it causes, and it gives a sprite without frames Flixel's logo.
    let is_whole = !this.lacks("frames") && this.read("scale", |it| it.as_object().is_some());
    if this.flag("visible") && !is_whole {
        this.child("scale")?;
        load_graphic(host, this, host.placeholder_graphic(), None)?;
    }
    Ok(())
}

pub fn destroy(this: &Obj) {
    basic::destroy_object(this);
    for field in ["animation", "offset", "origin", "scale", "frames", "graphic", "shader", "blend"]
    {
        this.store(field, Value::Null);
    }
}

/// Flixel rounds the rectangle that it is given.
pub(super) fn set_clip_rect(host: &Host, sprite: &Obj, rect: &Value) -> Outcome {
    sprite.store("clipRect", rect);
    rect.as_object().map_or(Ok(()), |rect| host.invoke(rect, "round", &[]).map(drop))
}

fn side(value: i32) -> u32 {
    value.max(0).unsigned_abs()
}

pub(super) fn define(classes: &mut Definitions) {
    classes
        .class(SPRITE)
        .init(|host, this| {
            this.store("animation", animation::controller_for(host, this)?);
            for (field, value) in [("offset", 0.0), ("origin", 0.0), ("scale", 1.0)] {
                this.store(field, host.point(value, value)?);
            }
            Ok(())
        })
        .constructor(|host, this, args| {
            this.store_xy(args.num(0), args.num(1));
            load_graphic(host, this, host.resolve_graphic(&args[2]), None)
        })
        .update(update)
        .action("destroy", |_, this, _| destroy(this))
        .no_effect(&["drawFrame", "graphicLoaded", "updateFramePixels"])
        .setter("clipRect", |host, this, rect| set_clip_rect(host, this, &rect))
        .setter("blend", |host, this, blend| {
            if let Some(name) = blend.as_str() {
                host.warn(format!(
                    "the string '{name}' is no blend mode: use BlendMode.ADD and the like"
                ));
            }
            this.store("blend", blend);
            Ok(())
        });
    define_colour(classes);
    define_graphic(classes);
    classes
        .class(SPRITE)
        .method("setGraphicSize", |host, this, args| {
            set_graphic_size(host, this, args.num(0), args.num(1))
        })
        .method("updateHitbox", |host, this, _| update_hitbox(host, this))
        .method("centerOrigin", |host, this, _| centre_origin(host, this))
        .method("resetSizeFromFrame", |host, this, _| reset_size(host, this, frame_size(this)))
        .method("centerOffsets", |host, this, args| {
            centre_offsets(host, this)?;
            let (x, y) = if args.flag(0) { this.child("offset")?.xy() } else { (0.0, 0.0) };
            host.set_xy(this, this.num("x") + x, this.num("y") + y)
        })
        .method("getGraphicMidpoint", |host, this, args| {
            host.result_point(&args[0], graphic_midpoint(this)?)
        });
}

/// A new colour or alpha replaces the multipliers of the colour transform.
fn update_colour_transform(sprite: &Obj) {
    let Some(transform) = sprite.try_child("colorTransform") else { return };
    for (field, channel) in MULTIPLIERS.into_iter().zip(&sprite.int("color").to_be_bytes()[1..]) {
        transform.store(field, f64::from(*channel) / 255.0);
    }
    transform.store("alphaMultiplier", sprite.field("alpha"));
}

fn recolour(sprite: &Obj, field: &'static str, value: Value) -> Outcome {
    if sprite.field(field) != value {
        sprite.store(field, value);
        update_colour_transform(sprite);
    }
    Ok(())
}

fn define_colour(classes: &mut Definitions) {
    classes
        .class(SPRITE)
        .setter("color", |_, this, colour| recolour(this, "color", colour))
        .setter("alpha", |_, this, alpha| {
            recolour(this, "alpha", alpha.number().clamp(0.0, 1.0).into())
        })
        .getter("colorTransform", |host, this| {
            if this.lacks("colorTransform") {
                this.store("colorTransform", host.allocate("openfl.geom.ColorTransform")?);
                update_colour_transform(this);
            }
            Ok(this.field("colorTransform"))
        })
        .method("setColorTransform", |host, this, args| {
            let channel = |index| (args.num(index).clamp(0.0, 1.0) * 255.0).round() as u8;
            this.store("color", i32::from_be_bytes([0, channel(0), channel(1), channel(2)]));
            host.set(this, "alpha", &args[3])?;
            let transform = host.get(this, "colorTransform")?.object()?;
            let fields =
                [&MULTIPLIERS[..], &["alphaMultiplier"], &OFFSETS, &["alphaOffset"]].concat();
            fields
                .into_iter()
                .zip(args.all())
                .for_each(|(field, value)| transform.store(field, value));
            Ok(())
        });
}

fn copy_graphic(host: &Host, this: &Obj, source: &Obj) -> Outcome {
    set_frames(host, this, source.try_child("frames"))?;
    this.store("antialiasing", source.field("antialiasing"));
    host.invoke(&this.child("animation")?, "copyFrom", &[source.field("animation")]).map(drop)
}

fn define_graphic(classes: &mut Definitions) {
    classes
        .class(SPRITE)
        .setter("frames", |host, this, frames| set_frames(host, this, frames.as_object().cloned()))
        .getter("numFrames", |_, this| Ok(Sheet::of(this).map_or(0, |sheet| sheet.frames().len())))
        .getter("pixels", |_, this| Ok(this.field("graphic")))
        .setter("pixels", |host, this, pixels| {
            load_graphic(host, this, host.resolve_graphic(&pixels), None)
        })
        .getter("_frame", |host, this| host.get(this, "frame"))
        .getter("frame", |host, this| {
            let (Some(frames), Some(controller)) =
                (this.try_child("frames"), this.try_child("animation"))
            else {
                return Ok(Value::Null);
            };
            Ok(frame_objects(host, &frames)?.item(controller.int("frameIndex") as usize))
        })
        .setter("frame", |host, this, frame| {
            let index = frame_objects(host, &this.child("frames")?)?.index_of(&frame).unwrap_or(0);
            animation::set_frame_index(host, &this.child("animation")?, index as i32)
        })
        .chained("loadGraphic", |host, this, args| {
            let tile = args.flag(1).then(|| [side(args.int(2)), side(args.int(3))]);
            load_graphic(host, this, host.resolve_graphic(&args[0]), tile)
        })
        .chained("makeGraphic", |host, this, args| {
            load_graphic(
                host,
                this,
                host.solid_graphic([side(args.int(0)), side(args.int(1))], args.int(2)),
                None,
            )
        })
        .chained("loadGraphicFromSprite", |host, this, args| {
            copy_graphic(host, this, &args.object(0)?)
        })
        .method("clone", |host, this, _| {
            let copy = host.allocate(SPRITE)?;
            copy_graphic(host, &copy, this).map(|()| copy)
        });
}
