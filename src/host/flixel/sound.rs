//! `FlxSound` and `FlxG.sound`: clocks as long as the audio files.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::{GROUP, tween};
use crate::catalog;
use crate::host::limits::Crowd;
use crate::host::{Definitions, FLX_G, Host, Obj, Outcome, Value};

pub const SOUND: &str = "flixel.sound.FlxSound";
const AUDIO: &str = "openfl.media.Sound";
const FRONT_END: &str = "flixel.system.frontEnds.SoundFrontEnd";

/// The length of audio that exists but cannot be measured, in milliseconds.
const UNKNOWN_LENGTH: f64 = 1_000.0;

#[derive(Default)]
struct Cache(RefCell<FxHashMap<String, Option<Obj>>>);

impl Host {
    /// The audio at a key such as `sounds/bell.ogg`, if the mod or the game has it.
    pub fn audio(&self, key: &str) -> Option<Obj> {
        let known = self.state::<Cache>().0.borrow().get(key).cloned();
        known.unwrap_or_else(|| {
            let files = self.files();
            files.find_asset(key).inspect(|file| self.note_letter_case(file));
            let length = files.sound_length(key).map(|length| length.unwrap_or(UNKNOWN_LENGTH));
            self.provide_audio(
                key,
                length.or_else(|| {
                    let length = || catalog::base_sound_length(key).unwrap_or(UNKNOWN_LENGTH);
                    files.has_base_asset(key).then(length)
                }),
            )
        })
    }

    /// Decides what [`Host::audio`] gives for a key.
    pub fn provide_audio(&self, key: &str, length: Option<f64>) -> Option<Obj> {
        let audio = length.and_then(|length| {
            let audio = self.allocate(AUDIO).ok()?;
            audio.store("url", key);
            audio.store("length", length);
            Some(audio)
        });
        self.state::<Cache>().0.borrow_mut().insert(key.to_owned(), audio.clone());
        audio
    }

    /// `FlxG.sound`.
    pub fn sounds(&self) -> Outcome<Obj> {
        self.class(FLX_G).child("sound")
    }

    /// `FlxG.sound.music`.
    pub fn music(&self) -> Outcome<Obj> {
        self.sounds()?.child("music")
    }

    /// `FlxG.sound.play(Paths.sound(name), volume)`.
    pub fn play_sound(&self, name: &str, volume: f64) -> Outcome {
        let audio = self.audio(&format!("sounds/{name}.ogg"));
        self.invoke(&self.sounds()?, "play", &[audio.into(), volume.into()]).map(drop)
    }
}

/// The sounds that play, in the order in which they started. The audio device ends a sound
/// whether or not it is in `FlxG.sound.list`.
#[derive(Default)]
struct Channels(RefCell<Vec<Obj>>);

/// Empties a sound. `FlxG.sound.play` then reuses the object, although scripts may still hold it.
fn reset(sound: &Obj) {
    rewind(sound);
    ["_sound", "name", "onComplete"].into_iter().for_each(|field| sound.store(field, Value::Null));
    ["exists", "looped", "autoDestroy"].into_iter().for_each(|field| sound.store(field, false));
    sound.store("volume", 1);
    sound.store("loopTime", 0);
}

/// `settings` are looped, autoDestroy and onComplete.
fn load(sound: &Obj, audio: &Value, settings: [Value; 3]) {
    let Some(audio) = audio.instance_of(AUDIO) else { return };
    reset(sound);
    ["looped", "autoDestroy", "onComplete"]
        .into_iter()
        .zip(settings)
        .for_each(|(field, value)| sound.store(field, value));
    sound.store("name", audio.field("url"));
    sound.store("length", audio.field("length"));
    sound.store("_sound", audio);
    sound.store("pitch", 1);
    sound.store("exists", true);
}

fn play(host: &Host, sound: &Obj, restart: bool, from: f64) {
    if sound.lacks("_sound") || !sound.flag("exists") || (sound.flag("playing") && !restart) {
        return;
    }
    if restart || !sound.flag("_paused") {
        sound.store("time", from);
        host.record("sound", &[sound.field("name"), sound.field("volume")]);
    }
    sound.store("playing", true);
    sound.store("_paused", false);
    let channels = host.state::<Channels>();
    let mut channels = channels.0.borrow_mut();
    channels.retain(|playing| playing != sound);
    channels.push(sound.clone());
}

fn resume(host: &Host, sound: &Obj) {
    if sound.flag("_paused") {
        play(host, sound, false, 0.0);
    }
}

fn rewind(sound: &Obj) {
    sound.store("playing", false);
    sound.store("_paused", false);
    sound.store("time", 0);
}

fn pause(sound: &Obj) {
    if sound.flag("playing") {
        sound.store("playing", false);
        sound.store("_paused", true);
    }
}

fn stop(sound: &Obj) {
    if sound.flag("autoDestroy") { reset(sound) } else { rewind(sound) }
}

fn advance(host: &Host, sound: &Obj, elapsed: f64) -> Outcome {
    sound.increase("time", elapsed * 1000.0 * sound.num("pitch"));
    if sound.num("time") < sound.num("length") {
        return Ok(());
    }
    host.notify(sound, "onComplete", &[])?;
    if sound.flag("looped") {
        sound.store("time", sound.field("loopTime"))
    } else {
        stop(sound)
    }
    Ok(())
}

