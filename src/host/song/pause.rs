//! Pausing: what stops when a substate opens, and what resumes when it closes.

use super::store_all;
use crate::host::flixel::input::Status;
use crate::host::flixel::request_substate;
use crate::host::script::STOP;
use crate::host::{Definitions, Host, Obj, Outcome, PLAY_STATE, Value};

const PAUSE_MENU: &str = "substates.PauseSubState";

pub(super) fn pause_audio(host: &Host, game: &Obj) -> Outcome {
    host.invoke(&host.music()?, "pause", &[])?;
    host.on_vocals(game, "pause")
}

pub(super) fn align_vocals(host: &Host, game: &Obj) -> Outcome {
    host.on_vocals(game, "pause")?;
    let position = host.song_position();
    let vocals = [game.try_child("vocals"), game.try_child("opponentVocals")];
    for sound in vocals.iter().flatten().filter(|sound| position <= sound.num("length")) {
        sound.store("time", position);
        sound.store("pitch", game.field("playbackRate"));
    }
    host.on_vocals(game, "play")
}

/// `resyncVocals`: sets the song's position to the music's. Music that has ended starts again from
/// its beginning.
pub(super) fn resync(host: &Host, game: &Obj) -> Outcome {
    if !game.lacks("finishTimer") {
        return Ok(());
    }
    let music = host.music()?;
    host.invoke(&music, "play", &[])?;
    music.store("pitch", game.field("playbackRate"));
    host.conductor().store("songPosition", music.field("time"));
    align_vocals(host, game)
}

/// A pause stops only these timers and tweens. One that a script starts through Flixel runs on,
/// unless it is put into `modchartTweens` or `modchartTimers`.
fn set_timers_and_tweens_active(host: &Host, game: &Obj, active: bool) -> Outcome {
    let timers = ["startTimer", "finishTimer"]
        .map(|field| game.try_child(field).filter(|timer| !timer.flag("finished")));
    let colour_tweens =
        super::CHARACTER_FIELDS.map(|[who, ..]| game.try_child(who)?.try_child("colorTween"));
    let mut paused_objects: Vec<Obj> = timers
        .into_iter()
        .chain(colour_tweens)
        .chain([game.try_child("songSpeedTween")])
        .flatten()
        .collect();
    for registry in ["modchartTweens", "modchartTimers"] {
        for (_, timer_or_tween) in game.child(registry)?.entries() {
            paused_objects.push(timer_or_tween.object()?);
        }
    }
    paused_objects.iter().try_for_each(|timer_or_tween| host.set(timer_or_tween, "active", active))
}

pub(super) fn open_substate(host: &Host, game: &Obj, substate: Value) -> Outcome {
    if game.flag("paused") {
        pause_audio(host, game)?;
        set_timers_and_tweens_active(host, game, false)?;
    }
    request_substate(game, substate);
    Ok(())
}

fn close_substate(host: &Host, game: &Obj) -> Outcome {
    if game.flag("paused") {
        if !game.flag("startingSong") {
            resync(host, game)?;
        }
        set_timers_and_tweens_active(host, game, true)?;
        game.store("paused", false);
        host.call_on_all("onResume", &[]);
    }
    game.store("_requestSubStateReset", true);
    Ok(())
}

pub(super) fn open_menu(host: &Host, game: &Obj) -> Outcome {
    let answers = [host.call_on_lscripts("onPause", &[]), host.call_on_luas("onPause", &[])];
    if answers.iter().rfind(|answer| !answer.is_null()).and_then(Value::as_str) == Some(STOP) {
        return Ok(());
    }
    store_all(
        game,
        [
            ("persistentUpdate", false.into()),
            ("persistentDraw", true.into()),
            ("paused", true.into()),
        ],
    );
    start_menu_tweens(host)?;
    open_substate(host, game, host.allocate(PAUSE_MENU)?.into())
}

/// The menu fades in its backdrop, its shade and three labels, and then slides in each entry.
fn start_menu_tweens(host: &Host) -> Outcome {
    let fades = [(0.5, 0.0), (0.4, 0.0), (0.4, 0.3), (0.4, 0.5), (0.4, 0.7)];
    let offers_difficulties = host.class("backend.CoolUtil").child("difficulties")?.len() > 1;
    let slides =
        (0..5 + i32::from(offers_difficulties)).map(|entry| (0.5 + f64::from(entry) * 0.1, 0.2));
    fades
        .into_iter()
        .chain(slides)
        .try_for_each(|(seconds, delay)| host.placeholder_tween(seconds, delay).map(drop))
}

pub(super) fn define(classes: &mut Definitions) {
    classes
        .class(PLAY_STATE)
        .method("openSubState", |host, this, args| open_substate(host, this, args[0].clone()))
        .method("closeSubState", |host, this, _| close_substate(host, this))
        .method("openPauseMenu", |host, this, _| open_menu(host, this))
        .method("resyncVocals", |host, this, _| resync(host, this));
    // Only the menu's first entry, Resume, is simulated.
    classes.class(PAUSE_MENU).constructor(|_, _, _| Ok(())).update(|host, this, elapsed| {
        this.increase("cantUnpause", -elapsed);
        let resumes = this.num("cantUnpause") <= 0.0 && host.control("accept", Status::JustPressed);
        if resumes { host.invoke(this, "close", &[]).map(drop) } else { Ok(()) }
    });
    classes.statics(PAUSE_MENU).method("restartSong", |host, _, args| {
        let game = host.game()?;
        game.store("paused", true);
        [host.music()?, game.child("vocals")?].iter().for_each(|sound| sound.store("volume", 0));
        if args.flag(0) {
            host.switch_state(None);
            return Ok(());
        }
        super::transition::switch_state(host, None)
    });
}
