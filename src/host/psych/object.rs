//! Size, position, camera and draw order of any object.

use super::scope::{ANY_TAG, ANY_TAG_BUT_TEXT, Scope};
use super::{Call, Functions, property, set_point, sprite, words};
use crate::host::flixel::graphics::Picture;
use crate::host::flixel::{BASIC, OBJECT, SPRITE};
use crate::host::{FLX_G, Host, Obj, Outcome, Value};

const X_AXIS: i32 = 1;
const Y_AXIS: i32 = 16;

/// The sprite at the path in the first argument.
pub fn sprite_at(call: &Call) -> Outcome<Option<Obj>> {
    Ok(call.instance_or_warn(call.str(0), &call.scope.object(call.str(0))?, SPRITE))
}

fn basic_at(call: &Call) -> Outcome<Option<Obj>> {
    Ok(call.instance_or_warn(call.str(0), &call.scope.object(call.str(0))?, BASIC))
}

fn named_sprite(call: &Call, index: usize) -> Outcome<Option<Obj>> {
    Ok(call.instance_or_warn(call.str(index), &call.scope.named(ANY_TAG, call.str(index))?, SPRITE))
}

fn named_object(call: &Call) -> Outcome<Option<Obj>> {
    Ok(call.instance_or_warn(
        call.str(0),
        &call.scope.named(ANY_TAG_BUT_TEXT, call.str(0))?,
        OBJECT,
    ))
}

/// The `FlxAxes` for `x` or `y`; any other word means both.
pub fn axes(word: &str) -> i32 {
    match &*words::normalised(word) {
        "x" => X_AXIS,
        "y" => Y_AXIS,
        _ => X_AXIS | Y_AXIS,
    }
}

/// An object's place in the state's draw order, or -1.
pub fn order_of(scope: &Scope, object: Option<Obj>) -> Outcome<f64> {
    let members = scope.target_state()?.child("members")?;
    Ok(object
        .and_then(|object| members.index_of(&object.into()))
        .map_or(-1.0, |index| index as f64))
}

/// Adds an object in front, or else behind all three characters.
/// [`Host::add_to_stage`] differs: it can miss the character that is drawn first.
pub fn add_below_all_characters(scope: &Scope, object: Value, in_front: bool) -> Outcome {
    let (host, state) = (scope.host, scope.target_state()?);
    let Some(game) = scope.game().filter(|_| !in_front) else {
        return host.invoke(&state, "add", &[object]).map(drop);
    };
    let members = state.child("members")?;
    let fields: &[_] = if game.flag("isDead") {
        &["boyfriend"]
    } else {
        &["gfGroup", "boyfriendGroup", "dadGroup"]
    };
    let lowest = fields.iter().filter_map(|field| members.index_of(&state.field(field))).min();
    host.invoke(&state, "insert", &[lowest.unwrap_or(members.len()).into(), object]).map(drop)
}

fn update_hitbox_if(host: &Host, sprite: &Obj, wanted: bool) -> Outcome {
    if wanted { host.invoke(sprite, "updateHitbox", &[]).map(drop) } else { Ok(()) }
}

/// For the arguments (name, x, y, updateHitbox), where `updateHitbox` is true if left out.
pub fn scale(host: &Host, sprite: &Obj, call: &Call) -> Outcome {
    set_point(host, sprite, "scale", call.num(1), call.num(2))?;
    update_hitbox_if(host, sprite, call.all().get(3).is_none_or(Value::flag))
}

pub fn scroll(host: &Host, object: &Obj, call: &Call) -> Outcome {
    set_point(host, object, "scrollFactor", call.num(1), call.num(2))
}

pub fn set_camera(host: &Host, object: &Obj, call: &Call) -> Outcome {
    host.set(object, "cameras", host.array([call.camera(1)?.into()]))
}

/// A run reads no image's pixels, so this works only on a graphic from `makeGraphic`.
fn pixel_colour(host: &Host, call: &Call) -> Outcome<i32> {
    let Some(graphic) = sprite_at(call)?.and_then(|sprite| sprite.try_child("graphic")) else {
        return Ok(0);
    };
    let is_inside = |side, index| (0..graphic.int(side)).contains(&call.int(index));
    match graphic.native::<Picture>().as_deref() {
        _ if !is_inside("width", 1) || !is_inside("height", 2) => Ok(0),
        Some(Picture::Solid(colour)) => Ok(*colour),
        _ => {
            host.not_simulated(call.name, call.all(), true);
            Ok(0)
        }
    }
}

fn register_measures(functions: &mut Functions) {
    for method in ["getMidpoint", "getGraphicMidpoint", "getScreenPosition"] {
        for (suffix, axis) in [("X", "x"), ("Y", "y")] {
            functions.add(&format!("{method}{suffix}"), move |host, call| {
                sprite_at(call)?.map_or(Ok(0.0), |sprite| {
                    Ok(host.invoke(&sprite, method, &[])?.object()?.num(axis))
                })
            });
        }
    }
    functions.add("getPixelColor", pixel_colour).add("objectsOverlap", |host, call| {
        let Some((first, second)) = named_sprite(call, 0)?.zip(named_sprite(call, 1)?) else {
            return Ok(false);
        };
        Ok(host.invoke(&host.class(FLX_G), "overlap", &[first.into(), second.into()])?.flag())
    });
}

pub(super) fn register(functions: &mut Functions) {
    register_measures(functions);
    functions
        .on("setScrollFactor", named_object, scroll)
        .on("setLuaSpriteScrollFactor", sprite::tagged, scroll)
        .on("scaleObject", sprite_at, scale)
        .on("scaleLuaSprite", sprite::tagged, scale)
        .on("setObjectCamera", sprite_at, set_camera)
        .on("setLuaSpriteCamera", sprite::tagged, set_camera)
        .on("setGraphicSize", sprite_at, |host, sprite, call| {
            host.invoke(sprite, "setGraphicSize", &call.all()[1..3])?;
            update_hitbox_if(host, sprite, call.flag(3))
        })
        .on(
            "updateHitbox",
            |call| named_sprite(call, 0),
            |host, sprite, _| update_hitbox_if(host, sprite, true),
        )
        .add("updateHitboxFromGroup", |host, call| {
            let (member, _) =
                property::member(host, &call.scope.state_field(call.str(0))?, call.int(1))?;
            update_hitbox_if(host, &member.object()?, true)
        })
        .on("setBlendMode", sprite_at, |host, sprite, call| {
            host.set(sprite, "blend", words::blend_mode(call.str(1)))
        })
        .on("screenCenter", sprite_at, |host, sprite, call| {
            host.invoke(sprite, "screenCenter", &[axes(call.str(1)).into()])
        })
        .add("getObjectOrder", |_, call| order_of(&call.scope, basic_at(call)?))
        .on("setObjectOrder", basic_at, |host, object, call| {
            let state = call.scope.target_state()?;
            host.invoke(&state, "remove", &[object.into(), true.into()])?;
            host.invoke(&state, "insert", &[call[1].clone(), object.into()])
        });
}
