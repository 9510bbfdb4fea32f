//! Chart events: the queue, and the effects that the engine has built in.

use super::character::{self, HIDDEN_ALPHA};
use super::{CHARACTER_FIELDS, camera, generate, hud, small_sprites};
use crate::host::flixel::default_camera;
use crate::host::model::{parse_float, parse_int};
use crate::host::{Definitions, Host, Obj, Outcome, PLAY_STATE, Value, limits, psych};
use crate::project::ChartEvent;

fn number(text: &str) -> Option<f64> {
    Some(parse_float(text)).filter(|number| !number.is_nan())
}

/// The cast slot that Change Character means.
fn slot_to_change(word: &str) -> usize {
    match word.trim().to_lowercase().as_str() {
        "gf" | "girlfriend" => 2,
        "dad" | "opponent" => 1,
        other => parse_int(other).unwrap_or(0) as usize,
    }
}

/// The character that Play Animation and Alt Idle Animation mean. Here 1 is boyfriend.
fn event_character(game: &Obj, word: &str) -> Option<Obj> {
    let word = word.trim().to_lowercase();
    game.try_child(match (word.as_str(), parse_int(&word)) {
        ("bf" | "boyfriend", _) | (_, Some(1)) => "boyfriend",
        ("gf" | "girlfriend", _) | (_, Some(2)) => "gf",
        _ => "dad",
    })
}

pub(super) fn queue(host: &Host, game: &Obj, event: &ChartEvent) -> Outcome {
    let time = ("strumTime", (event.time + host.prefs().num("noteOffset")).into());
    let texts = [("event", &event.name), ("value1", &event.value1), ("value2", &event.value2)];
    game.child("eventNotes")?.push(host.anonymous(
        texts.map(|(field, text)| (field, text.as_str().into())).into_iter().chain([time]),
    ));
    if event.name == "Change Character" {
        character::preload(host, game, slot_to_change(&event.value1), &event.value2)?;
    }
    Ok(())
}

/// Lets scripts move events earlier. With a single event the engine does not ask.
pub(super) fn trigger_early(host: &Host, game: &Obj) -> Outcome {
    let events = game.child("eventNotes")?;
    for event in events.objects().iter().filter(|_| events.len() > 1) {
        let arguments = ["event", "value1", "value2", "strumTime"].map(|field| event.field(field));
        let answers = [
            host.call_on_luas("eventEarlyTrigger", &arguments),
            host.call_on_lscripts("eventEarlyTrigger", &arguments),
        ];
        event.increase(
            "strumTime",
            -answers.iter().find(|answer| !answer.is_null()).map_or(0.0, Value::number),
        );
    }
    generate::sort_by_time(&events);
    Ok(())
}

pub(super) fn fire_due(host: &Host, game: &Obj) -> Outcome {
    for _ in 0..limits::REPEATS_IN_FRAME {
        let next = game.child("eventNotes")?.item(0);
        let Some(event) =
            next.as_object().filter(|event| host.song_position() >= event.num("strumTime"))
        else {
            return Ok(());
        };
        let [name, first, second] =
            ["event", "value1", "value2"].map(|field| Value::from(event.text(field)));
        trigger(host, game, &[name, first, second])?;
        game.child("eventNotes")?.edit_items(|events| drop(events.drain(..events.len().min(1))));
    }
    Err(limits::runaway("events"))
}

fn hey(host: &Host, game: &Obj, who: &str, seconds: &str) -> Outcome {
    let (who, seconds) =
        (who.trim().to_lowercase(), number(seconds).filter(|seconds| *seconds > 0.0).or(Some(0.6)));
    let dad_as_gf = game.try_child("dad").filter(|dad| dad.text("curCharacter").starts_with("gf"));
    if let Some(gf) =
        dad_as_gf.or(game.try_child("gf")).filter(|_| !matches!(&*who, "bf" | "boyfriend" | "0"))
    {
        character::play_special(host, &gf, "cheer", seconds)?;
    }
    if !matches!(&*who, "gf" | "girlfriend" | "1") {
        character::play_special(host, &game.child("boyfriend")?, "hey", seconds)?;
    }
    Ok(())
}

/// With no position, the camera goes back at once to whoever has the section.
fn force_camera(host: &Host, game: &Obj, x: Option<f64>, y: Option<f64>) -> Outcome {
    let Some(target) = game.try_child("camFollow") else { return Ok(()) };
    game.store("isCameraOnForcedPos", x.or(y).is_some());
    if x.or(y).is_none() {
        return camera::focus_on_section(host, game);
    }
    target.store_xy(x.unwrap_or(0.0), y.unwrap_or(0.0));
    Ok(())
}

fn shake(host: &Host, camera: &Obj, value: &str) -> Outcome {
    let mut parts = value.split(',').map(|part| number(part).unwrap_or(0.0));
    match (parts.next(), parts.next()) {
        (Some(seconds), Some(intensity)) if seconds > 0.0 && intensity != 0.0 => {
            host.invoke(camera, "shake", &[intensity.into(), seconds.into()]).map(drop)
        }
        _ => Ok(()),
    }
}

