//! `PlayState.startVideo`, and the full-screen `VideoSprite` that it shows.

use super::player::{self, FLX_VIDEO_SPRITE};
use crate::host::flixel::tween::TWEEN;
use crate::host::flixel::{
    BLACK, SCREEN_HEIGHT, SCREEN_WIDTH, SPRITE, default_camera, destroy_object,
};
use crate::host::psych::scope::VARIABLES;
use crate::host::psych::{asset, files, set_point};
use crate::host::{Args, Definitions, Host, Obj, Outcome, PLAY_STATE, Value};

const CUTSCENE: &str = "obj.VideoSprite";

fn black_cover(host: &Host) -> Outcome<Obj> {
    let cover = host.construct(SPRITE, &[])?;
    host.invoke(&cover, "makeGraphic", &[1.into(), 1.into(), BLACK.into()])?;
    set_point(host, &cover, "scale", SCREEN_WIDTH + 100.0, SCREEN_HEIGHT + 100.0)?;
    host.invoke(&cover, "screenCenter", &[])?;
    Ok(cover)
}

fn construct(host: &Host, this: &Obj, args: &Args) -> Outcome {
    for (field, value) in ["videoName", "waiting", "canSkip"].into_iter().zip(args.all()) {
        this.store(field, value);
    }
    set_point(host, this, "scrollFactor", 0.0, 0.0)?;
    host.set(this, "cameras", host.array([host.game()?.field("camVideo")]))?;
    if !args.flag(1) {
        this.store("cover", host.invoke(this, "add", &[black_cover(host)?.into()])?);
    }
    let (video, cutscene) = (host.construct(FLX_VIDEO_SPRITE, &[])?, this.clone());
    video.store("antialiasing", host.prefs().field("globalAntialiasing"));
    this.store("videoSprite", host.invoke(this, "add", &[(&video).into()])?);
    if !args.flag(3) {
        player::listen(host, &video, player::END, move |host, _| destroy(host, &cutscene))?;
    }
    player::listen(host, &video, player::FORMAT_KNOWN, |host, video| {
        host.invoke(video, "setGraphicSize", &[SCREEN_WIDTH.into()])?;
        host.invoke(video, "updateHitbox", &[])?;
        host.invoke(video, "screenCenter", &[]).map(drop)
    })?;
    let options = args.flag(3).then(|| host.array(["input-repeat=65545".into()]));
    host.invoke(&video, "load", &[args[0].clone(), options.into()]).map(drop)
}

fn destroy(host: &Host, this: &Obj) -> Outcome {
    if this.flag("alreadyDestroyed") {
        return Ok(());
    }
    this.store("alreadyDestroyed", true);
    let (game, video) = (host.game()?, this.child("videoSprite")?);
    for target in [this, &video] {
        host.invoke(&host.class(TWEEN), "cancelTweensOf", &[target.into()])?;
    }
    let (variables, tag) = (game.child(VARIABLES)?, this.text("scriptTag"));
    if variables.entry(&tag) == Some(this.into()) {
        variables.remove_entry(&tag);
    }
    if game.field("videoCutscene") == this.into() {
        game.store("videoCutscene", Value::Null);
    }
    host.invoke(&game, "remove", &[this.into()])?;
    destroy_object(this);
    host.invoke(&video, "destroy", &[])?;
    this.store("cover", Value::Null);
    this.store("videoSprite", Value::Null);
    host.notify(this, "finishCallback", &[])
}

fn continue_song(host: &Host, _: &[Value]) -> Outcome<Value> {
    let game = host.game()?;
    if game.flag("generatedMusic") && !game.flag("endingSong") && !game.flag("isCameraOnForcedPos")
    {
        host.invoke(&game, "moveCameraSection", &[])?;
        host.invoke(&default_camera(host)?, "snapToTarget", &[])?;
    }
    game.store("videoCutscene", Value::Null);
    game.store("canPause", false);
    game.store("inCutscene", false);
    host.invoke(&game, "startAndEnd", &[])
}

fn start(host: &Host, game: &Obj, args: &Args) -> Outcome<Option<Obj>> {
    game.store("inCutscene", true);
    game.store("canPause", false);
    let path = asset(host, "video", &args[0])?;
    if !files::exists(host, &path)? {
        host.error(format!("Video not found: {path}"));
        return Ok(None);
    }
    let cutscene =
        host.construct(CUTSCENE, &[path, args[1].clone(), args[2].clone(), args[3].clone()])?;
    if !args.flag(1) {
        cutscene.store("finishCallback", Value::function(continue_song));
    }
    cutscene.store("scriptTag", &args[0]);
    game.child(VARIABLES)?.set_entry(args.str(0), &cutscene);
    game.store("videoCutscene", host.invoke(game, "add", &[(&cutscene).into()])?);
    if args.flag(4) {
        host.invoke(&cutscene.child("videoSprite")?, "play", &[])?;
    }
    Ok(Some(cutscene))
}

pub(super) fn define(classes: &mut Definitions) {
    classes.class(PLAY_STATE).method("startVideo", start);
    let cutscene = classes.class(CUTSCENE);
    cutscene.constructor(construct).method("destroy", |host, this, _| destroy(host, this));
    for method in ["pause", "resume"] {
        cutscene.method(method, move |host, this, _| {
            this.try_child("videoSprite").map(|video| host.invoke(&video, method, &[])).transpose()
        });
    }
}