pub(super) fn update_all(host: &Host, elapsed: f64) -> Outcome {
    let channels = host.state::<Channels>();
    channels.0.borrow_mut().retain(|sound| sound.flag("playing"));
    let sounds = channels.0.borrow().clone();
    sounds
        .iter()
        .filter(|sound| sound.flag("playing"))
        .try_for_each(|sound| advance(host, sound, elapsed))
}

pub(super) fn stop_all(host: &Host) -> Outcome {
    let sounds = host.sounds()?.child("list")?.child("members")?.objects();
    sounds.iter().filter(|sound| !sound.flag("persist")).for_each(reset);
    Ok(())
}

fn fade(host: &Host, sound: &Obj, [seconds, from, to]: [f64; 3], on_complete: &Value) -> Outcome {
    sound.try_child("fadeTween").map(|old| tween::cancel(host, &old)).transpose()?;
    let target = sound.clone();
    let apply = Value::function(move |host, values| {
        host.set(&target, "volume", values.first()).map(Value::from)
    });
    let options = host.anonymous([("onComplete", on_complete.clone())]);
    let arguments = [from.into(), to.into(), seconds.into(), options.into(), apply];
    sound.store("fadeTween", host.invoke(&host.class(tween::TWEEN), "num", &arguments)?);
    Ok(())
}

/// Loads the first empty sound of `FlxG.sound.list`, or a new one. In a song without voices, the
/// first is `vocals`. The arguments are those that `load` and `play` share.
fn recycle(host: &Host, front_end: &Obj, arguments: &[Value], on_complete: &Value) -> Outcome<Obj> {
    let list = front_end.child("list")?;
    // The list grows only while all of its sounds are in use.
    host.allow_at_once(Crowd::Sounds, list.child("members")?.len())?;
    let sound = host.invoke(&list, "recycle", &[host.class(SOUND).into()])?.object()?;
    sound.store("exists", true);
    load(&sound, &arguments[0], [arguments[2].clone(), arguments[4].clone(), on_complete.clone()]);
    host.set(&sound, "volume", &arguments[1])?;
    if sound.lacks("_sound") {
        // It never ends, so it is never reused. In the list it would only slow the search.
        host.invoke(&list, "remove", &[(&sound).into(), true.into()])?;
    }
    Ok(sound)
}

pub(super) fn define(classes: &mut Definitions) {
    define_front_end(classes);
    let sound = classes.class(SOUND);
    type Switch = fn(&Host, &Obj);
    let switches: [(&str, Switch); 3] =
        [("pause", |_, sound| pause(sound)), ("stop", |_, sound| stop(sound)), ("resume", resume)];
    for (name, switch) in switches {
        sound.chained(name, move |host, this, _| {
            switch(host, this);
            Ok(())
        });
    }
    sound
        .init(|_, this| {
            reset(this);
            this.store("pitch", 1);
            Ok(())
        })
        .setter("volume", |_, this, volume| {
            this.store("volume", volume.number().clamp(0.0, 1.0));
            Ok(())
        })
        .method("getActualVolume", |_, this, _| Ok(this.field("volume")))
        .action("destroy", |_, this, _| reset(this))
        .action("kill", |_, this, _| {
            rewind(this);
            this.store("exists", false);
            this.store("alive", false);
        })
        .chained("loadEmbedded", |_, this, args| {
            load(this, &args[0], [1, 2, 3].map(|index| args[index].clone()));
            Ok(())
        })
        .chained("play", |host, this, args| {
            play(host, this, args.flag(0), args.num(1));
            Ok(())
        })
        .chained("fadeOut", |host, this, args| {
            fade(host, this, [args.num(0), this.num("volume"), args.num(1)], &args[2])
        })
        .chained("fadeIn", |host, this, args| {
            play(host, this, false, 0.0);
            fade(host, this, [args.num(0), args.num(1), args.num(2)], &args[3])
        });
}

fn define_front_end(classes: &mut Definitions) {
    let front_end = classes.class(FRONT_END);
    for name in ["pause", "resume"] {
        front_end.method(name, move |host, this, _| {
            let sounds = this
                .child("list")?
                .child("members")?
                .objects()
                .into_iter()
                .chain(this.try_child("music"));
            sounds.into_iter().try_for_each(|sound| host.invoke(&sound, name, &[]).map(drop))
        });
    }
    front_end
        .init(|host, this| host.allocate(GROUP).map(|list| this.store("list", list)))
        .no_effect(&["cache", "cacheAll", "showSoundTray"])
        .action("toggleMuted", |_, this, _| this.store("muted", !this.flag("muted")))
        .method("play", |host, this, args| {
            recycle(host, this, args.all(), &args[5]).inspect(|sound| play(host, sound, false, 0.0))
        })
        .method("load", |host, this, args| {
            if args[0].is_null() && args[6].is_null() {
                return Ok(None);
            }
            let sound = recycle(host, this, args.all(), &args[7])?;
            if args.flag(5) {
                play(host, &sound, false, 0.0);
            }
            Ok(Some(sound))
        })
        .method("playMusic", |host, this, args| {
            let music = this.child("music").or_else(|_| host.allocate(SOUND))?;
            this.store("music", &music);
            stop(&music);
            load(&music, &args[0], [args[2].clone(), false.into(), Value::Null]);
            host.set(&music, "volume", &args[1])?;
            play(host, &music, false, 0.0);
            Ok(())
        });
}