fn change_character(host: &Host, game: &Obj, slot: usize, name: &str) -> Outcome {
    let Some(&[who, ..]) =
        CHARACTER_FIELDS.get(slot).filter(|[who, ..]| *who != "gf" || !game.lacks("gf"))
    else {
        return hud::reload_colours(host, game);
    };
    let old = game.child(who)?;
    if *old.text("curCharacter") != *name {
        let new = Value::from(character::preload(host, game, slot, name)?).object()?;
        let (alpha, is_gf) =
            (old.field("alpha"), |it: &Obj| it.text("curCharacter").starts_with("gf"));
        old.store("alpha", HIDDEN_ALPHA);
        new.store("alpha", alpha);
        game.store(who, &new);
        if let Some(gf) =
            game.try_child("gf").filter(|_| who == "dad" && (is_gf(&old) || is_gf(&new)))
        {
            gf.store("visible", !is_gf(&new));
        }
        if let Some(icon) = ["iconP1", "iconP2"].get(slot) {
            small_sprites::change_icon(host, &game.child(icon)?, &new.text("healthIcon"))?;
        }
    }
    host.set_on_luas(&format!("{who}Name"), game.child(who)?.field("curCharacter"));
    hud::reload_colours(host, game)
}

fn change_scroll_speed(host: &Host, game: &Obj, factor: f64, seconds: f64) -> Outcome {
    let speed = host.chart()?.num("speed") * host.gameplay_setting("scrollspeed").number() * factor;
    if seconds <= 0.0 {
        return host.set(game, "songSpeed", speed);
    }
    let changing =
        host.tween(game, &[("songSpeed", speed)], seconds / game.num("playbackRate"), None)?;
    camera::keep_until_done(game, "songSpeedTween", &changing);
    Ok(())
}

fn play_video(host: &Host, game: &Obj, name: &str, can_skip: bool) -> Outcome {
    if !name.is_empty()
        && !host.invoke(game, "startVideo", &[name.into(), true.into(), can_skip.into()])?.is_null()
    {
        super::store_all(game, [("inCutscene", false.into()), ("canPause", true.into())]);
    }
    Ok(())
}

/// An event that a chart or a script set off.
pub struct Fired {
    pub time: f64,
    pub song_time: f64,
    pub name_and_values: [String; 3],
}

#[derive(Default)]
struct History(std::cell::RefCell<Vec<Fired>>);

impl Host {
    fn record_event(&self, name_and_values: [&str; 3]) {
        const MAX_EVENTS: usize = 10_000;
        const MAX_LETTERS: usize = 200;
        let history = self.state::<History>();
        if history.0.borrow().len() < MAX_EVENTS {
            history.0.borrow_mut().push(Fired {
                time: self.time(),
                song_time: self.song_position() / 1000.0,
                name_and_values: name_and_values
                    .map(|text| crate::source::clip(text, MAX_LETTERS).into()),
            });
        }
    }

    /// The events since this was last asked.
    pub fn take_events(&self) -> Vec<Fired> {
        self.state::<History>().0.take()
    }
}

/// `triggerEventNote`: the built-in effect, and then `onEvent`. The arguments are the name and two values.
fn trigger(host: &Host, game: &Obj, arguments: &[Value]) -> Outcome {
    host.in_event(arguments[0].as_str().unwrap_or(""), || take_effect(host, game, arguments))
}

fn take_effect(host: &Host, game: &Obj, arguments: &[Value]) -> Outcome {
    let [name, first, second] = [0, 1, 2].map(|index| arguments[index].as_str().unwrap_or(""));
    host.record_event([name, first, second]);
    match name {
        "Hey!" => hey(host, game, first, second)?,
        "Set GF Speed" => game.store("gfSpeed", parse_int(first).unwrap_or(1).max(1)),
        "Add Camera Zoom"
            if host.prefs().flag("camZooms")
                && default_camera(host)?.num("zoom") < camera::MAX_BUMP_ZOOM =>
        {
            camera::bump(
                host,
                game,
                number(first).unwrap_or(0.015),
                number(second).unwrap_or(0.03),
            )?;
        }
        "Play Animation" => event_character(game, second)
            .map_or(Ok(()), |it| character::play_special(host, &it, first, None))?,
        "Camera Follow Pos" => force_camera(host, game, number(first), number(second))?,
        "Alt Idle Animation" => {
            event_character(game, first)
                .inspect(|it| it.store("idleSuffix", second))
                .inspect(character::recalculate_dance);
        }
        "Screen Shake" => {
            shake(host, &game.child("camGame")?, first)?;
            shake(host, &game.child("camHUD")?, second)?;
        }
        "Change Character" => change_character(host, game, slot_to_change(first), second)?,
        "Change Scroll Speed" if &*game.text("songSpeedType") == "constant" => return Ok(()),
        "Change Scroll Speed" => change_scroll_speed(
            host,
            game,
            number(first).unwrap_or(1.0),
            number(second).unwrap_or(0.0),
        )?,
        "Set Property" => {
            psych::set_property(host, first, arguments[2].clone()).map_err(|thrown| {
                crate::host::Thrown::exception(format!(
                    "{thrown} (in the event Set Property, for {first})"
                ))
            })?
        }
        "Play Video" => play_video(host, game, first, second != "0")?,
        "Dadbattle Spotlight" | "Philly Glow" | "Trigger BG Ghouls" | "BG Freaks Expression" => {
            match (name, parse_int(first)) {
                ("Dadbattle Spotlight", Some(1..=3)) => {
                    drop(host.start_timer(0.12, 1, |_, _| Ok(()))?)
                }
                ("Dadbattle Spotlight", _) => drop(host.placeholder_tween(1.0, 0.0)?),
                _ => {}
            }
            host.not_simulated(&format!("event {name}"), &arguments[1..], false);
        }
        _ => {}
    }
    host.call_on_all("onEvent", arguments);
    Ok(())
}

pub(super) fn define(classes: &mut Definitions) {
    classes
        .class(PLAY_STATE)
        .method("triggerEventNote", |host, this, args| trigger(host, this, args.all()))
        .method("checkEventNote", |host, this, _| fire_due(host, this));
}
