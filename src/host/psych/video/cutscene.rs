//! `PlayState.startVideo`, and the full-screen `VideoSprite` that it shows.

use super::player::{self, FLX_VIDEO_SPRITE};
use crate::host::flixel::{BLACK, SCREEN_HEIGHT, SCREEN_WIDTH, default_camera, destroy_object};
use crate::host::psych::{asset, files, set_point, substate};
use crate::host::{Args, Definitions, Host, Obj, Outcome, PLAY_STATE, Value};

const CUTSCENE: &str = "obj.VideoSprite";

fn construct(host: &Host, this: &Obj, args: &Args) -> Outcome {
    for (field, value) in ["videoName", "waiting", "canSkip"].into_iter().zip(args.all()) {
        this.store(field, value);
    }
    set_point(host, this, "scrollFactor", 0.0, 0.0)?;
    substate::put_on_top_camera(host, this)?;
    if !args.flag(1) {
        let cover = host.construct(crate::host::flixel::SPRITE, &[])?;
        host.invoke(
            &cover,
            "makeGraphic",
            &[SCREEN_WIDTH.into(), SCREEN_HEIGHT.into(), BLACK.into()],
        )?;
        this.store("cover", host.invoke(this, "add", &[cover.into()])?);
    }
    let (video, cutscene) = (host.construct(FLX_VIDEO_SPRITE, &[])?, this.clone());
    this.store("videoSprite", host.invoke(this, "add", &[(&video).into()])?);
    player::listen(host, &video, player::END, move |host, _| destroy(host, &cutscene))?;
    let options = args.flag(3).then(|| host.array(["input-repeat=65545".into()]));
    host.invoke(&video, "load", &[args[0].clone(), options.into()]).map(drop)
}

fn destroy(host: &Host, this: &Obj) -> Outcome {
    if this.flag("alreadyDestroyed") {
        return Ok(());
    }
    this.store("alreadyDestroyed", true);
    host.notify(this, "finishCallback", &[])?;
    host.invoke(&host.game()?, "remove", &[this.into()])?;
    destroy_object(this);
    host.invoke(&this.child("videoSprite")?, "destroy", &[]).map(drop)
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
            host.invoke(&this.child("videoSprite")?, method, &[])
        });
    }
}
