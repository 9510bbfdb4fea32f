//! The preferences that a script reads, each with a value other than its default.

use std::sync::LazyLock;

use super::input_hints::InputHints;
use crate::catalog::{self, Member};
use crate::host::Preference;

/// Gameplay settings that scripts read under other names, in lower case.
const GAMEPLAY_SETTINGS: [(&str, &str); 4] = [
    ("healthgainmult", "healthgain=1.5"),
    ("healthlossmult", "healthloss=0.5"),
    ("scrollspeed", "scrollspeed=1.5"),
    ("opponentplay", "opponentplay=true"),
];

/// Scripts use these words for the receptors and for folders far more often than for the preferences.
const AMBIGUOUS: [&str; 2] = ["opponentStrums", "shaders"];

/// Each preference, with the words that name it.
static PREFERENCES: LazyLock<Vec<(&Member, Vec<String>)>> = LazyLock::new(|| {
    let members = catalog::class("backend.ClientPrefs").into_iter().flat_map(|it| &it.members);
    let with_words = members.map(|member| {
        let globals = catalog::lua_globals()
            .filter(|it| it.initial.strip_prefix("ClientPrefs.") == Some(member.name));
        (member, globals.map(|it| it.name).chain([member.name]).map(str::to_lowercase).collect())
    });
    with_words.collect()
});

pub(super) fn read_by(hints: &InputHints) -> Vec<Preference> {
    let is_named = |word: &str| hints.words.contains(word);
    let others = PREFERENCES.iter().filter_map(|(member, words)| {
        let is_doubtful = AMBIGUOUS.contains(&member.name) && !is_named("clientprefs");
        let globals = &words[..words.len() - usize::from(is_doubtful)];
        globals.iter().find(|word| is_named(word))?;
        Some(format!("{}={}", member.name, other_value(member, words, hints)?))
    });
    let settings = GAMEPLAY_SETTINGS.iter().filter(|(word, _)| is_named(word));
    let texts = others.chain(settings.map(|(_, setting)| (*setting).to_owned()));
    texts.filter_map(|text| text.parse().ok()).collect()
}

fn other_value(member: &Member, words: &[String], hints: &InputHints) -> Option<String> {
    let default = member.default?;
    Some(match (member.ty, default.parse::<f64>()) {
        ("Bool", _) => (default != "true").to_string(),
        ("Int", Ok(number)) => (number + 30.0).to_string(),
        ("Float", Ok(0.0)) => "0.3".to_owned(),
        ("Float", Ok(number)) => (number * 0.3).to_string(),
        _ => {
            let words = Vec::from_iter(words.iter().map(String::as_str));
            hints.compared_with(&words).find(|text| *text != default.trim_matches('\''))?.clone()
        }
    })
}
