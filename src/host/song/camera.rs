//! Where the song points its camera, and how its zoom bumps and settles.

use super::character;
use crate::host::flixel::{default_camera, ease, lerp, tween};
use crate::host::{Definitions, Host, Obj, Outcome, PLAY_STATE, Value};

/// Above this zoom the camera does not bump.
pub(super) const MAX_BUMP_ZOOM: f64 = 1.35;

/// The first two numbers of the array in a field.
pub(super) fn pair(object: &Obj, field: &'static str) -> Outcome<(f64, f64)> {
    let array = object.child(field)?;
    Ok((array.item(0).number(), array.item(1).number()))
}

/// Where the camera looks when it is on `dad`, `gf` or `boyfriend`.
pub fn camera_point(host: &Host, game: &Obj, who: &'static str) -> Outcome<(f64, f64)> {
    let character = game.child(who)?;
    let (stage_offset, lead, side) = match who {
        "dad" => ("opponentCameraOffset", (150.0, -100.0), 1.0),
        "gf" => ("girlfriendCameraOffset", (0.0, 0.0), 1.0),
        _ => ("boyfriendCameraOffset", (-100.0, -100.0), -1.0),
    };
    let (middle, own, stage) = (
        character::middle(host, &character)?,
        pair(&character, "cameraPosition")?,
        pair(game, stage_offset)?,
    );
    Ok((middle.0 + lead.0 + (side * own.0 + stage.0), middle.1 + lead.1 + (own.1 + stage.1)))
}

fn aim(host: &Host, game: &Obj, who: &'static str) -> Outcome {
    let (x, y) = camera_point(host, game, who)?;
    game.child("camFollow")?.store_xy(x, y);
    let (camera, zoom) = (default_camera(host)?, if who == "boyfriend" { 1.0 } else { 1.3 });
    if host.is_tutorial() && game.lacks("cameraTwn") && camera.num("zoom") != zoom {
        let beat = host.conductor().num("crochet") / 1000.0;
        let zooming =
            host.tween(&camera, &[("zoom", zoom)], beat, ease::by_name("elasticInOut"))?;
        keep_until_done(game, "cameraTwn", &zooming);
    }
    Ok(())
}

/// Stores a tween in a field, which is cleared when the tween completes.
pub(super) fn keep_until_done(game: &Obj, field: &'static str, running: &Obj) {
    game.store(field, running);
    running.store(
        "onComplete",
        tween::callback(move |host, _| host.game().map(|game| game.store(field, Value::Null))),
    );
}

pub(super) fn focus_on_section(host: &Host, game: &Obj) -> Outcome {
    let Some(section) = host.chart_section(game.int("curSection")) else { return Ok(()) };
    let who = match (section.flag("gfSection") && !game.lacks("gf"), section.flag("mustHitSection"))
    {
        (true, _) => "gf",
        (_, true) => "boyfriend",
        _ => "dad",
    };
    aim(host, game, who)?;
    host.call_on_luas("onMoveCamera", &[who.into()]);
    host.call_on_lscripts("onMoveCamera", &[game.field(who)]);
    Ok(())
}

pub(super) fn bump(host: &Host, game: &Obj, game_zoom: f64, hud_zoom: f64) -> Outcome {
    host.add_to(&default_camera(host)?, "zoom", game_zoom)?;
    host.add_to(&game.child("camHUD")?, "zoom", hud_zoom)
}

/// Moves a state's `camFollowPos` a fraction of the way to its `camFollow`.
pub(super) fn follow(state: &Obj, fraction: f64) -> Outcome {
    let (position, goal, fraction) =
        (state.child("camFollowPos")?, state.child("camFollow")?.xy(), fraction.clamp(0.0, 1.0));
    position.store_xy(
        lerp(position.num("x"), goal.0, fraction),
        lerp(position.num("y"), goal.1, fraction),
    );
    Ok(())
}

pub(super) fn decay_zoom(host: &Host, game: &Obj, elapsed: f64) -> Outcome {
    let kept = (1.0 - elapsed * 3.125 * game.num("camZoomingDecay") * game.num("playbackRate"))
        .clamp(0.0, 1.0);
    for (camera, rest) in
        [(default_camera(host)?, "defaultCamZoom"), (game.child("camHUD")?, "defaultCamHUDZoom")]
    {
        host.set(&camera, "zoom", lerp(game.num(rest), camera.num("zoom"), kept))?;
    }
    Ok(())
}

pub(super) fn define(classes: &mut Definitions) {
    classes
        .class(PLAY_STATE)
        .method("moveCamera", |host, this, args| {
            aim(host, this, if args.flag(0) { "dad" } else { "boyfriend" })
        })
        .method("moveCameraSection", |host, this, _| focus_on_section(host, this))
        .method("snapCamFollowToPos", |_, this, args| {
            ["camFollow", "camFollowPos"].into_iter().try_for_each(|field| {
                this.child(field).map(|it| it.store_xy(args.num(0), args.num(1)))
            })
        })
        .method("cameraFromString", |_, this, args| {
            Ok(this.field(match args.str(0).to_lowercase().trim_start_matches("cam") {
                "video" => "camVideo",
                "hud" => "camHUD",
                "other" => "camOther",
                _ => "camGame",
            }))
        });
}
