//! The ways to play a built chart.

use std::collections::BTreeSet;

use super::clues::Clues;
use crate::catalog;
use crate::host::{Input, Options, Play, Preference};

const LANE_KEYS: [&str; 4] = ["LEFT", "DOWN", "UP", "RIGHT"];
/// They pause the song or kill the player.
const DISRUPTIVE_KEYS: [&str; 3] = ["ENTER", "ESCAPE", "R"];
const PAUSE_AT: f64 = 6.1;
/// The first comes just after the opening transition, during which the game cannot be paused.
const SHORT_PAUSES: [f64; 4] = [0.5, 3.3, 5.2, 8.9];

pub(super) struct Variation {
    pub name: &'static str,
    /// Parts of words. It is tried for a script that has one, or for all if there are none.
    pub hints: &'static [&'static str],
    /// Gets the length in seconds. False if it has nothing to offer these scripts.
    pub apply: fn(&mut Options, &[&Clues], f64) -> bool,
}

pub(super) const PLAIN: Variation =
    Variation { name: "perfect play", hints: &[], apply: |_, _, _| true };

pub(super) const VARIATIONS: [Variation; 9] = [
    PLAIN,
    Variation {
        name: "keys",
        hints: &["key", "control", "mouse", "ghost", "rating", "notetype", "notehit"],
        apply: keys,
    },
    Variation {
        name: "misses",
        hints: &["miss", "health", "rating", "combo"],
        apply: |options, _, _| {
            options.play = Play::Miss;
            true
        },
    },
    Variation { name: "a pause", hints: &["pause", "resume", "substate"], apply: pause },
    Variation {
        name: "downscroll",
        hints: &["downscroll"],
        apply: |options, _, _| set(options, "downscroll=true"),
    },
    Variation { name: "other preferences", hints: &[], apply: flip_preferences },
    Variation {
        name: "story mode",
        hints: &["story", "cutscene"],
        apply: |options, _, _| {
            options.story = true;
            true
        },
    },
    Variation {
        name: "botplay",
        hints: &["botplay", "cpucontrolled"],
        apply: |options, _, _| {
            options.play = Play::Botplay;
            true
        },
    },
    Variation { name: "game over", hints: &["gameover"], apply: game_over },
];

pub(super) fn set(options: &mut Options, preference: &str) -> bool {
    preference.parse().map(|preference| options.preferences.push(preference)).is_ok()
}

/// Taps the note keys out of time, and in turn every key that the scripts name.
fn keys(options: &mut Options, clues: &[&Clues], seconds: f64) -> bool {
    let words = clues.iter().flat_map(|clues| &clues.words);
    let mut named: BTreeSet<_> = words.filter_map(|word| Input::key_named(word)).collect();
    named.extend(
        clues.iter().any(|it| it.mentions(&["mouse"])).then(|| Input::key_named("click")).flatten(),
    );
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

fn pause(options: &mut Options, _: &[&Clues], _: f64) -> bool {
    let keys = ["ESCAPE", "DOWN", "UP", "SPACE"].into_iter().zip(0..);
    options.inputs.extend(
        keys.flat_map(|(key, turn)| Input::hold(PAUSE_AT + 0.4 * f64::from(turn), key, None)),
    );
    true
}

/// Pauses a few times for a moment, which catches tweens and timers on their way.
pub(super) fn interrupt(options: &mut Options) {
    for time in SHORT_PAUSES {
        options.inputs.extend(Input::hold(time, "ESCAPE", None));
        options.inputs.extend(Input::hold(time + 0.3, "SPACE", None));
    }
}

fn game_over(options: &mut Options, _: &[&Clues], _: f64) -> bool {
    options.preferences.clear();
    options.inputs.extend(Input::hold(PAUSE_AT, "R", None));
    options.inputs.extend(Input::hold(PAUSE_AT + 3.0, "SPACE", None));
    true
}

/// Turns over every switch that the scripts name.
fn flip_preferences(options: &mut Options, clues: &[&Clues], _: f64) -> bool {
    let is_named =
        |name: &str| clues.iter().any(|clues| clues.words.contains(&name.to_lowercase()));
    let members =
        catalog::class("backend.ClientPrefs").into_iter().flat_map(|class| &class.members);
    let flipped = members.filter_map(|member| {
        let default = member.default?.parse::<bool>().ok()?;
        let mut globals = catalog::lua_globals()
            .filter(|it| it.initial.strip_prefix("ClientPrefs.") == Some(member.name));
        let is_read = is_named(member.name) || globals.any(|global| is_named(global.name));
        is_read.then(|| format!("{}={}", member.name, !default).parse::<Preference>().ok())?
    });
    let known = options.preferences.len();
    options.preferences.extend(flipped);
    options.preferences.len() > known
}
