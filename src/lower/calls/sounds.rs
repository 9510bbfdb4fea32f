//! Sounds and music.

use super::Family;
use super::Form::{Special, Template};
use crate::analysis::{Namespace, PsychCall, Ty};
use crate::lower::code::{Lowering, Lowers};
use crate::lower::places::Place;
use crate::lower::writer::Writer;

pub const FORMS: Family = &[
    ("playMusic playMenuMusic", Template("FlxG.sound.playMusic(Paths.music($1), $2, $3)")),
    ("playSound", Special(play)),
    ("precacheSound preloadSound", Template("Paths.sound($1)")),
    ("precacheMusic", Template("Paths.music($1)")),
    ("luaSoundExists", Special(|w, call| w.expand(call, "= game.modchartSounds[$1] ~= nil"))),
    (
        "stopSound",
        Special(|w, call| {
            on_long_tag(w, call, "$1<it>:stop()\nremoveKey(game.modchartSounds, $1)")
        }),
    ),
    ("pauseSound", Special(|w, call| on_long_tag(w, call, "$1<it>:pause()"))),
    ("resumeSound", Special(|w, call| on_long_tag(w, call, "$1<it>:play()"))),
    ("getSoundTime", Special(|w, call| on_tag(w, call, "= $1<it>.time"))),
    ("setSoundTime", Special(|w, call| on_tag(w, call, "seekSound($1<it>, $2)"))),
    (
        "soundFadeIn",
        Special(|w, call| on_sound_or_music(w, call, "$1<it>:fadeIn($2<number>, $3?, $4?)")),
    ),
    (
        "soundFadeOut",
        Special(|w, call| on_sound_or_music(w, call, "$1<it>:fadeOut($2<number>, $3?)")),
    ),
    (
        "soundFadeCancel",
        Special(|w, call| {
            on_sound_or_music(
                w,
                call,
                "if $1<it>.fadeTween then $1<it>.fadeTween:cancel(); removeKey(game.modchartSounds, $1<text>) end",
            )
        }),
    ),
    ("getSoundVolume", Special(|w, call| on_sound_or_music(w, call, "= $1<it>.volume"))),
    ("setSoundVolume", Special(|w, call| on_sound_or_music(w, call, "$1<it>.volume = $2"))),
    ("musicFadeIn", Template("FlxG.sound.music:fadeIn($1<number>, $2?, $3?)")),
    ("musicFadeOut", Template("FlxG.sound.music:fadeOut($1<number>, $2?)")),
];

fn play<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>) -> Lowers<Lowering> {
    match w.needs_sound_tag(call) {
        true => w.expand(call, "playTagged($3, Paths.sound($1), $2)"),
        false => w.expand(call, "FlxG.sound.play(Paths.sound($1), $2?)"),
    }
}

fn tagged<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>) -> Place {
    let tag = w.pieces(call, 0);
    w.registered(Namespace::Sound, &tag)
}

fn on_tag<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>, template: &str) -> Lowers<Lowering> {
    let sound = tagged(w, call);
    w.expand_on(call, template, Some(Some(sound)))
}

/// Some functions ignore a tag of one letter.
fn on_long_tag<'a>(w: &mut Writer<'a>, call: &PsychCall<'a>, template: &str) -> Lowers<Lowering> {
    let sound = w.word(call, 0).is_none_or(|tag| tag.chars().count() > 1).then(|| tagged(w, call));
    w.expand_on(call, template, Some(sound))
}

fn on_sound_or_music<'a>(
    w: &mut Writer<'a>,
    call: &PsychCall<'a>,
    template: &str,
) -> Lowers<Lowering> {
    let may_be_empty = w.patterns_of(&w.pieces(call, 0)).iter().any(|tag| tag.matches(""));
    let sound = match w.word(call, 0) {
        _ if !may_be_empty => tagged(w, call),
        Some(_) => Place::maybe("FlxG.sound.music", Ty::Unknown, "music"),
        None => Place::maybe(w.fill(call, "soundTagged($1)", None)?.text, Ty::Unknown, "sound"),
    };
    w.expand_on(call, template, Some(Some(sound)))
}
