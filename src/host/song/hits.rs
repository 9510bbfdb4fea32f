//! What happens when a note is hit or missed.

use super::health::{self, Source};
use super::{character, game_over, note, receptor, score, small_sprites};
use crate::host::flixel::{each_alive, has_animation, midpoint, sprite};
use crate::host::{Definitions, Host, Obj, Outcome, PLAY_STATE, Value};

/// Sends a note callback: the note's index and kind to a `.lua`, the note itself to a `.lscript`.
pub(super) fn call_note_callback(host: &Host, game: &Obj, callback: &str, note: &Obj) -> Outcome {
    let index = game
        .child("notes")?
        .child("members")?
        .index_of(&note.into())
        .map_or(-1, |index| index as i32);
    host.call_on_luas(
        callback,
        &[
            index.into(),
            note.field("noteData"),
            note.field("noteType"),
            note.field("isSustainNote"),
        ],
    );
    host.call_on_lscripts(callback, &[note.into()]);
    Ok(())
}

pub(super) fn discard(host: &Host, game: &Obj, note: &Obj) -> Outcome {
    note.store("alive", false);
    host.invoke(&game.child("notes")?, "remove", &[note.into(), true.into()])?;
    sprite::destroy(note);
    Ok(())
}

fn sing_animation(game: &Obj, lane: usize, suffix: &str) -> Outcome<String> {
    Ok(format!("{}{suffix}", game.child("singAnimations")?.item(lane)))
}

fn singer(game: &Obj, note: &Obj, own: &'static str) -> Option<Obj> {
    game.try_child(if note.flag("gfNote") { "gf" } else { own })
}

fn cheer(host: &Host, character: Option<Obj>, animation: &str) -> Outcome<bool> {
    let Some(character) =
        character.filter(|character| character::has_offsets(character, animation))
    else {
        return Ok(false);
    };
    character::play_special(host, &character, animation, Some(0.6)).map(|()| true)
}

fn is_type(note: &Obj, name: &str) -> bool {
    note.field("noteType").as_str() == Some(name)
}

fn spawn_splash(
    host: &Host,
    game: &Obj,
    at: (f64, f64),
    lane: Value,
    note: Option<&Obj>,
) -> Outcome {
    host.call_on_lscripts("SkinNoteSplash", &["noteSplashes".into()]);
    let splash = host.invoke(
        &game.child("grpNoteSplashes")?,
        "recycle",
        &[host.class(small_sprites::SPLASH).into()],
    )?;
    let skin = note.map(|note| note.field("noteSplashTexture")).into();
    host.invoke(&splash.object()?, "setupNoteSplash", &[at.0.into(), at.1.into(), lane, skin])
        .map(drop)
}

pub(super) fn splash_on(host: &Host, game: &Obj, note: &Obj, is_players: bool) -> Outcome {
    let (preference, side) = if is_players {
        ("noteSplashes", "playerStrums")
    } else {
        ("noteSplashesOpponent", "opponentStrums")
    };
    match receptor::in_lane(game, side, note::lane(note)).filter(|_| host.prefs().flag(preference))
    {
        Some(receptor) => {
            spawn_splash(host, game, midpoint(host, &receptor)?, note.field("noteData"), Some(note))
        }
        None => Ok(()),
    }
}

pub(super) fn opponent_hit(host: &Host, game: &Obj, note: &Obj) -> Outcome {
    if !host.is_tutorial() {
        game.store("camZooming", true);
    }
    if !note.flag("isSustainNote") {
        splash_on(host, game, note, false)?;
    }
    let has_cheered = is_type(note, "Hey!") && cheer(host, game.try_child("dad"), "hey")?;
    if let Some(singer) =
        singer(game, note, "dad").filter(|_| !has_cheered && !note.flag("noAnimation"))
    {
        let is_alt = host
            .chart_section(game.int("curSection"))
            .is_some_and(|it| it.flag("altAnim") && !it.flag("gfSection"));
        let suffix = if is_alt { "-alt".into() } else { note.text("animSuffix") };
        character::play(host, &singer, &sing_animation(game, note::lane(note), &suffix)?, true)?;
    }
    if host.chart()?.flag("needsVoices") {
        game.child("vocals")?.store("volume", 1);
    }
    receptor::confirm(
        host,
        game,
        true,
        note::lane(note),
        if note::is_sustain_middle(host, note)? { 0.4 } else { 0.2 },
    )?;
    note.store("hitByOpponent", true);
    call_note_callback(host, game, "opponentNoteHit", note)?;
    discard(host, game, note)
}

fn hit_harmful_note(host: &Host, game: &Obj, note: &Obj) -> Outcome {
    count_as_miss(host, game, note, true)?;
    let (is_head, boyfriend) = (!note.flag("isSustainNote"), game.child("boyfriend")?);
    if is_head && !note.flag("noteSplashDisabled") {
        splash_on(host, game, note, true)?;
    }
    if !note.flag("noMissAnimation")
        && is_type(note, "Hurt Note")
        && has_animation(&boyfriend, "hurt")
    {
        character::play_special(host, &boyfriend, "hurt", None)?;
    }
    note.store("wasGoodHit", true);
    if is_head { discard(host, game, note) } else { Ok(()) }
}

