//! The countdown, the start of the music, and seeking.

use super::{PIXEL_ZOOM, character, hits, receptor, store_all};
use crate::catalog::Dialect;
use crate::host::flixel::{SPRITE, each_alive, ease, sprite, tween};
use crate::host::script::{Broadcast, STOP};
use crate::host::{Definitions, Host, Obj, Outcome, PLAY_STATE, Value};
use crate::project::song_path;

pub(super) const BEATS: f64 = 5.0;

const MIDDLE_SCROLL_MODIFIERS: [(&str, f64, i32); 6] = [
    ("transform0X", -320.0, 1),
    ("transform1X", -320.0, 1),
    ("transform2X", 320.0, 1),
    ("transform3X", 320.0, 1),
    ("alpha", 0.6, 1),
    ("opponentSwap", 0.5, -1),
];

/// The field, image and pixel image of the sprites of ticks 1 to 3.
const COUNTDOWN_IMAGES: [[&str; 3]; 3] = [
    ["countdownReady", "ready", "pixelUI/ready-pixel"],
    ["countdownSet", "set", "pixelUI/set-pixel"],
    ["countdownGo", "go", "pixelUI/date-pixel"],
];

pub(super) fn start(host: &Host, game: &Obj) -> Outcome {
    if game.flag("startedCountdown") {
        host.call_on_all("onStartCountdown", &[]);
        return Ok(());
    }
    game.store("inCutscene", false);
    if host.broadcast(Dialect::Lua, "onStartCountdown", &[], Broadcast::HONOURING_STOPS).as_str()
        == Some(STOP)
    {
        return Ok(());
    }
    let start_time = host.class(PLAY_STATE).num("startOnTime");
    if game.flag("skipCountdown") || start_time > 0.0 {
        game.store("skipArrowStartTween", true);
    }
    create_receptors(host, game)?;
    let beat = host.conductor().num("crochet");
    game.store("startedCountdown", true);
    host.conductor().store("songPosition", -beat * BEATS);
    host.set_on_luas("startedCountdown", true);
    host.call_on_luas("onCountdownStarted", &[]);
    if start_time > 0.0 {
        clear_notes_before(host, game, start_time)?;
        return seek(host, game, start_time - 350.0);
    }
    if game.flag("skipCountdown") {
        return seek(host, game, 0.0);
    }
    let timer = host.start_timer(beat / 1000.0 / game.num("playbackRate"), BEATS as i32, tick)?;
    game.store("startTimer", timer);
    Ok(())
}

fn create_receptors(host: &Host, game: &Obj) -> Outcome {
    receptor::generate(host, game, false)?;
    receptor::generate(host, game, true)?;
    let (manager, sides) = (game.child("modManager")?, host.array([]));
    for (group, side) in [("playerStrums", "Player"), ("opponentStrums", "Opponent")] {
        let members = game.child(group)?.child("members")?;
        for (lane, receptor) in members.objects().iter().enumerate() {
            host.set_on_luas(&format!("default{side}StrumX{lane}"), receptor.field("x"));
            host.set_on_luas(&format!("default{side}StrumY{lane}"), receptor.field("y"));
            host.invoke(&manager, "syncComposition", &[receptor.into()])?;
        }
        sides.push(members);
    }
    manager.store("receptors", sides);
    host.call_on_all("preModifierRegister", &[]);
    host.invoke(&manager, "registerDefaultModifiers", &[])?;
    host.call_on_all("postModifierRegister", &[]);
    for (name, value, player) in
        MIDDLE_SCROLL_MODIFIERS.into_iter().filter(|_| host.prefs().flag("middleScroll"))
    {
        host.invoke(&manager, "setValue", &[name.into(), value.into(), player.into()])?;
    }
    Ok(())
}

