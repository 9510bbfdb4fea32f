//! `PlayState.update`: one frame of the song, including the movement of the notes.

use super::health::{self, Source};
use super::{
    LANE_WIDTH, PIXEL_ZOOM, beats, camera, countdown, events, game_over, hits, hud, keys, note,
    pause, receptor,
};
use crate::host::flixel::each_alive;
use crate::host::flixel::input::Status;
use crate::host::writer::Cause;
use crate::host::{Definitions, Host, Obj, Outcome, PLAY_STATE, Thrown, Value, limits, modchart};

/// Pixels that a note travels in a millisecond at speed 1.
const NOTE_SPEED: f64 = 0.45;

fn update(host: &Host, game: &Obj, elapsed: f64) -> Outcome {
    host.call_on_all("onUpdate", &[elapsed.into()]);
    if !game.flag("inCutscene") {
        camera::follow(
            game,
            elapsed
                * game.num("camFollowLerp")
                * game.num("cameraSpeed")
                * game.num("playbackRate"),
        )?;
    }
    beats::update_music_beat_state(host, game, elapsed)?;
    ["curDecStep", "curDecBeat"]
        .into_iter()
        .for_each(|name| host.set_on_luas(name, game.field(name)));
    let may_pause =
        game.flag("startedCountdown") && game.flag("canPause") && game.lacks("subState");
    if may_pause && host.control("pause", Status::JustPressed) {
        pause::open_menu(host, game)?;
    }
    hud::update_health(host, game, elapsed)?;
    advance_position(host, game, elapsed)?;
    if game.flag("camZooming") {
        camera::decay_zoom(host, game, elapsed)?;
    }
    check_health(host, game)?;
    host.invoke(&game.child("modManager")?, "updateTimeline", &[game.field("curDecStep")])?;
    spawn_notes(host, game)?;
    let is_modcharted = host.class(PLAY_STATE).flag("songIsModcharted");
    let modchart = is_modcharted.then(|| modchart::Pass::new(host, game)).transpose()?;
    if game.flag("startedCountdown")
        && let Some(modchart) = &modchart
    {
        host.caused_by(Cause::Earlier(host.modchart_writer()), || modchart.place_receptors())?;
    }
    if !game.flag("inCutscene") {
        keys::hold_notes(host, game)?;
        each_alive(&game.child("notes")?, |note| run_note(host, game, note, modchart.as_ref()))?;
    }
    events::fire_due(host, game)?;
    let target = game.child("camFollowPos")?;
    for (name, value) in [
        ("cameraX", target.field("x")),
        ("cameraY", target.field("y")),
        ("botPlay", game.field("cpuControlled")),
    ] {
        host.set_on_luas(name, value);
    }
    host.call_on_all("onUpdatePost", &[elapsed.into()]);
    Ok(())
}

fn advance_position(host: &Host, game: &Obj, elapsed: f64) -> Outcome {
    let (conductor, has_counted) = (host.conductor(), game.flag("startedCountdown"));
    if has_counted {
        conductor.increase("songPosition", elapsed * 1000.0 * game.num("playbackRate"));
    }
    match (game.flag("startingSong"), has_counted) {
        (true, true) if conductor.num("songPosition") >= 0.0 => countdown::start_song(host, game)?,
        (true, false) => {
            conductor.store("songPosition", -conductor.num("crochet") * countdown::BEATS)
        }
        (false, _) if !game.flag("paused") && game.flag("updateTime") => {
            hud::update_time(host, game)?
        }
        _ => {}
    }
    Ok(())
}

fn check_health(host: &Host, game: &Obj) -> Outcome {
    let may_reset = game.flag("canReset")
        && game.flag("startedCountdown")
        && !game.flag("inCutscene")
        && !game.flag("endingSong");
    if may_reset && host.control("reset", Status::JustPressed) && !host.prefs().flag("noReset") {
        health::set(host, game, 0.0, || Source::ResetKey);
    }
    game_over::check(host, game, false)?;
    if game.num("health") <= 0.0 || game.flag("endingSong") {
        game.store("healthDisplay", game.field("health"));
    }
    Ok(())
}

fn spawn_notes(host: &Host, game: &Obj) -> Outcome {
    let next = || game.child("unspawnNotes").map(|waiting| waiting.item(0).as_object().cloned());
    let Some(first) = next()? else { return Ok(()) };
    let lead =
        game.num("spawnTime") / game.num("songSpeed").min(1.0) / first.num("multSpeed").min(1.0);
    for _ in 0..limits::REPEATS_IN_FRAME {
        let Some(note) = next()?.filter(|note| note.num("strumTime") - host.song_position() < lead)
        else {
            return Ok(());
        };
        host.invoke(&game.child("notes")?, "insert", &[0.into(), (&note).into()])?;
        note.store("spawned", true);
        hits::call_note_callback(host, game, "onSpawnNote", &note)?;
        game.child("unspawnNotes")?.remove_item(&note.into());
    }
    Err(limits::runaway("notes"))
}