pub(super) fn player_hit(host: &Host, game: &Obj, note: &Obj) -> Outcome {
    let is_botplay = game.flag("cpuControlled");
    if note.flag("wasGoodHit")
        || (is_botplay && (note.flag("ignoreNote") || note.flag("hitCausesMiss")))
    {
        return Ok(());
    }
    if host.prefs().num("hitsoundVolume") > 0.0 && !note.flag("hitsoundDisabled") {
        host.play_sound("hitsound", host.prefs().num("hitsoundVolume"))?;
    }
    if note.flag("hitCausesMiss") {
        return hit_harmful_note(host, game, note);
    }
    if !note.flag("isSustainNote") {
        game.store("combo", game.int("combo").saturating_add(1).min(9999));
        score::score_hit(host, game, note)?;
    }
    if !note.flag("noAnimation") {
        let animation = sing_animation(game, note::lane(note), &note.text("animSuffix"))?;
        singer(game, note, "boyfriend")
            .map_or(Ok(()), |singer| character::play(host, &singer, &animation, true))?;
        if is_type(note, "Hey!") {
            cheer(host, game.try_child("boyfriend"), "hey")?;
            cheer(host, game.try_child("gf"), "cheer")?;
        }
    }
    if is_botplay {
        // The engine does not use the answer, but asking can crash it.
        note::is_sustain_middle(host, note)?;
    } else {
        let gain = note.num("hitHealth") * game.num("healthGain");
        health::add(host, game, gain, || Source::of_note(note, true));
        let receptor = receptor::in_lane(game, "playerStrums", note::lane(note));
        receptor.map_or(Ok(()), |receptor| receptor::play(host, &receptor, "confirm", true))?;
    }
    note.store("wasGoodHit", true);
    game.child("vocals")?.store("volume", 1);
    call_note_callback(host, game, "goodNoteHit", note)?;
    discard(host, game, note)
}

fn apply_miss(host: &Host, game: &Obj, damage: f64, source: Source, counts: bool) -> Outcome {
    game.store("combo", 0);
    health::add(host, game, -damage * game.num("healthLoss"), || source);
    if game.flag("instakillOnMiss") {
        game_over::check(host, game, true)?;
    }
    game.child("vocals")?.store("volume", 0);
    game.increase("songMisses", f64::from(counts));
    game.increase("songScore", if game.flag("practiceMode") { 0.0 } else { -10.0 });
    game.increase("totalPlayed", 1.0);
    score::recalculate(host, game, true)
}

fn play_miss(host: &Host, game: &Obj, singer: Option<Obj>, lane: usize, suffix: &str) -> Outcome {
    let Some(singer) = singer.filter(|singer| singer.flag("hasMissAnimations")) else {
        return Ok(());
    };
    character::play(host, &singer, &sing_animation(game, lane, &format!("miss{suffix}"))?, true)
}

pub(super) fn miss(host: &Host, game: &Obj, note: &Obj) -> Outcome {
    count_as_miss(host, game, note, false)
}

fn count_as_miss(host: &Host, game: &Obj, note: &Obj, is_hit: bool) -> Outcome {
    each_alive(&game.child("notes")?, |other| {
        let is_alike = ["noteData", "isSustainNote"]
            .into_iter()
            .all(|field| other.field(field) == note.field(field));
        let is_double = other != note
            && note.flag("mustPress")
            && is_alike
            && (other.num("strumTime") - note.num("strumTime")).abs() < 1.0;
        if is_double { discard(host, game, other) } else { Ok(()) }
    })?;
    apply_miss(host, game, note.num("missHealth"), Source::of_note(note, is_hit), true)?;
    let singer = singer(game, note, "boyfriend").filter(|_| !note.flag("noMissAnimation"));
    play_miss(host, game, singer, note::lane(note), &note.text("animSuffix"))?;
    call_note_callback(host, game, "noteMiss", note)
}

/// A key press that found no note.
pub(super) fn miss_press(host: &Host, game: &Obj, lane: usize) -> Outcome {
    if host.prefs().flag("ghostTapping") {
        return Ok(());
    }
    if !game.child("boyfriend")?.flag("stunned") {
        if let Some(gf) = game
            .try_child("gf")
            .filter(|gf| game.int("combo") > 5 && character::has_offsets(gf, "sad"))
        {
            character::play(host, &gf, "sad", false)?;
        }
        apply_miss(host, game, 0.05, Source::KeyPress, !game.flag("endingSong"))?;
        host.play_sound("missnote1", 0.15)?;
        play_miss(host, game, game.try_child("boyfriend"), lane, "")?;
    }
    host.call_on_all("noteMissPress", &[lane.into()]);
    Ok(())
}

pub(super) fn define(classes: &mut Definitions) {
    classes
        .class(PLAY_STATE)
        .method("goodNoteHit", |host, this, args| player_hit(host, this, &args.object(0)?))
        .method("opponentNoteHit", |host, this, args| opponent_hit(host, this, &args.object(0)?))
        .method("noteMiss", |host, this, args| miss(host, this, &args.object(0)?))
        .method("noteMissPress", |host, this, args| {
            miss_press(host, this, args.int(0).unsigned_abs() as usize)
        })
        .method("spawnNoteSplashOnNote", |host, this, args| {
            args[0].as_object().map_or(Ok(()), |it| splash_on(host, this, it, true))
        })
        .method("spawnNoteSplash", |host, this, args| {
            spawn_splash(
                host,
                this,
                (args.num(0), args.num(1)),
                args[2].clone(),
                args[3].as_object(),
            )
        });
}
