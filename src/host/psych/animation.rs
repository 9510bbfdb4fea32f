//! Adding and playing animations.

use super::scope::{ANY_TAG_BUT_TEXT, SPRITES};
use super::sprite::{MODCHART_SPRITE, named, tagged};
use super::{Call, Finder, Functions, character, object_at, set_point};
use crate::host::model::parse_int;
use crate::host::{Host, Obj, Outcome, Value};

fn controller(host: &Host, sprite: &Obj) -> Outcome<Obj> {
    object_at(host, sprite, &["animation"])
}

/// Adds the animation named first in `arguments`, and plays it if none is playing.
pub fn add(host: &Host, sprite: &Obj, method: &str, arguments: &[Value]) -> Outcome {
    let controller = controller(host, sprite)?;
    host.invoke(&controller, method, arguments)?;
    if host.get(&controller, "curAnim")?.is_null() {
        host.invoke(&controller, "play", &[arguments[0].clone(), true.into()])?;
    }
    Ok(())
}

fn add_by_indices(host: &Host, sprite: &Obj, call: &Call, looped: bool) -> Outcome {
    let indices = call.str(3).trim().split(',').map(|index| parse_int(index).unwrap_or(0).into());
    let (indices, postfix) = (host.array(indices).into(), "".into());
    add(
        host,
        sprite,
        "addByIndices",
        &[call[1].clone(), call[2].clone(), indices, postfix, call[4].clone(), looped.into()],
    )
}

fn play(host: &Host, sprite: &Obj, call: &Call) -> Outcome {
    let (controller, arguments) = (controller(host, sprite)?, &call.all()[1..]);
    if host.invoke(&controller, "getByName", &arguments[..1])?.is_null() {
        call.warn(format_args!("`{}` has no animation '{}'", call.str(0), call.str(1)));
        return Ok(());
    }
    if sprite.is_a(character::CHARACTER) {
        return host.invoke(sprite, "playAnim", arguments).map(drop);
    }
    host.invoke(&controller, "play", arguments)?;
    let is_tagged = || call.scope.lua_object(ANY_TAG_BUT_TEXT, call.str(0)).is_some();
    let offsets =
        sprite.try_child("animOffsets").filter(|_| sprite.is_a(MODCHART_SPRITE) && is_tagged());
    let Some(offset) = offsets.and_then(|offsets| offsets.entry(call.str(1))) else {
        return Ok(());
    };
    let offset = offset.object()?;
    set_point(host, sprite, "offset", offset.item(0).number(), offset.item(1).number())
}

fn add_offset(host: &Host, call: &Call) -> Outcome<bool> {
    if let Some(sprite) = call.scope.tagged(SPRITES, call.str(0))? {
        sprite
            .child("animOffsets")?
            .set_entry(call.str(1), host.floats(&[call.num(2), call.num(3)]));
        return Ok(true);
    }
    let character = call.instance_or_warn(
        call.str(0),
        &call.scope.state_field(call.str(0))?,
        character::CHARACTER,
    );
    Ok(character
        .map(|character| host.invoke(&character, "addOffset", &call.all()[1..]))
        .transpose()?
        .is_some())
}

pub(super) fn register(functions: &mut Functions) {
    let plain: [(&str, Finder, &str); 3] = [
        ("addAnimation", named, "add"),
        ("addAnimationByPrefix", named, "addByPrefix"),
        ("luaSpriteAddAnimationByPrefix", tagged, "addByPrefix"),
    ];
    for (name, find, method) in plain {
        functions
            .on(name, find, move |host, sprite, call| add(host, sprite, method, &call.all()[1..]));
    }
    let by_indices: [(&str, Finder, bool); 3] = [
        ("addAnimationByIndices", named, false),
        ("addAnimationByIndicesLoop", named, true),
        ("luaSpriteAddAnimationByIndices", tagged, false),
    ];
    for (name, find, looped) in by_indices {
        functions
            .on(name, find, move |host, sprite, call| add_by_indices(host, sprite, call, looped));
    }
    functions
        .on("playAnim", named, play)
        .add("addOffset", add_offset)
        .on("objectPlayAnimation", named, |host, sprite, call| {
            let arguments = [call[1].clone(), call[2].clone(), false.into(), call[3].clone()];
            host.invoke(&controller(host, sprite)?, "play", &arguments)
        })
        .on("luaSpritePlayAnimation", tagged, |host, sprite, call| {
            host.invoke(&controller(host, sprite)?, "play", &call.all()[1..])
        });
}
