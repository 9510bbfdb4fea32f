//! Cutscenes and tagged videos.

mod cutscene;
pub mod player;

use super::scope::{Scope, VARIABLES, VIDEOS};
use super::{Call, Functions, asset, dispatch, files, sprite};
use crate::host::{Definitions, Host, Obj, Outcome, PLAY_STATE};

pub const MODCHART_VIDEO: &str = "psych.script.ModchartVideoSprite";

fn find(scope: &Scope, tag: &str) -> Option<Obj> {
    scope
        .entry(VIDEOS, tag)
        .or_else(|| scope.entry(VARIABLES, tag))?
        .instance_of(player::PSYCH_VIDEO_SPRITE)
}

fn tagged(call: &Call) -> Outcome<Option<Obj>> {
    call.scope.host.game()?;
    Ok(call.instance_or_warn(
        call.str(0),
        &find(&call.scope, call.str(0)).into(),
        player::PSYCH_VIDEO_SPRITE,
    ))
}

fn start(host: &Host, call: &Call) -> Outcome<bool> {
    let path = asset(host, "video", &call[0])?;
    if !files::exists(host, &path)? {
        call.warn(format_args!(
            "{path} does not exist, and nothing starts or ends the song in its place"
        ));
        return Ok(false);
    }
    let game = host.game()?;
    host.invoke(&game, "startVideo", call.all())?;
    if call.flag(1) {
        game.store("inCutscene", false);
        game.store("canPause", true);
    }
    Ok(true)
}

fn make(host: &Host, call: &Call) -> Outcome {
    let (Some(game), tag) = (call.song(), call.new_tag(0)) else { return Ok(()) };
    if let Some(earlier) = call.scope.tagged(VIDEOS, &tag)? {
        if earlier.flag("destroyOnUse") {
            host.invoke(&game, "remove", &[(&earlier).into(), true.into()])?;
        }
        host.invoke(&earlier, "destroy", &[])?;
    }
    let (video, x, y) =
        (host.construct(MODCHART_VIDEO, &call.all()[4..])?, call.num(2), call.num(3));
    player::listen(host, &video, player::FORMAT_KNOWN, move |host, video| {
        host.set_xy(video, x, y)
    })?;
    let callbacks = [
        (player::FORMAT_KNOWN, "onVideoFormat"),
        (player::OPENING, "onVideoStart"),
        (player::END, "onVideoFinished"),
    ];
    for (event, callback) in callbacks {
        let (script, tag) = (call.script.clone(), [tag.as_str().into()]);
        player::listen(host, &video, event, move |host, _| {
            dispatch(host, &script, callback, &tag);
            Ok(())
        })?;
    }
    if !call.str(1).is_empty() {
        host.invoke(&video, "load", &[asset(host, "video", &call[1])?])?;
    }
    call.scope.registry(VIDEOS).map(|videos| videos.set_entry(&tag, video))
}

pub(super) fn register(functions: &mut Functions) {
    let controls = [
        ("playVideo", "play"),
        ("pauseVideo", "pause"),
        ("resumeVideo", "resume"),
        ("stopVideo", "stop"),
        ("EndVideo", "destroy"),
    ];
    for (name, method) in controls {
        functions.on(name, tagged, move |host, video, _| host.invoke(video, method, &[]));
    }
    functions.add("startVideo", start).add("makeLuaVideoSprite", make);
}

pub(super) fn define(classes: &mut Definitions) {
    player::define(classes);
    cutscene::define(classes);
    classes.class(MODCHART_VIDEO).init(sprite::apply_antialiasing);
    classes
        .class(PLAY_STATE)
        .method("getLuaVideoObject", |host, _, args| Ok(find(&Scope::of(host, None), args.str(0))));
}
