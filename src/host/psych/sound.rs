//! Music and tagged sounds.

use super::scope::SOUNDS;
use super::{Call, Functions, asset, dispatch};
use crate::host::{Host, Obj, Outcome, Value};

fn tagged(call: &Call) -> Outcome<Option<Obj>> {
    call.scope.tagged(SOUNDS, call.str(0))
}

/// `stopSound`, `pauseSound` and `resumeSound` ignore a tag of one letter.
fn with_long_tag(call: &Call) -> Outcome<Option<Obj>> {
    let (sound, is_long) = (tagged(call)?, call.str(0).encode_utf16().count() > 1);
    if sound.is_some() && !is_long {
        call.warn("a tag of one letter is ignored here");
    }
    Ok(sound.filter(|_| is_long))
}

/// An empty tag means the music.
fn tagged_or_music(call: &Call) -> Outcome<Option<Obj>> {
    if call.str(0).is_empty() { call.scope.host.music().map(Some) } else { tagged(call) }
}

fn tagged_or_any_music(call: &Call) -> Outcome<Option<Obj>> {
    if call.str(0).is_empty() { Ok(call.scope.host.music().ok()) } else { tagged(call) }
}

fn play_sound(host: &Host, call: &Call) -> Outcome {
    let name = call.str(0);
    let in_folder = |folder| host.audio(&format!("{folder}/{name}.ogg"));
    let Some(audio) = in_folder("sounds").or_else(|| in_folder("music")) else {
        call.warn(format_args!("neither sounds/{name}.ogg nor music/{name}.ogg exists"));
        return Ok(());
    };
    let sound = || host.invoke(&host.sounds()?, "play", &[(&audio).into(), call[1].clone()]);
    if call.str(2).is_empty() {
        return sound().map(drop);
    }
    let (sounds, tag) = (call.scope.registry(SOUNDS)?, call.new_tag(2));
    if let Some(earlier) = call.scope.tagged(SOUNDS, &tag)? {
        earlier.store("onComplete", Value::Null);
        host.invoke(&earlier, "stop", &[])?;
    }
    let (sound, script) = (sound()?.object()?, call.script.clone());
    sounds.set_entry(&tag, &sound);
    let id = sound.id();
    let on_complete = Value::function(move |host, _| {
        if sounds.entry(&tag).is_some_and(|it| it.as_object().map(Obj::id) == Some(id)) {
            sounds.remove_entry(&tag);
            dispatch(host, &script, "onSoundFinished", &[tag.as_str().into()]);
        }
        Ok(Value::Null)
    });
    sound.store("onComplete", on_complete);
    Ok(())
}

/// For the arguments (name, volume, loop).
pub fn play_music(host: &Host, call: &Call) -> Outcome<Value> {
    host.invoke(
        &host.sounds()?,
        "playMusic",
        &[asset(host, "music", &call[0])?, call[1].clone(), call[2].clone()],
    )
}

fn unregister(call: &Call) -> Outcome {
    call.scope.registry(SOUNDS).map(|sounds| drop(sounds.remove_entry(call.str(0))))
}

pub(super) fn register(functions: &mut Functions) {
    for (suffix, method) in [("FadeIn", "fadeIn"), ("FadeOut", "fadeOut")] {
        functions
            .on(&format!("sound{suffix}"), tagged_or_music, move |host, sound, call| {
                host.invoke(sound, method, &call.all()[1..])
            })
            .void(&format!("music{suffix}"), move |host, call| {
                host.invoke(&host.music()?, method, call.all())
            });
    }
    functions
        .add("playSound", play_sound)
        .void("playMusic", play_music)
        .void("precacheSound", |host, call| asset(host, "sound", &call[0]))
        .void("precacheMusic", |host, call| asset(host, "music", &call[0]))
        .add("luaSoundExists", |_, call| Ok(call.scope.entry(SOUNDS, call.str(0)).is_some()))
        .on("stopSound", with_long_tag, |host, sound, call| {
            host.invoke(sound, "stop", &[]).and_then(|_| unregister(call))
        })
        .on("pauseSound", with_long_tag, |host, sound, _| host.invoke(sound, "pause", &[]))
        .on("resumeSound", with_long_tag, |host, sound, _| host.invoke(sound, "play", &[]))
        .on("soundFadeCancel", tagged_or_music, |host, sound, call| {
            let Some(fade) = sound.try_child("fadeTween") else { return Ok(()) };
            host.invoke(&fade, "cancel", &[])?;
            unregister(call)
        })
        .add("getSoundVolume", |host, call| {
            tagged_or_any_music(call)?.map(|sound| host.get(&sound, "volume")).transpose()
        })
        .on("setSoundVolume", tagged_or_any_music, |host, sound, call| {
            host.set(sound, "volume", &call[1])
        })
        .add("getSoundTime", |host, call| {
            tagged(call)?.map(|sound| host.get(&sound, "time")).transpose()
        })
        .on("setSoundTime", tagged, |host, sound, call| {
            let was_playing = host.get(sound, "playing")?.flag();
            host.invoke(sound, "pause", &[])?;
            host.set(sound, "time", &call[1])?;
            was_playing.then(|| host.invoke(sound, "play", &[])).transpose()
        });
}
