//! Making, showing and removing tagged sprites.

use super::scope::{ANY_TAG_BUT_TEXT, Registry, SPRITES};
use super::{Call, Functions, PATHS, asset, object, set_point, words};
use crate::host::flixel::SPRITE;
use crate::host::{Definitions, Host, Obj, Outcome, Value};

pub const MODCHART_SPRITE: &str = "psych.script.ModchartSprite";
const ATLAS_FRAME_MAKER: &str = "animateatlas.AtlasFrameMaker";

/// The sprite whose tag is the first argument.
pub fn tagged(call: &Call) -> Outcome<Option<Obj>> {
    Ok(call.instance_or_warn(call.str(0), &call.scope.tagged(SPRITES, call.str(0))?.into(), SPRITE))
}

/// The first argument as a tag of anything but a text, or as a field of the state.
pub fn named(call: &Call) -> Outcome<Option<Obj>> {
    Ok(call.instance_or_warn(
        call.str(0),
        &call.scope.named(ANY_TAG_BUT_TEXT, call.str(0))?,
        SPRITE,
    ))
}

/// Removes a tagged sprite or text from the state.
pub fn remove_tagged(call: &Call, registry: Registry, tag: &str, destroy: bool) -> Outcome {
    let (host, Some(object)) = (call.scope.host, call.scope.tagged(registry, tag)?) else {
        return Ok(());
    };
    if destroy {
        host.invoke(&object, "kill", &[])?;
    }
    if object.flag("wasAdded") {
        host.invoke(&call.scope.target_state()?, "remove", &[(&object).into(), true.into()])?;
        object.store("wasAdded", false);
    }
    if destroy {
        host.invoke(&object, "destroy", &[])?;
        call.scope.registry(registry)?.remove_entry(tag);
        host.remember_destroyed(tag);
    }
    Ok(())
}

/// Adds a tagged sprite or text to the state, unless it has been added already.
pub fn add_tagged(call: &Call, object: &Obj, in_front: bool) -> Outcome {
    if object.flag("wasAdded") {
        return Ok(());
    }
    match call.scope.in_menu {
        true => {
            drop(call.scope.host.invoke(&call.scope.target_state()?, "add", &[object.into()])?)
        }
        false => call.scope.host.add_to_stage(&object.into(), in_front)?,
    }
    object.store("wasAdded", true);
    Ok(())
}

fn load_frames(host: &Host, sprite: &Obj, image: &Value, format: &str) -> Outcome {
    let format = words::normalised(format);
    let frames = match format.strip_suffix("_noaa").unwrap_or(&format) {
        "texture" | "textureatlas" | "tex" => {
            host.invoke(&host.class(ATLAS_FRAME_MAKER), "construct", std::slice::from_ref(image))?
        }
        _ if matches!(&*format, "packer" | "packeratlas" | "pac") => {
            asset(host, "getPackerAtlas", image)?
        }
        _ => asset(host, "getSparrowAtlas", image)?,
    };
    host.set(sprite, "frames", frames)
}

/// Makes a sprite under the tag, in place of any earlier one. `load_graphic` gives it its image.
fn make(host: &Host, call: &Call, load_graphic: impl FnOnce(&Obj) -> Outcome) -> Outcome {
    let tag = call.new_tag(0);
    remove_tagged(call, SPRITES, &tag, true)?;
    let sprite = host.construct(MODCHART_SPRITE, &call.all()[2..4])?;
    load_graphic(&sprite)?;
    call.scope.registry(SPRITES)?.set_entry(&tag, sprite);
    Ok(())
}

/// An image that has an atlas beside it is loaded as that atlas.
fn load_image(host: &Host, sprite: &Obj, image: &str) -> Outcome {
    let atlas = [format!("images/{image}.xml").into(), "TEXT".into()];
    if host.invoke(&host.class(PATHS), "fileExists", &atlas)?.flag() {
        return load_frames(host, sprite, &image.into(), "sparrow");
    }
    host.invoke(sprite, "loadGraphic", &[asset(host, "image", image)?]).map(drop)
}

fn make_lua_sprite(host: &Host, call: &Call) -> Outcome {
    make(host, call, |sprite| {
        if !call.str(1).is_empty() {
            load_image(host, sprite, call.str(1))?;
        }
        if !call.scope.in_menu {
            return Ok(());
        }
        let factor = |index| if call[index].is_null() { 1.0 } else { call.num(index) };
        set_point(host, sprite, "scrollFactor", factor(4), factor(5))
    })
}

fn make_graphic(host: &Host, sprite: &Obj, call: &Call) -> Outcome<Value> {
    host.invoke(
        sprite,
        "makeGraphic",
        &[call[1].clone(), call[2].clone(), call.colour(call.str(3)).into()],
    )
}

pub(super) fn register(functions: &mut Functions) {
    functions
        .add("makeLuaSprite", make_lua_sprite)
        .add("makeAnimatedLuaSprite", |host, call| {
            make(host, call, |sprite| load_frames(host, sprite, &call[1], call.str(4)))
        })
        .on("loadGraphic", object::sprite_at, |host, sprite, call| {
            if call.str(1).is_empty() {
                return Ok(Value::Null);
            }
            let is_grid = call.int(2) != 0 || call.int(3) != 0;
            let graphic = asset(host, "image", &call[1])?;
            host.invoke(
                sprite,
                "loadGraphic",
                &[graphic, is_grid.into(), call[2].clone(), call[3].clone()],
            )
        })
        .on("loadFrames", object::sprite_at, |host, sprite, call| match call.str(1) {
            "" => Ok(()),
            _ => load_frames(host, sprite, &call[1], call.str(2)),
        })
        .on("makeGraphic", named, make_graphic)
        .on("luaSpriteMakeGraphic", tagged, make_graphic)
        .on("addLuaSprite", tagged, |_, sprite, call| add_tagged(call, sprite, call.flag(1)))
        .add("removeLuaSprite", |_, call| remove_tagged(call, SPRITES, call.str(0), call.flag(1)))
        .add("luaSpriteExists", |_, call| Ok(call.scope.entry(SPRITES, call.str(0)).is_some()))
        .void("precacheImage", |host, call| host.invoke(&host.class(PATHS), "image", call.all()));
}

/// Gives a new sprite the player's choice of antialiasing.
pub fn apply_antialiasing(host: &Host, sprite: &Obj) -> Outcome {
    host.set(sprite, "antialiasing", host.prefs().field("globalAntialiasing"))
}

pub(super) fn define(classes: &mut Definitions) {
    classes.statics(ATLAS_FRAME_MAKER).method("construct", |host, _, args| {
        host.not_simulated("AtlasFrameMaker.construct", &args.all()[..1], false);
        host.animate_atlas(args.str(0))
    });
    classes
        .class(MODCHART_SPRITE)
        .init(apply_antialiasing)
        .constructor(|host, this, args| host.set_xy(this, args.num(0), args.num(1)));
}
