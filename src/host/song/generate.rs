//! From the chart to the song's audio, notes and events.

use super::create::Song;
use super::{conductor, events, note, receptor, store_all};
use crate::host::flixel::sound::SOUND;
use crate::host::flixel::{GROUP, SCREEN_WIDTH};
use crate::host::{Host, Obj, Outcome, Thrown, Value};
use crate::project::{ChartNote, LATEST_TIME, MAX_NOTES, Section};

/// With no audio to go by, the song ends this many milliseconds after its last note or event.
const TAIL: f64 = 1_000.0;

pub(super) fn generate(host: &Host, game: &Obj, song: &Song) -> Outcome {
    let (chart, speed_type) = (host.chart()?, host.gameplay_setting("scrolltype"));
    let chart_speed =
        if speed_type.as_str() == Some("constant") { 1.0 } else { chart.num("speed") };
    host.set(game, "songSpeed", chart_speed * host.gameplay_setting("scrollspeed").number())?;
    store_all(
        game,
        [
            ("songSpeedType", speed_type),
            ("curSong", chart.field("song")),
            ("notes", host.allocate(GROUP)?.into()),
        ],
    );
    conductor::change_bpm(&host.conductor(), chart.num("bpm"));
    host.add(game, &game.child("notes")?)?;

    let waiting = game.child("unspawnNotes")?;
    for section in &song.chart.sections {
        section
            .notes
            .iter()
            .try_for_each(|entry| add_note(host, game, &waiting, section, entry))?;
    }
    sort_by_time(&waiting);
    load_audio(host, game, song, &waiting)?;
    super::loading::load_events(song)?;
    song.events.iter().try_for_each(|event| events::queue(host, game, event))?;
    game.store("generatedMusic", true);
    Ok(())
}

pub(super) fn sort_by_time(list: &Obj) {
    let time = |entry: &Value| entry.as_object().map_or(0.0, |entry| entry.num("strumTime"));
    list.edit_items(|entries| entries.sort_by(|a, b| time(a).total_cmp(&time(b))));
}

fn add_note(
    host: &Host,
    game: &Obj,
    waiting: &Obj,
    section: &Section,
    entry: &ChartNote,
) -> Outcome {
    let (lane, is_players) = (entry.lane as usize % 4, section.must_hit != (entry.lane > 3));
    let kind = Value::from(entry.note_type.as_str());
    let add = |time: f64, is_sustain: bool| -> Outcome<Obj> {
        // The chart's own numbers were checked, but a script may have changed its tempo since.
        if waiting.len() >= MAX_NOTES {
            return Err(Thrown::exception(format!(
                "at this tempo the held notes take more than {MAX_NOTES} sprites"
            )));
        }
        let previous = waiting.item(waiting.len().wrapping_sub(1));
        let previous_type = previous.as_object().map(|note| note.field("noteType"));
        let note =
            host.construct(note::NOTE, &[time.into(), lane.into(), previous, is_sustain.into()])?;
        store_all(
            &note,
            [
                ("mustPress", is_players.into()),
                ("gfNote", (section.gf_section && entry.lane < 4).into()),
            ],
        );
        // Notes of one type share one string, which makes it faster for scripts to read.
        let known = previous_type.filter(|known| *known == kind);
        host.set(&note, "noteType", known.as_ref().unwrap_or(&kind))?;
        note.child("scrollFactor")?.store_xy(0.0, 0.0);
        note.increase(
            "x",
            if is_players { SCREEN_WIDTH / 2.0 } else { receptor::middle_scroll_shift(host, lane) },
        );
        waiting.push(&note);
        Ok(note)
    };
    let head = add(entry.time, false)?;
    head.store("sustainLength", entry.length);
    let step = host.conductor().num("stepCrochet");
    let (steps, lead) = (
        (entry.length / step).floor() as u32,
        step / ((game.num("songSpeed") * 100.0).round() / 100.0),
    );
    for index in (0..=steps).filter(|_| steps > 0) {
        let piece = add(entry.time + step * f64::from(index) + lead, true)?;
        piece.store("parent", &head);
        head.child("tail")?.push(piece);
    }
    Ok(())
}

fn load_audio(host: &Host, game: &Obj, song: &Song, notes: &Obj) -> Outcome {
    let folder = format!("songs/{}", song.chart.path());
    let key = format!("{folder}/Inst.ogg");
    super::loading::load_audio(host, &key)?;
    let note_times = notes.objects().into_iter().map(|note| note.num("strumTime"));
    let times = note_times.chain(song.events.iter().map(|event| event.time));
    let charted = times.filter(|time| *time < LATEST_TIME).fold(0.0, f64::max) + TAIL;
    let measured = host
        .files()
        .sound_length(&key)
        .map_or_else(|| crate::catalog::base_sound_length(&key), Result::ok);
    host.provide_audio(&key, Some(measured.unwrap_or(charted)));

    let voices = |suffix: &str| -> Outcome<Option<Obj>> {
        let key = format!("{folder}/Voices{suffix}.ogg");
        if song.chart.needs_voices {
            super::loading::load_audio(host, &key)?;
        }
        Ok(host.audio(&key).filter(|_| song.chart.needs_voices))
    };
    let own = |who, default: &str| -> Outcome<Option<Obj>> {
        let suffix = game.child(who)?.text("vocalsFile");
        voices(&format!("-{}", if suffix.is_empty() { default } else { &suffix }))
    };
    let (player, opponent) = (own("boyfriend", "Player")?, own("dad", "Opponent")?);
    let player = player.or(voices("")?.filter(|_| opponent.is_none()));
    for (field, audio) in
        [Some(("vocals", player)), opponent.map(|audio| ("opponentVocals", Some(audio)))]
            .into_iter()
            .flatten()
    {
        let sound = host.allocate(SOUND)?;
        host.invoke(&sound, "loadEmbedded", &[audio.into()])?;
        sound.store("pitch", game.field("playbackRate"));
        host.add(&host.sounds()?.child("list")?, &sound)?;
        game.store(field, sound);
    }
    Ok(())
}
