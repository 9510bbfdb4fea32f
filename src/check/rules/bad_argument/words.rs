//! Arguments that must be one of a list of words.

use std::sync::LazyLock;

use crate::analysis::{Namespace, Pattern};
use crate::catalog::{self, Meaning};
use crate::check::context::{Context, Findings};
use crate::check::suggest::{alternatives, are_siblings, nearest, safety_of_renaming};
use crate::source::ast::ExprId;

struct Vocabulary {
    what: &'static str,
    words: &'static [&'static str],
    ignores_case: bool,
    /// Unknown words that end up meaning what their authors want.
    harmless: &'static [&'static str],
    effect: &'static str,
}

fn members(class: &str) -> Vec<&'static str> {
    catalog::class(class)
        .into_iter()
        .flat_map(|class| class.instance_members().chain(&class.members))
        .filter(|member| member.is_field())
        .map(|member| member.name)
        .collect()
}

fn vocabulary(meaning: Meaning) -> Option<Vocabulary> {
    static EASES: LazyLock<Vec<&str>> = LazyLock::new(|| catalog::eases().collect());
    static BLEND_MODES: LazyLock<Vec<&str>> = LazyLock::new(|| members("openfl.display.BlendMode"));
    static KEYS: LazyLock<Vec<&str>> =
        LazyLock::new(|| members("flixel.input.keyboard.FlxKeyList"));
    let (what, words, ignores_case, harmless, effect): (_, &[&str], _, &[&str], _) = match meaning {
        Meaning::Ease => (
            "ease",
            EASES.as_slice(),
            true,
            &["none", "linearin", "linearout", "linearinout"],
            "the tween is linear",
        ),
        Meaning::ExactEase => {
            ("ease", EASES.as_slice(), false, &["linear"], "the change is linear")
        }
        Meaning::Camera => (
            "camera",
            catalog::words("camera"),
            true,
            &["camera", "cam", "default", "main"],
            "the game camera is used",
        ),
        Meaning::Blend => {
            ("blend mode", BLEND_MODES.as_slice(), true, &["none"], "the normal mode is used")
        }
        Meaning::Alignment => {
            ("alignment", catalog::words("alignment"), true, &[], "the text is aligned left")
        }
        Meaning::Key => (
            "key",
            KEYS.as_slice(),
            false,
            &[],
            "this gives 0, which is true in Lua, on every frame",
        ),
        Meaning::Control => {
            ("control", catalog::words("control"), false, &[], "this is always false")
        }
        Meaning::HeldControl => {
            ("control", catalog::words("held-control"), false, &[], "this is always false")
        }
        Meaning::Modifier => {
            ("modifier", catalog::words("modifier"), false, &[], "this call fails")
        }
        _ => return None,
    };
    Some(Vocabulary { what, words, ignores_case, harmless, effect })
}

/// The words that such an argument can be; none if it is no word.
pub fn words_for(meaning: Meaning) -> Vec<&'static str> {
    vocabulary(meaning).map(|vocabulary| vocabulary.words.to_vec()).unwrap_or_default()
}

pub fn check_word(cx: &Context, out: &mut Findings, meaning: Meaning, arg: ExprId) {
    let Some(Vocabulary { what, words, ignores_case, harmless, effect }) = vocabulary(meaning)
    else {
        return;
    };
    for (literal, text) in
        cx.origins(arg).into_iter().filter_map(|origin| Some((origin, cx.ast.string(origin)?)))
    {
        let word = if ignores_case && meaning != Meaning::Camera { text.trim() } else { text };
        let is_word =
            |known: &&str| *known == word || (ignores_case && known.eq_ignore_ascii_case(word));
        let is_harmless = word.is_empty() || harmless.contains(&&word.to_ascii_lowercase()[..]);
        if is_harmless
            || words.iter().any(is_word)
            || (meaning == Meaning::Modifier && is_modifier(cx, word, words))
        {
            continue;
        }
        let respelt = word.replace("cubic", "cube").replace("Cubic", "cube");
        let meant = words
            .iter()
            .copied()
            .find(|known| known.eq_ignore_ascii_case(respelt.trim()))
            .or_else(|| nearest(word, words.iter().copied()));
        // A slip for the fallback itself changes nothing.
        if meant.is_some_and(|meant| {
            matches!(meant, "linear" | "camGame" | "game" | "NORMAL")
                || (meant == "left" && meaning == Meaning::Alignment)
        }) {
            continue;
        }
        let finding = out.warn(
            cx.span(literal),
            format!("there is no {what} {}, so {effect}", cx.show(literal)),
        );
        match meant {
            Some(meant) => finding
                .help(format!("did you mean `{meant}`?"))
                .fix(if literal == arg { safety_of_renaming(word, meant) } else { crate::source::Safety::Unsafe }, format!("`{word}` becomes `{meant}`, which the engine knows"), (!are_siblings(word, meant)).then(|| cx.requote(literal, meant)).into_iter().collect()),
            None if what == "ease" => finding.help("an ease is `linear`, or a family such as `quad`, `cube`, `sine` or `expo` followed by `In`, `Out` or `InOut`"),
            None if words.len() < 10 => finding.help(format!("write {}", alternatives(words.iter().copied()))),
            None => finding.help(format!("some that exist are {}", alternatives(words.iter().copied().take(6)))),
        };
    }
}

fn is_modifier(cx: &Context, name: &str, built_in: &[&str]) -> bool {
    built_in.contains(&&name.replace(['0', '1', '2', '3'], "#")[..])
        || cx.is_made(&Pattern::exactly(name), |namespace| namespace == Namespace::Modifier)
        || cx.is_in_haxe(name)
}
