//! Starting, leaving and steering the song.

use super::{Call, Functions, asset};
use crate::host::{Host, Obj, Outcome, PLAY_STATE, Value};

/// `MusicBeatState.switchState`.
pub fn switch_to(host: &Host, state: Obj) -> Outcome {
    host.invoke(&host.class("backend.MusicBeatState"), "switchState", &[state.into()]).map(drop)
}

/// Loads a chart and asks for a new `PlayState`.
pub fn start(host: &Host, song: &Value, difficulty: i32) -> Outcome {
    let chart = host.invoke(
        &host.class("backend.Highscore"),
        "formatSong",
        &[song.clone(), difficulty.into()],
    )?;
    let chart =
        host.invoke(&host.class("backend.songs.Song"), "loadFromJson", &[chart, song.clone()])?;
    host.set(&host.class(PLAY_STATE), "SONG", chart)?;
    host.set(&host.class(PLAY_STATE), "storyDifficulty", difficulty)?;
    let next = host.construct(PLAY_STATE, &[])?;
    host.invoke(&host.class("states.LoadingState"), "loadAndSwitchState", &[next.into()]).map(drop)
}

fn load_song(host: &Host, call: &Call) -> Outcome {
    let statics = host.class(PLAY_STATE);
    let song =
        if call.str(0).is_empty() { statics.child("SONG")?.field("song") } else { call[0].clone() };
    start(
        host,
        &song,
        if call.int(1) == -1 { statics.int("storyDifficulty") } else { call.int(1) },
    )?;
    let game = host.game()?;
    game.store("persistentUpdate", false);
    for sound in std::iter::once(host.music()?).chain(game.try_child("vocals")) {
        host.invoke(&sound, "pause", &[])?;
        host.set(&sound, "volume", 0)?;
    }
    Ok(())
}

fn exit_song(host: &Host, call: &Call) -> Outcome<bool> {
    let (statics, game) = (host.class(PLAY_STATE), host.game()?);
    if call.flag(0) {
        let transitions = host.class("flixel.addons.transition.FlxTransitionableState");
        transitions.store("skipNextTransIn", true);
        transitions.store("skipNextTransOut", true);
    }
    let menu = if statics.flag("isStoryMode") {
        "states.menu.StoryMenuState"
    } else {
        "states.menu.FreeplayState"
    };
    switch_to(host, host.construct(menu, &[])?)?;
    host.invoke(&host.sounds()?, "playMusic", &[asset(host, "music", "freakyMenu")?])?;
    statics.store("changedDifficulty", false);
    statics.store("chartingMode", false);
    game.store("transitioning", true);
    Ok(true)
}

pub(super) fn register(functions: &mut Functions) {
    functions
        .add("getSongPosition", |host, _| Ok(host.song_position()))
        .add("triggerEvent", |host, call| {
            let event = call.song().map(|game| host.invoke(&game, "triggerEventNote", call.all()));
            Ok(event.transpose()?.is_some())
        })
        .add("startCountdown", |host, _| {
            host.invoke(&host.game()?, "startCountdown", &[]).map(|_| true)
        })
        .add("endSong", |host, _| {
            host.invoke(&host.game()?, "KillNotes", &[])?;
            host.invoke(&host.game()?, "endSong", &[]).map(|_| true)
        })
        .add("restartSong", |host, call| {
            host.game()?.store("persistentUpdate", false);
            host.invoke(&host.class("substates.PauseSubState"), "restartSong", call.all())
                .map(|_| true)
        })
        .add("exitSong", exit_song)
        .add("loadSong", load_song);
}
