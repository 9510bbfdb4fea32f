//! The four note keys: presses and releases between frames, and holding within one.

use super::{character, hits, note, receptor};
use crate::host::flixel::input::Status;
use crate::host::flixel::{current_animation, each_alive};
use crate::host::{Host, Obj, Outcome};

pub const LANE_ACTIONS: [&str; 4] = ["note_left", "note_down", "note_up", "note_right"];

fn is_blocked(game: &Obj, lane: usize) -> bool {
    game.try_child("strumsBlocked").is_some_and(|blocked| blocked.item(lane).flag())
}

/// Whether pressing the key of the note's lane would hit it now.
pub fn is_hittable(game: &Obj, note: &Obj) -> bool {
    note.flag("canBeHit")
        && note.flag("mustPress")
        && !["tooLate", "wasGoodHit", "blockHit"].into_iter().any(|field| note.flag(field))
        && !is_blocked(game, note::lane(note))
}

fn hit_nearest(host: &Host, game: &Obj, lane: usize) -> Outcome {
    let heads = game
        .child("notes")?
        .child("members")?
        .objects()
        .into_iter()
        .filter(|note| !note.flag("isSustainNote"));
    let hittable: Vec<_> = heads
        .filter(|note| note.flag("exists") && note.flag("alive") && is_hittable(game, note))
        .collect();
    let mut own: Vec<_> = hittable.iter().filter(|note| note::lane(note) == lane).collect();
    own.sort_by(|a, b| {
        a.flag("lowPriority")
            .cmp(&b.flag("lowPriority"))
            .then(a.num("strumTime").total_cmp(&b.num("strumTime")))
    });
    let Some(time) = own.first().map(|note| note.num("strumTime")) else {
        host.call_on_luas("onGhostTap", &[lane.into()]);
        return hits::miss_press(host, game, lane);
    };
    // Notes stacked on one another all count as hit.
    let mut stacked = own.into_iter().take_while(|note| (note.num("strumTime") - time).abs() < 1.0);
    stacked.try_for_each(|note| hits::player_hit(host, game, note))
}

/// The song's listener for a key that went down or up.
pub fn key_event(host: &Host, key: &str, is_down: bool) -> Outcome {
    let Ok(game) = &host.game() else { return Ok(()) };
    let Some(lane) = LANE_ACTIONS.iter().position(|action| host.keys_for(action).contains(&key))
    else {
        return Ok(());
    };
    if game.flag("cpuControlled") || !game.flag("startedCountdown") || game.flag("paused") {
        return Ok(());
    }
    if is_down && !game.child("boyfriend")?.flag("stunned") && !game.flag("endingSong") {
        // A press is judged by the music's time, which is newer than the last frame's song
        // position.
        let (conductor, position) = (host.conductor(), host.song_position());
        conductor.store("songPosition", host.music()?.field("time"));
        hit_nearest(host, game, lane)?;
        conductor.store("songPosition", position);
    }
    if let Some(receptor) = receptor::in_lane(game, "playerStrums", lane) {
        let is_lit = current_animation(&receptor).is_some_and(|(_, name)| &*name == "confirm");
        if !is_down || !(is_lit || is_blocked(game, lane)) {
            receptor::play(host, &receptor, if is_down { "pressed" } else { "static" }, false)?;
            receptor.store("resetAnim", 0);
        }
    }
    host.call_on_luas(if is_down { "onKeyPress" } else { "onKeyRelease" }, &[lane.into()]);
    Ok(())
}

/// Held keys hit sustain pieces. If none is held, boyfriend goes back to dancing.
pub(super) fn hold_notes(host: &Host, game: &Obj) -> Outcome {
    let (boyfriend, is_played) = (game.child("boyfriend")?, !game.flag("cpuControlled"));
    if is_played && (!game.flag("startedCountdown") || boyfriend.flag("stunned")) {
        return Ok(());
    }
    let held = LANE_ACTIONS.map(|action| is_played && host.control(action, Status::Pressed));
    if held.contains(&true) {
        return each_alive(&game.child("notes")?, |note| {
            let is_taken =
                note.flag("isSustainNote") && held[note::lane(note)] && is_hittable(game, note);
            if is_taken { hits::player_hit(host, game, note) } else { Ok(()) }
        });
    }
    let is_singing = current_animation(&boyfriend)
        .is_some_and(|(_, name)| name.starts_with("sing") && !name.ends_with("miss"));
    if is_singing && boyfriend.num("holdTimer") > character::hold_time(host, &boyfriend, is_played)
    {
        character::dance(host, &boyfriend)?;
    }
    Ok(())
}
