//! The words that `migrate` uses for a file: its status, its verdict, and each reason.

/// A name, what it means, and what to do.
type Term = (&'static str, &'static str, &'static str);

const STAYS_LUA: &str = "Nothing: the script works as a `.lua`, and you can ship it as it is.";

const OUTCOMES: [Term; 6] = [
    (
        "migrated",
        "The file was written, as a `.lscript` or in place as a `.lua`.",
        "Read its repairs. `--undo` puts the original back.",
    ),
    ("unchanged", "There was nothing to write.", "Nothing."),
    (
        "kept",
        "The file could not be migrated, so it stays as it is, without repairs.",
        "It works as it did before. Its reason says what to mend.",
    ),
    (
        "same",
        "The replay showed no difference, and at least 80% of the file's Psych calls ran in it.",
        "Nothing.",
    ),
    (
        "unproven",
        "The replay showed no difference, but too little of the file ran. A file is also unproven with `--no-verify`, if only repairs changed it, or if it was already a `.lscript`.",
        "Play the mod in the game, and test the lines that are listed as `never ran`.",
    ),
    (
        "differs",
        "The migrated file would play differently. If it was to be a `.lscript`, it stays `.lua`. If its `.lua` form differs too, it is kept.",
        "Nothing: what is written plays the same. `--force` writes the version that differs.",
    ),
];

const CAUSES: [Term; 3] = [
    (
        "script-order",
        "The engine calls every `.lua` before any `.lscript`. This script and a later `.lua` write the same field, or add sprites to the same layer, so their order matters.",
        "Nothing. To make it a `.lscript`, let only one of the scripts write that field.",
    ),
    (
        "game-over",
        "The script does something on the game-over screen, where only a `.lua` gets `onUpdate`.",
        STAYS_LUA,
    ),
    (
        "pause",
        "The script does something while the game is paused, when no `.lscript` runs.",
        STAYS_LUA,
    ),
];

const REASONS: &[Term] = &[
    (
        "atlas-kind",
        "The script loads a texture atlas with `_noaa`, which `migrate` cannot rewrite.",
        STAYS_LUA,
    ),
    (
        "blocks-countdown",
        "The script holds back the countdown, which only a `.lua` can do.",
        STAYS_LUA,
    ),
    (
        "blocks-ending",
        "The script holds back the end of the song, which only a `.lua` can do.",
        STAYS_LUA,
    ),
    (
        "called-by-name",
        "Another script calls a function of this one, or sets one of its variables. That works only if this one is a `.lua`.",
        STAYS_LUA,
    ),
    ("character-script", "The engine loads no `.lscript` for a character.", STAYS_LUA),
    (
        "computed-global",
        "The script reads or defines a global under a name that it computes, as in `_G[name]`.",
        "Nothing. To make it a `.lscript`, keep those values in a table of your own.",
    ),
    (
        "encoding",
        "The output has a character that the file's encoding cannot hold.",
        "Save the script as UTF-8, and migrate again.",
    ),
    (
        "exists",
        "A `.lscript` of this name is already there, and is never overwritten. The engine loads both.",
        "Delete or rename the one that you do not need, and migrate again.",
    ),
    (
        "fails",
        "The script writes to a field that does not exist. That ends the callback in a `.lua`, and would not in a `.lscript`.",
        "`lscriptc check` shows the place. Mend it, and migrate again.",
    ),
    (
        "function-as-value",
        "The script stores a Psych function or passes it on, as in `local set = setProperty`. A `.lscript` has no such function.",
        STAYS_LUA,
    ),
    ("haxe", "The script's Haxe code works only in a `.lua`.", STAYS_LUA),
    (
        "held-back",
        "The script depends on another one that stays `.lua`: it waits for that script's tweens or timers, is loaded by that script, or changes the same object.",
        "Nothing. If you named only some files, migrate the whole mod.",
    ),
    (
        "link",
        "The script is a link, or a link leads to it, and a new name would break that link.",
        "Put a copy in the link's place, and migrate again.",
    ),
    (
        "lua-only-callback",
        "The script has a callback that the engine sends only to a `.lua`.",
        "Nothing. To make the rest a `.lscript`, move that callback to a script of its own.",
    ),
    (
        "never-loaded",
        "The engine does not load a script from this place, so it is left alone.",
        "Move it to where it belongs, or name the file to migrate it anyway.",
    ),
    ("no-counterpart", "The script uses something that a `.lscript` does not have.", STAYS_LUA),
    (
        "output-invalid",
        "The output would not compile, or would have a `check` error that the source lacks.",
        "Nothing: that output is not written.",
    ),
    ("path", "No direct code does the same as one of its property paths.", STAYS_LUA),
    (
        "provided-global",
        "The script uses a global that another script gives it. Only a `.lua` can be given one.",
        STAYS_LUA,
    ),
    (
        "shadowing",
        "One of the script's variables has a name that the migrated code needs for something else.",
        "Nothing. To make it a `.lscript`, rename that variable.",
    ),
    (
        "side-effects",
        "The output would evaluate a call's arguments in another order, or another number of times.",
        "Nothing. To make it a `.lscript`, put those arguments in locals first.",
    ),
    (
        "spread-arguments",
        "A Psych call takes its arguments from `...` or from a call with several results.",
        "Nothing. To make it a `.lscript`, write the arguments out.",
    ),
    ("state-script", "A menu's script does something that works only in a `.lua`.", STAYS_LUA),
    (
        "syntax-error",
        "The script does not compile, so the game cannot run it either.",
        "`lscriptc check` shows the place. Mend it, and migrate again.",
    ),
    (
        "unreadable",
        "The file cannot be read, or is too large for a script.",
        "Check the file and its permissions.",
    ),
    ("used-as-value", "The script uses a call's result, and the direct code has none.", STAYS_LUA),
    (
        "variable-hides-field",
        "A tag or a variable has the name of one of the game's fields, so a path means something else in a `.lscript`.",
        "Nothing. To make it a `.lscript`, rename the tag.",
    ),
];

fn terms() -> impl Iterator<Item = &'static Term> {
    OUTCOMES.iter().chain(&CAUSES).chain(REASONS)
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    terms().map(|(name, ..)| *name)
}

pub(super) fn page(name: &str) -> Option<String> {
    let (_, meaning, advice) = terms().find(|(known, ..)| *known == name)?;
    Some(format!("# {name}\n\nSaid by `lscriptc migrate`. {meaning}\n\nWhat to do: {advice}\n"))
}
