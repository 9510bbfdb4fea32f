//! The ways to play a built song.

use std::collections::BTreeSet;

use super::goals::ScriptGoals;
use crate::host::{Input, Luck, Options, Play, Preference};

const LANE_KEYS: [&str; 4] = ["LEFT", "DOWN", "UP", "RIGHT"];
/// They pause the song or kill the player.
const DISRUPTIVE_KEYS: [&str; 3] = ["ENTER", "ESCAPE", "R"];
const PAUSE_AT: f64 = 6.1;
/// The first comes just after the opening transition, during which the game cannot be paused.
const SHORT_PAUSES: [f64; 4] = [0.5, 3.3, 5.2, 8.9];
const MAX_SEEDS: u64 = 8;

#[derive(Clone, Copy)]
pub(super) struct Variation {
    pub name: &'static str,
    /// Parts of words. It is tried for a script that has one, or for all if there are none.
    pub hints: &'static [&'static str],
    pub seed: u64,
    /// Gets the length in seconds. False if it has nothing to offer these scripts.
    pub apply: Apply,
}

type Apply = fn(&mut Options, &[&ScriptGoals], f64) -> bool;

const fn variation(name: &'static str, hints: &'static [&str], apply: Apply) -> Variation {
    Variation { name, hints, seed: 0, apply }
}

pub(super) const PLAIN: Variation = variation("perfect play", &[], |_, _, _| true);

pub(super) const OTHER_PREFERENCES: Variation =
    variation("other preferences", &[], |options, scripts, _| {
        options.preferences.extend(preferences(scripts));
        true
    });

pub(super) const DEATH: Variation = variation("death", &[], |options, _, _| {
    options.play = Play::Miss;
    options.preferences.clear();
    set(options, "healthloss=4")
});

pub(super) const VARIATIONS: [Variation; 12] = [
    variation("keys", &["key", "control", "mouse", "ghost", "rating", "notetype", "notehit"], keys),
    variation("misses", &["miss", "health", "rating", "combo"], |options, _, _| {
        options.play = Play::Miss;
        true
    }),
    variation("a pause", &["pause", "resume", "substate"], pause),
    variation("one other preference", &[], |options, scripts, _| only(0, options, scripts)),
    variation("a second preference", &[], |options, scripts, _| only(1, options, scripts)),
    variation("a third preference", &[], |options, scripts, _| only(2, options, scripts)),
    variation("a fourth preference", &[], |options, scripts, _| only(3, options, scripts)),
    variation("story mode", &["story", "cutscene"], |options, _, _| {
        options.story = true;
        true
    }),
    variation("botplay", &["botplay", "cpucontrolled"], |options, _, _| {
        options.play = Play::Botplay;
        true
    }),
    variation("game over", &["gameover"], game_over),
    variation("low random numbers", &["random"], |options, _, _| {
        options.luck = Some(Luck::Low);
        true
    }),
    variation("high random numbers", &["random"], |options, _, _| {
        options.luck = Some(Luck::High);
        true
    }),
];

pub(super) fn other_seeds() -> impl Iterator<Item = Variation> {
    (1..=MAX_SEEDS).map(|seed| Variation {
        name: "another seed",
        hints: &["random"],
        seed,
        ..PLAIN
    })
}

pub(super) fn set(options: &mut Options, preference: &str) -> bool {
    preference.parse().map(|preference| options.preferences.push(preference)).is_ok()
}

fn preferences(scripts: &[&ScriptGoals]) -> Vec<Preference> {
    let mut distinct = Vec::new();
    for preference in scripts.iter().flat_map(|script| &script.preferences) {
        if !distinct.contains(preference) {
            distinct.push(preference.clone());
        }
    }
    distinct
}

/// Changes one of several preferences, for code such as `if downscroll and not middlescroll`.
fn only(index: usize, options: &mut Options, scripts: &[&ScriptGoals]) -> bool {
    let all = preferences(scripts);
    let one = all.get(index).filter(|_| all.len() > 1);
    options.preferences.extend(one.cloned());
    one.is_some()
}

/// Taps the note keys out of time, and in turn every key that the scripts name.
fn keys(options: &mut Options, scripts: &[&ScriptGoals], seconds: f64) -> bool {
    let words = scripts.iter().flat_map(|script| &script.hints.words);
    let mut named: BTreeSet<_> = words.filter_map(|word| Input::key_named(word)).collect();
    let has_mouse = scripts.iter().any(|script| script.hints.mentions(&["mouse"]));
    named.extend(has_mouse.then(|| Input::key_named("click")).flatten());
    named.retain(|key| !DISRUPTIVE_KEYS.contains(key) && !LANE_KEYS.contains(key));
    let mut tap = |keys: &[&'static str], gap: f64| {
        let times = (1..).map(|count| f64::from(count) * gap).take_while(|time| *time < seconds);
        let taps = times.zip(keys.iter().cycle());
        options.inputs.extend(taps.flat_map(|(time, key)| Input::hold(time, key, None)));
    };
    tap(&LANE_KEYS, 0.11);
    tap(&Vec::from_iter(named), 0.31);
    options.play = Play::Miss;
    set(options, "ghostTapping=false")
}

fn pause(options: &mut Options, _: &[&ScriptGoals], _: f64) -> bool {
    let keys = ["ESCAPE", "DOWN", "UP", "SPACE"].into_iter().zip(0..);
    options.inputs.extend(
        keys.flat_map(|(key, turn)| Input::hold(PAUSE_AT + 0.4 * f64::from(turn), key, None)),
    );
    true
}

/// Pauses a few times for a moment, which catches tweens and timers on their way.
pub(super) fn add_short_pauses(options: &mut Options) {
    for time in SHORT_PAUSES {
        options.inputs.extend(Input::hold(time, "ESCAPE", None));
        options.inputs.extend(Input::hold(time + 0.3, "SPACE", None));
    }
}

/// Gives up with the reset key, and then retries.
fn game_over(options: &mut Options, _: &[&ScriptGoals], _: f64) -> bool {
    options.preferences.clear();
    options.inputs.extend(Input::hold(PAUSE_AT, "R", None));
    options.inputs.extend(Input::hold(PAUSE_AT + 3.0, "SPACE", None));
    true
}