fn show_countdown_image(
    host: &Host,
    game: &Obj,
    [field, image, pixel_image]: [&'static str; 3],
) -> Outcome {
    let (sign, is_pixel) = (host.allocate(SPRITE)?, host.is_pixel_stage());
    sprite::load_graphic(
        host,
        &sign,
        host.find_image(if is_pixel { pixel_image } else { image }),
        None,
    )?;
    sign.store("_cameras", host.array([game.field("camHUD")]));
    sprite::set_point(host, &sign, "scrollFactor", 0.0, 0.0)?;
    sprite::scale_by(host, &sign, if is_pixel { PIXEL_ZOOM } else { 1.0 })?;
    host.invoke(&sign, "screenCenter", &[])?;
    game.store(field, &sign);
    host.insert_before(game, "notes", &sign)?;
    let beat = host.conductor().num("crochet") / 1000.0;
    let remove = tween::callback(move |host, _| {
        let game = host.game()?;
        host.invoke(&game, "remove", &[game.field(field)])?;
        game.child(field).map(|sign| sprite::destroy(&sign))
    });
    host.tween(&sign, &[("alpha", 0.0)], beat, ease::by_name("cubeInOut"))?
        .store("onComplete", remove);
    if host.prefs().flag("uiAnimations") {
        sprite::set_point(host, &sign, "scale", 1.4, 1.4)?;
        host.tween(
            &sign.child("scale")?,
            &[("x", 1.0), ("y", 1.0)],
            beat * 0.8,
            ease::by_name("backOut"),
        )?;
    }
    Ok(())
}

fn tick(host: &Host, timer: &Obj) -> Outcome {
    let (game, prefs) = (&host.game()?, host.prefs());
    let count = (timer.int("_loopsCounter") - 1).max(0) as usize;
    character::dance_on_beat(host, game, host.get(timer, "loopsLeft")?.int())?;
    if let Some(&sign) = COUNTDOWN_IMAGES.get(count.wrapping_sub(1)) {
        show_countdown_image(host, game, sign)?;
    }
    if let Some(name) = ["intro3", "intro2", "intro1", "introGo"].get(count) {
        host.play_sound(&format!("{name}{}", game.text("introSoundsSuffix")), 0.6)?;
    }
    each_alive(&game.child("notes")?, |note| {
        if prefs.flag("opponentStrums") || note.flag("mustPress") {
            let dimming =
                if prefs.flag("middleScroll") && !note.flag("mustPress") { 0.35 } else { 1.0 };
            store_all(
                note,
                [
                    ("copyAlpha", false.into()),
                    ("alpha", (note.num("multAlpha") * dimming).clamp(0.0, 1.0).into()),
                ],
            );
        }
        Ok(())
    })?;
    host.call_on_all("onCountdownTick", &[count.into()]);
    host.call_on_all("generateModchart", &[]);
    Ok(())
}

pub(super) fn start_song(host: &Host, game: &Obj) -> Outcome {
    game.store("startingSong", false);
    host.invoke(&game.child("modManager")?, "resetComposition", &[])?;
    // A script may have renamed the song, but not moved its audio.
    let titles = [host.chart()?.text("song"), game.text("curSong")];
    let audio =
        titles.iter().find_map(|title| host.audio(&format!("songs/{}/Inst.ogg", song_path(title))));
    host.invoke(&host.sounds()?, "playMusic", &[audio.into(), 1.into(), false.into()])?;
    let (music, statics) = (host.music()?, host.class(PLAY_STATE));
    music.store("pitch", game.field("playbackRate"));
    music.store(
        "onComplete",
        Value::function(|host, _| host.invoke(&host.game()?, "finishSong", &[])),
    );
    host.on_vocals(game, "play")?;
    if statics.num("startOnTime") > 0.0 {
        seek(host, game, statics.num("startOnTime") - 500.0)?;
    }
    statics.store("startOnTime", 0);
    if game.flag("paused") {
        super::pause::pause_audio(host, game)?;
    }
    game.store("songLength", music.field("length"));
    for field in ["timeBar", "timeTxt"] {
        host.tween(&game.child(field)?, &[("alpha", 1.0)], 0.5, ease::by_name("circOut"))?;
    }
    host.set_on_luas("songLength", music.field("length"));
    host.call_on_all("onSongStart", &[]);
    Ok(())
}

fn seek(host: &Host, game: &Obj, time: f64) -> Outcome {
    let (time, music) = (time.max(0.0), host.music()?);
    host.invoke(&music, "play", &[])?;
    music.store("time", time);
    host.conductor().store("songPosition", time);
    super::pause::align_vocals(host, game)
}

fn clear_notes_before(host: &Host, game: &Obj, time: f64) -> Outcome {
    let is_past = |note: &Obj| note.num("strumTime") - 350.0 < time;
    game.child("unspawnNotes")?
        .edit_items(|notes| notes.retain(|note| !note.as_object().is_some_and(is_past)));
    let spawned = game.child("notes")?.child("members")?.objects();
    spawned.iter().filter(|note| is_past(note)).try_for_each(|note| hits::discard(host, game, note))
}

pub(super) fn define(classes: &mut Definitions) {
    classes
        .class(PLAY_STATE)
        .method("startCountdown", |host, this, _| start(host, this))
        .method("startSong", |host, this, _| start_song(host, this))
        .method("setSongTime", |host, this, args| seek(host, this, args.num(0)))
        .method("clearNotesBefore", |host, this, args| clear_notes_before(host, this, args.num(0)));
}