/// The shift that makes a downscroll sustain piece meet its neighbours.
pub fn sustain_shift(host: &Host, game: &Obj, piece: &Obj, missing_pixels: f64) -> Outcome<f64> {
    let (speed, bpm) = (game.num("songSpeed"), host.chart()?.num("bpm"));
    let shift = LANE_WIDTH / 2.0 + (27.5 * (bpm / 100.0 - 1.0) - 60.5) * (speed - 1.0);
    if note::is_sustain_middle(host, piece)? {
        return Ok(shift);
    }
    let beat = 60_000.0 / bpm;
    let skin = if host.is_pixel_stage() { 8.0 + missing_pixels * PIXEL_ZOOM } else { -19.0 };
    Ok(shift + skin + 15.75 * beat / 400.0 * speed + 46.0 * (speed - 1.0)
        - 46.0 * (1.0 - beat / 600.0) * speed)
}

fn place(host: &Host, game: &Obj, note: &Obj, early_by: f64) -> Outcome {
    let side = if note.flag("mustPress") { "playerStrums" } else { "opponentStrums" };
    let lane = note.int("noteData") as usize;
    let receptor = receptor::in_lane(game, side, lane).ok_or_else(|| {
        game.try_child(side).map(|group| host.blame_change(group.id(), &["members", "destroy"]));
        Thrown::null_because(format!("a note needs receptor {lane} of {side}, and there is none"))
    })?;
    let (direction, is_downscroll) = (receptor.num("direction"), receptor.flag("downScroll"));
    let distance = NOTE_SPEED
        * early_by
        * game.num("songSpeed")
        * note.num("multSpeed")
        * if is_downscroll { -1.0 } else { 1.0 };
    let (sine, cosine) =
        if direction == 90.0 { (1.0, 0.0) } else { direction.to_radians().sin_cos() };
    note.store("distance", distance);
    if note.flag("copyAngle") {
        note.store("angle", direction - 90.0 + receptor.num("angle") + note.num("offsetAngle"));
    }
    if note.flag("copyAlpha") {
        note.store("alpha", (receptor.num("alpha") * note.num("multAlpha")).clamp(0.0, 1.0));
    }
    if note.flag("copyX") {
        note.store("x", receptor.num("x") + note.num("offsetX") + cosine * distance);
    }
    if note.flag("copyY") {
        let shift = if is_downscroll && note.flag("isSustainNote") {
            sustain_shift(host, game, note, 6.0 - note.num("originalHeightForCalcs"))?
        } else {
            0.0
        };
        note.store("y", receptor.num("y") + note.num("offsetY") + sine * distance + shift);
    }
    Ok(())
}

fn run_note(host: &Host, game: &Obj, note: &Obj, modchart: Option<&modchart::Pass>) -> Outcome {
    if !game.flag("startedCountdown") {
        ["canBeHit", "wasGoodHit"].into_iter().for_each(|field| note.store(field, false));
        return Ok(());
    }
    if let Some(modchart) = modchart {
        modchart.place_note(note)?;
    }
    let early_by = note.num("strumTime") - host.song_position();
    place(host, game, note, early_by)?;
    let (is_players, is_botplay) = (note.flag("mustPress"), game.flag("cpuControlled"));
    if !is_players
        && note.flag("wasGoodHit")
        && !note.flag("hitByOpponent")
        && !note.flag("ignoreNote")
    {
        hits::opponent_hit(host, game, note)?;
    }
    let is_due = note.flag("isSustainNote") || early_by <= 0.0;
    if is_players && is_botplay && is_due && note.flag("canBeHit") && !note.flag("blockHit") {
        hits::player_hit(host, game, note)?;
    }
    if -early_by > game.num("noteKillOffset") {
        let counts =
            is_players && !is_botplay && !note.flag("ignoreNote") && !game.flag("endingSong");
        if counts && (note.flag("tooLate") || !note.flag("wasGoodHit")) {
            hits::miss(host, game, note)?;
        }
        hits::discard(host, game, note)?;
    }
    Ok(())
}

fn set_song_speed(host: &Host, game: &Obj, speed: Value) -> Outcome {
    if game.flag("generatedMusic") && speed != game.field("songSpeed") {
        let ratio = speed.number() / game.num("songSpeed");
        let notes = game
            .child("notes")?
            .child("members")?
            .objects()
            .into_iter()
            .chain(game.child("unspawnNotes")?.objects());
        note::resize_all(host, notes, ratio)?;
    }
    game.store("noteKillOffset", 350.0 / speed.number());
    game.store("songSpeed", speed);
    Ok(())
}

fn set_playback_rate(host: &Host, game: &Obj, rate: Value) -> Outcome {
    if game.flag("generatedMusic") {
        let sounds =
            [game.try_child("vocals"), game.try_child("opponentVocals"), host.music().ok()];
        sounds.iter().flatten().for_each(|sound| sound.store("pitch", &rate));
    }
    host.animation_speed.set(rate.number());
    host.conductor()
        .store("safeZoneOffset", host.prefs().num("safeFrames") / 60.0 * 1000.0 * rate.number());
    game.store("playbackRate", &rate);
    host.set_on_luas("playbackRate", rate);
    Ok(())
}

pub(super) fn define(classes: &mut Definitions) {
    classes
        .class(PLAY_STATE)
        .update(update)
        .setter("songSpeed", set_song_speed)
        .setter("playbackRate", set_playback_rate)
        .method("getControl", |host, this, args| {
            Ok(host.get(&host.get(this, "controls")?.object()?, args.str(0))?.flag())
        });
}
