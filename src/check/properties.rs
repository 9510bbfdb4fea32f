//! Seeded property tests: whatever the text, checking ends, and fixing keeps it valid and settles.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::testing::{findings, fixed};
use crate::source::{Safety, compile_error};

const KEYS: [&str; 5] = [
    "stages/a.lua",
    "data/a/a.lua",
    "custom_events/a.lua",
    "scripts/a.lscript",
    "states/A.lscript",
];

fn expression() -> impl Strategy<Value = String> {
    let leaves = "nil true 0 1 0xFFFF0000 '' 'a' '你.好[' 'dad.alhpa' '#FF0000' 'true' 'ClientPrefs' 'data.antialiasing' 'Hud' {} x y \
        this game dad curBeat curSection combo noteSkin camGame screenWidth True Math.PI FlxColor.RED FlxG.state game.notes game.unspawnNotes global";
    let functions = "setProperty getProperty getPropertyFromClass setPropertyFromGroup makeLuaSprite addLuaSprite doTweenZoom cameraFlash startTween \
        setCameraScroll addAnimationByIndices addHaxeLibrary playAnim getVar import ipairs FlxTween.tween game.camGame:flash foreground:add helper";
    select(leaves.split_whitespace().collect::<Vec<_>>()).prop_map(str::to_owned).prop_recursive(3, 16, 5, move |inner| {
        prop_oneof![
            3 => (select(functions.split_whitespace().collect::<Vec<_>>()), prop::collection::vec(inner.clone(), 0..6))
                .prop_map(|(function, args)| format!("{function}({})", args.join(", "))),
            1 => (inner.clone(), select(&["..", "==", "or", "+", "<"][..]), inner.clone()).prop_map(|(a, op, b)| format!("({a} {op} {b})")),
            1 => (inner.clone(), inner.clone()).prop_map(|(object, key)| format!("({object})[{key}]")),
            1 => inner.prop_map(|value| format!("{{ease = {value}}}")),
        ]
    })
}

fn script() -> impl Strategy<Value = String> {
    let frames = [
        "x = @",
        "local y = @ -- kept",
        "game.dad.color = @",
        "function helper(x, y) return @ end",
        "function onbeathit(x) y = @ end",
        "function onEvent(y, x) if @ then end end",
    ];
    let statement = (select(frames.to_vec()), expression())
        .prop_map(|(frame, value)| frame.replace('@', &value));
    prop::collection::vec(statement, 1..6).prop_map(|lines| lines.join("\r\n"))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn fixes_settle_and_keep_the_script_valid(key in select(&KEYS[..]), text in script()) {
        let once = fixed(key, &text, Safety::Unsafe);
        prop_assert_eq!(compile_error(&once.0), None);
        prop_assert_eq!(once.0.matches("-- kept").count(), text.matches("-- kept").count());
        prop_assert!(once.1.iter().all(|finding| finding.fix.is_none()), "{:?}", once);
    }

    #[test]
    fn damaged_text_gives_findings_within_it(key in select(&KEYS[..]), text in script(), cut: prop::sample::Index, junk in "(?s)[ -~\r\n\0“，你]{0,6}|end|else if|\\[\\[") {
        let mut characters: Vec<char> = text.chars().collect();
        let at = cut.index(characters.len());
        characters.splice(at..=at, junk.chars());
        let text = String::from_iter(characters);
        let found = findings(&[(key, &text)]);
        prop_assert!(found.iter().all(|finding| text.get(finding.span.range()).is_some()));
        prop_assert!(compile_error(&text).is_none() || found.iter().any(|finding| finding.rule == "syntax-error"));
    }
}
