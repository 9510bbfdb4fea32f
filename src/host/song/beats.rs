//! Steps, beats and sections: `MusicBeatState`'s counters, and what the song does on each.

use super::{camera, character, conductor, pause, transition};
use crate::host::flixel::{self, default_camera, sprite};
use crate::host::{Definitions, Host, Obj, Outcome, PLAY_STATE, Value};

const MUSIC_BEAT_STATE: &str = "backend.MusicBeatState";
const MUSIC_BEAT_SUBSTATE: &str = "backend.MusicBeatSubstate";

/// How far the audio may drift, in milliseconds, before the song snaps back to it.
const MAX_DRIFT: f64 = 20.0;

fn steps_in_section(host: &Host, index: i32) -> i32 {
    let beats = host
        .chart_section(index)
        .map(|section| section.num("sectionBeats"))
        .filter(|beats| *beats > 0.0);
    ((beats.unwrap_or(4.0) * 4.0).round() as i32).max(1)
}

/// Computes the step from the song's position, sends the step, beat and section callbacks that are
/// due, and updates the members.
pub fn update_music_beat_state(host: &Host, state: &Obj, elapsed: f64) -> Outcome {
    let (old_step, position) = (state.int("curStep"), host.song_position());
    let exact =
        conductor::tempo_at(host, position).step_at(position - host.prefs().num("noteOffset"));
    let step = Value::from(exact.floor()).int();
    for (field, value) in [
        ("curDecStep", exact),
        ("curStep", step.into()),
        ("curDecBeat", exact / 4.0),
        ("curBeat", step.div_euclid(4).into()),
    ] {
        state.store(field, value);
    }
    if step != old_step {
        if step > 0 {
            host.invoke(state, "stepHit", &[])?;
        }
        if state.is_a(PLAY_STATE) {
            if old_step < step {
                enter_sections(host, state)?
            } else {
                roll_back_sections(host, state)?
            }
        }
    }
    flixel::update_members(host, state, elapsed)
}

fn enter_sections(host: &Host, game: &Obj) -> Outcome {
    if game.int("stepsToDo") < 1 {
        game.store("stepsToDo", steps_in_section(host, game.int("curSection")));
    }
    for _ in 0..crate::host::limits::REPEATS_IN_FRAME {
        if game.int("curStep") < game.int("stepsToDo") {
            return Ok(());
        }
        game.increase("curSection", 1.0);
        game.increase("stepsToDo", steps_in_section(host, game.int("curSection")).into());
        section_hit(host, game)?;
    }
    Err(crate::host::limits::runaway("sections"))
}

fn roll_back_sections(host: &Host, game: &Obj) -> Outcome {
    let (step, last_section) = (game.int("curStep"), game.int("curSection"));
    if step < 0 {
        return Ok(());
    }
    let (mut section, mut steps) = (0, 0_i32);
    for _ in 0..host.chart()?.child("notes")?.len() {
        steps = steps.saturating_add(steps_in_section(host, section));
        if steps > step {
            break;
        }
        section += 1;
    }
    game.store("curSection", section);
    game.store("stepsToDo", steps);
    if section > last_section { section_hit(host, game) } else { Ok(()) }
}

fn beat_if_due(host: &Host, state: &Obj) -> Outcome {
    if state.int("curStep") % 4 == 0 {
        host.invoke(state, "beatHit", &[]).map(drop)
    } else {
        Ok(())
    }
}

fn step_hit(host: &Host, game: &Obj) -> Outcome {
    beat_if_due(host, game)?;
    let expected = host.song_position() - host.conductor().num("offset");
    if (host.music()?.num("time") - expected).abs() > MAX_DRIFT * game.num("playbackRate") {
        pause::resync(host, game)?;
    }
    let step = game.field("curStep");
    if step != game.field("lastStepHit") {
        game.store("lastStepHit", &step);
        host.set_on_luas("curStep", &step);
        host.call_on_luas("onStepHit", &[]);
        host.call_on_luas("onEventSet", &[game.field("curStep")]);
        host.call_on_lscripts("onStepHit", &[game.field("curStep")]);
    }
    Ok(())
}

fn beat_hit(host: &Host, game: &Obj) -> Outcome {
    let beat = game.int("curBeat");
    if game.int("lastBeatHit") >= beat {
        return Ok(());
    }
    let direction = if host.prefs().flag("downScroll") { 1.0 } else { -1.0 };
    let height = |note: &Value| note.as_object().map_or(0.0, |note| direction * note.num("y"));
    game.child("notes")?
        .child("members")?
        .edit_items(|notes| notes.sort_by(|a, b| height(a).total_cmp(&height(b))));
    for (icon, tilt) in [("iconP1", 8), ("iconP2", -8)] {
        let icon = game.child(icon)?;
        sprite::set_point(host, &icon, "scale", 1.2, 1.2)?;
        host.invoke(&icon, "updateHitbox", &[])?;
        if host.prefs().flag("flashing") {
            icon.store("angle", tilt);
        }
    }
    character::dance_on_beat(host, game, beat)?;
    game.store("lastBeatHit", beat);
    host.set_on_luas("curBeat", beat);
    host.call_on_luas("onBeatHit", &[]);
    host.call_on_lscripts("onBeatHit", &[game.field("curBeat")]);
    Ok(())
}

fn section_hit(host: &Host, game: &Obj) -> Outcome {
    if let Some(section) = host.chart_section(game.int("curSection")) {
        if !game.flag("endingSong") && !game.flag("isCameraOnForcedPos") {
            camera::focus_on_section(host, game)?;
        }
        if game.flag("camZooming")
            && default_camera(host)?.num("zoom") < camera::MAX_BUMP_ZOOM
            && host.prefs().flag("camZooms")
        {
            camera::bump(
                host,
                game,
                0.015 * game.num("camZoomingMult"),
                0.03 * game.num("camZoomingMult"),
            )?;
        }
        if section.flag("changeBPM") {
            let conductor = host.conductor();
            conductor::change_bpm(&conductor, section.num("bpm"));
            for (global, field) in
                [("curBpm", "bpm"), ("crochet", "crochet"), ("stepCrochet", "stepCrochet")]
            {
                host.set_on_luas(global, conductor.field(field));
            }
        }
        ["mustHitSection", "altAnim", "gfSection"]
            .into_iter()
            .for_each(|name| host.set_on_luas(name, section.flag(name)));
    }
    host.set_on_luas("curSection", game.field("curSection"));
    host.call_on_luas("onSectionHit", &[]);
    host.call_on_lscripts("onSectionHit", &[game.field("curSection")]);
    Ok(())
}

pub(super) fn define(classes: &mut Definitions) {
    for class in [MUSIC_BEAT_STATE, MUSIC_BEAT_SUBSTATE] {
        classes
            .class(class)
            .update(update_music_beat_state)
            .method("stepHit", |host, this, _| beat_if_due(host, this))
            .no_effect(&["beatHit"]);
    }
    classes
        .statics(MUSIC_BEAT_STATE)
        .method("switchState", |host, _, args| transition::switch_state(host, Some(&args[0])))
        .method("resetState", |host, _, _| transition::switch_state(host, None))
        .method("getState", |host, _, _| host.current_state())
        .method("getVariables", |host, _, _| Ok(host.current_state()?.field("variables")));
    classes
        .class(PLAY_STATE)
        .method("stepHit", |host, this, _| step_hit(host, this))
        .method("beatHit", |host, this, _| beat_hit(host, this))
        .method("sectionHit", |host, this, _| section_hit(host, this));
}
