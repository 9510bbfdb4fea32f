//! The end of the song, and the destruction of its scripts.

use super::health::{self, Source};
use super::{game_over, hits, store_all};
use crate::catalog::Dialect;
use crate::host::flixel::tween;
use crate::host::script::{Broadcast, STOP};
use crate::host::{Definitions, End, Host, Obj, Outcome, PLAY_STATE, Value};

/// Health lost for each note that an early end skips.
const SKIP_PENALTY: f64 = 0.05;

fn finish(host: &Host, game: &Obj, at_once: bool) -> Outcome {
    game.store("updateTime", false);
    [host.music().ok(), game.try_child("vocals"), game.try_child("opponentVocals")]
        .iter()
        .flatten()
        .for_each(|it| it.store("volume", 0));
    host.on_vocals(game, "pause")?;
    let delay = host.prefs().num("noteOffset");
    if delay <= 0.0 || at_once {
        return end(host, game);
    }
    host.start_timer(delay / 1000.0, 1, |host, _| end(host, &host.game()?))
        .map(|timer| game.store("finishTimer", timer))
}

fn end(host: &Host, game: &Obj) -> Outcome {
    if !game.flag("startingSong") {
        let deadline = game.num("songLength") - host.conductor().num("safeZoneOffset");
        let left = game
            .child("notes")?
            .child("members")?
            .objects()
            .into_iter()
            .chain(game.child("unspawnNotes")?.objects());
        let skipped = left.filter(|note| note.num("strumTime") < deadline).count();
        let penalty = SKIP_PENALTY * game.num("healthLoss") * skipped as f64;
        health::add(host, game, -penalty, || Source::EarlyEnd);
        if game_over::check(host, game, false)? {
            return Ok(());
        }
    }
    for field in ["timeBarBG", "timeBar", "timeTxt"] {
        game.child(field)?.store("visible", false);
    }
    ["canPause", "camZooming", "inCutscene", "updateTime"]
        .into_iter()
        .for_each(|field| game.store(field, false));
    game.store("endingSong", true);
    store_all(
        &host.class(PLAY_STATE),
        [("deathCounter", 0.into()), ("seenCutscene", false.into())],
    );
    let [answer, _] = [Dialect::Lua, Dialect::LScript]
        .map(|dialect| host.broadcast(dialect, "onEndSong", &[], Broadcast::HONOURING_STOPS));
    if answer.as_str() != Some(STOP) && !game.flag("transitioning") {
        host.set(game, "playbackRate", 1)?;
        game.store("transitioning", true);
        host.invoke(&host.class(PLAY_STATE), "cancelMusicFadeTween", &[])?;
        super::transition::leave(host, End::Finished, String::new())?;
        // The song follows the menu's music from its start, so its first steps fire again.
        host.invoke(&host.sounds()?, "playMusic", &[host.audio("music/freakyMenu.ogg").into()])?;
    }
    Ok(())
}

fn kill_notes(host: &Host, game: &Obj) -> Outcome {
    game.child("notes")?
        .child("members")?
        .objects()
        .iter()
        .try_for_each(|note| hits::discard(host, game, note))?;
    store_all(
        game,
        [("unspawnNotes", host.array([]).into()), ("eventNotes", host.array([]).into())],
    );
    Ok(())
}

pub(super) fn define(classes: &mut Definitions) {
    classes.statics(PLAY_STATE).method("cancelMusicFadeTween", |host, _, _| {
        let music = host.music()?;
        music.try_child("fadeTween").map(|fade| tween::cancel(host, &fade)).transpose()?;
        music.store("fadeTween", Value::Null);
        Ok(())
    });
    classes
        .class(PLAY_STATE)
        .method("finishSong", |host, this, args| finish(host, this, args.flag(0)))
        .method("endSong", |host, this, _| end(host, this))
        .method("startAndEnd", |host, this, _| {
            if this.flag("endingSong") {
                end(host, this)
            } else {
                super::countdown::start(host, this)
            }
        })
        .method("KillNotes", |host, this, _| kill_notes(host, this))
        .action("destroy", |host, _, _| {
            for script in [Dialect::Lua, Dialect::LScript]
                .into_iter()
                .flat_map(|dialect| host.scripts(dialect))
            {
                script.call(host, "onDestroy", &[]);
                script.close();
            }
        });
}
