//! Sounds and music.

use super::lua_only;
use crate::analysis::{Namespace, PsychCall, Ty};
use crate::lower::build::Form::{Special, Template};
use crate::lower::build::{Builder, Family, Lowering, Place};
use crate::lower::ir::Expr;
use crate::lower::reason::LowerResult;
use crate::lower::template;
use crate::project::is_base_asset;

pub const FORMS: Family = &[
    ("playMusic playMenuMusic", Template("FlxG.sound.playMusic(Paths.music($1), $2, $3)")),
    ("playSound", Special(play)),
    ("precacheSound preloadSound", Template("Paths.sound($1)")),
    ("precacheMusic", Template("Paths.music($1)")),
    (
        "stopSound",
        Special(|b, call| {
            on_long_tag(b, call, "$it:stop() removeKey(game.modchartSounds, $1<text>)")
        }),
    ),
    ("pauseSound", Special(|b, call| on_long_tag(b, call, "$it:pause()"))),
    ("resumeSound", Special(|b, call| on_long_tag(b, call, "$it:play()"))),
    ("getSoundTime", Special(|b, call| on_tag(b, call, "= $it.time"))),
    ("setSoundTime", Special(|b, call| on_tag(b, call, "seekSound($it, $2)"))),
    (
        "soundFadeIn",
        Special(|b, call| on_sound_or_music(b, call, "$it:fadeIn($2<value>, $3?, $4?)")),
    ),
    ("soundFadeOut", Special(|b, call| on_sound_or_music(b, call, "$it:fadeOut($2<value>, $3?)"))),
    (
        "soundFadeCancel",
        Special(|b, call| {
            on_sound_or_music(
                b,
                call,
                "if $it.fadeTween then $it.fadeTween:cancel() removeKey(game.modchartSounds, $1<text>) end",
            )
        }),
    ),
    ("getSoundVolume", Special(|b, call| on_sound_or_music(b, call, "= $it.volume"))),
    ("setSoundVolume", Special(|b, call| on_sound_or_music(b, call, "$it.volume = $2"))),
    ("musicFadeIn", Template("FlxG.sound.music:fadeIn($1<value>, $2?, $3?)")),
    ("musicFadeOut", Template("FlxG.sound.music:fadeOut($1<value>, $2?)")),
];

/// The engine looks in `sounds` and then in `music`, and plays nothing if it finds no file.
fn play<'a>(b: &mut Builder<'a>, call: &PsychCall<'a>) -> LowerResult<Lowering> {
    let is_there = |name: &str| {
        let key = format!("sounds/{name}.ogg");
        is_base_asset(&key) || b.script.index.game_mod().files().find_asset(&key).is_some()
    };
    if b.word(call, 2).as_deref() == Some("") {
        let is_known = b.patterns(call, 0).iter().all(|name| name.exact().is_some_and(is_there));
        return b.expand(
            call,
            if is_known { "FlxG.sound.play(Paths.sound($1), $2?)" } else { "playNamed($1, $2?)" },
        );
    }
    if b.analysis.is_engine_text(call.args[2]) {
        return lua_only(call, "may be given a blank tag, which is no tag");
    }
    let tag = b.without_dots(&b.pieces(call, 2));
    b.expand_on(call, "playTagged($a, $1, $2)", Some(Place::new(Expr::NIL)), &[tag])
}

fn on_tag<'a>(
    b: &mut Builder<'a>,
    call: &PsychCall<'a>,
    template: &'static str,
) -> LowerResult<Lowering> {
    let sound = b.tagged(call, Namespace::Sound, &b.pieces(call, 0))?;
    b.expand_on(call, template, Some(sound), &[])
}

/// Some functions ignore a tag of one letter.
fn on_long_tag<'a>(
    b: &mut Builder<'a>,
    call: &PsychCall<'a>,
    template: &'static str,
) -> LowerResult<Lowering> {
    match b.word(call, 0).is_none_or(|tag| tag.chars().count() > 1) {
        true => on_tag(b, call, template),
        false => Ok(Lowering::Nothing),
    }
}

/// An empty tag means the music.
fn on_sound_or_music<'a>(
    b: &mut Builder<'a>,
    call: &PsychCall<'a>,
    template: &'static str,
) -> LowerResult<Lowering> {
    let sound = match b.word(call, 0) {
        _ if !b.patterns(call, 0).iter().any(|tag| tag.matches("")) => {
            return on_tag(b, call, template);
        }
        Some(_) => template::expression("FlxG.sound.music"),
        None => {
            b.filled(call, "if $1 == '' then FlxG.sound.music else game.modchartSounds[$1]", &[])?
        }
    };
    b.expand_on(call, template, Some(Place::lookup(sound, Ty::Unknown, "sound")), &[])
}
