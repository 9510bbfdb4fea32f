//! Boxes, backgrounds, health bars, videos and camera shaders.

use super::{ObjectKind, colour, colour_or_white, list, object_of_class};
use crate::host::flixel::{BAR, SCREEN_HEIGHT, SCREEN_WIDTH};
use crate::host::psych::scope::SPRITES;
use crate::host::psych::sprite::MODCHART_SPRITE;
use crate::host::psych::video::{MODCHART_VIDEO, player};
use crate::host::psych::{Call, Functions, asset, object, score, set_point, shader};
use crate::host::{Host, Obj, Outcome, Value};

const RED: i32 = 0xFFFF_0000_u32 as i32;
const GREEN: i32 = 0xFF00_FF00_u32 as i32;

/// A menu's camera is scrolled by half a screen. These objects get a scroll factor of 0, so that it does not move them.
fn pin_in_menu(call: &Call, object: &Obj) -> Outcome {
    if call.scope.in_menu {
        set_point(call.scope.host, object, "scrollFactor", 0.0, 0.0)
    } else {
        Ok(())
    }
}

/// The arguments from index `first` on are x, y, width and height. A side of 1 or less fills the screen.
fn make_box(host: &Host, call: &Call, first: usize, fill: &Value) -> Outcome {
    let Some(fill) = fill.as_str() else { return Ok(()) };
    let sprite = host.construct(MODCHART_SPRITE, &call.all()[first..first + 2])?;
    let (width, height) = (call.num(first + 2), call.num(first + 3));
    if width <= 1.0 || height <= 1.0 {
        pin_in_menu(call, &sprite)?;
    }
    let side = |given: f64, screen: f64| if given > 1.0 { given } else { screen }.into();
    host.invoke(
        &sprite,
        "makeGraphic",
        &[side(width, SCREEN_WIDTH), side(height, SCREEN_HEIGHT), colour(call, fill).into()],
    )?;
    call.scope.registry(SPRITES).map(|sprites| sprites.set_entry(&call.new_tag(0), sprite))
}

fn make_health_bar(host: &Host, call: &Call) -> Outcome {
    let Some(game) = call.song() else { return Ok(()) };
    let model = game.try_child("healthBar");
    let (width, height) = model.as_ref().map_or(Ok((600.0, 20.0)), |bar| host.size_of(bar))?;
    let x = model.map_or((SCREEN_WIDTH - width) / 2.0, |bar| bar.num("x"));
    let y = SCREEN_HEIGHT * if host.prefs().flag("downScroll") { 0.1 } else { 0.9 } + 4.0;
    let direction = host.enum_value("flixel.ui.FlxBarFillDirection", "RIGHT_TO_LEFT");
    let place = [
        (x + call.num(1)).into(),
        (y + call.num(2)).into(),
        direction,
        width.into(),
        height.into(),
    ];
    let bar = host.construct(
        BAR,
        &[&place[..], &[(&game).into(), "health".into(), 0.into(), 2.into()]].concat(),
    )?;
    host.invoke(&bar, "createFilledBar", &[RED.into(), GREEN.into()])?;
    set_point(host, &bar, "scrollFactor", 0.0, 0.0)?;
    host.set(&bar, "cameras", host.array([game.field("camHUD")]))?;
    call.store_as_variable(bar, Some(ObjectKind::HealthBar))
}

/// `setHealthBarColors(tag, left, right)`.
pub fn colour_health_bar(host: &Host, call: &Call) -> Outcome {
    let Some(bar) = call.instance_or_warn(
        call.str(0),
        &call.own_object(ObjectKind::HealthBar, call.str(0)).into(),
        BAR,
    ) else {
        return Ok(());
    };
    score::colour_bar(host, &bar, colour_or_white(call, 1), colour_or_white(call, 2))
}

fn make_video(host: &Host, call: &Call) -> Outcome {
    if call[1].is_null() || call.song().is_none() {
        return Ok(());
    }
    let video = host.construct(MODCHART_VIDEO, &[false.into()])?;
    let option = match call.str(6) {
        looping if looping.eq_ignore_ascii_case("looping") => {
            host.class(player::PSYCH_VIDEO_SPRITE).field("looping")
        }
        other => other.into(),
    };
    if !host
        .invoke(&video, "load", &[asset(host, "video", &call[1])?, host.array([option]).into()])?
        .flag()
    {
        return Ok(());
    }
    host.set_xy(&video, call.num(2), call.num(3))?;
    let size = [call.num(4), call.num(5)];
    if size.iter().all(|side| *side > 0.0) {
        player::listen(host, &video, player::FORMAT_KNOWN, move |host, video| {
            host.invoke(video, "setGraphicSize", &size.map(|side| side.trunc().into()))?;
            host.invoke(video, "updateHitbox", &[]).map(drop)
        })?;
    }
    call.store_as_variable(video, None)
}

fn video(call: &Call) -> Outcome<Option<Obj>> {
    object_of_class(call, call.str(0), player::PSYCH_VIDEO_SPRITE)
}

fn make_shader(host: &Host, call: &Call) -> Outcome<bool> {
    let sources = shader::are_enabled(host).then(|| shader::sources(host, call.str(1)));
    let Some(sources) = sources.flatten() else { return Ok(false) };
    let made = shader::from_sources(host, &sources)?;
    call.es_state().objects.borrow_mut().insert((ObjectKind::Shader, call.str(0).to_owned()), made);
    let known = host.game().and_then(|game| game.child("runtimeShaders")).ok();
    known
        .filter(|known| known.entry(call.str(1)).is_none())
        .inspect(|known| known.set_entry(call.str(1), sources));
    Ok(true)
}

fn set_camera_shader(host: &Host, call: &Call) -> Outcome<bool> {
    let filters = host.array([]);
    for tag in list(&call[1]).iter().map(Value::text) {
        if let Some(made) =
            call.instance_or_warn(&tag, &super::shader(call, &tag).into(), shader::RUNTIME_SHADER)
        {
            filters.push(host.construct(shader::SHADER_FILTER, &[made.into()])?);
        }
    }
    host.invoke(&call.camera(0)?, "setFilters", &[filters.into()]).map(|_| true)
}

pub(super) fn register(functions: &mut Functions) {
    functions
        .add("ColorBox", |host, call| make_box(host, call, 2, &call[1]))
        .add("makeColorBox", |host, call| make_box(host, call, 1, &call[5]))
        .add("BGSprite", |host, call| {
            let sprite = host.construct("obj.BGSprite", &call.all()[1..])?;
            pin_in_menu(call, &sprite)?;
            call.store_as_variable(sprite, None)
        })
        .add("FlxBackdrop", |host, call| {
            let arguments = [asset(host, "image", &call[1])?, object::axes(call.str(4)).into()];
            let backdrop = host.construct("flixel.addons.display.FlxBackdrop", &arguments)?;
            host.set_xy(&backdrop, call.num(2), call.num(3))?;
            pin_in_menu(call, &backdrop)?;
            call.store_as_variable(backdrop, None)
        })
        .add("makeHealthBar", make_health_bar)
        .add("makeVideoSprite", make_video)
        .on("videoPlay", video, |host, video, _| host.invoke(video, "play", &[]))
        .add("makeShader", make_shader)
        .add("setCameraShader", set_camera_shader);
}
