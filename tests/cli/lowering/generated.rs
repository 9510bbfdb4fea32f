//! Generated scripts print the same after migration to each target, with no replay to hold any back.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::compare;

/// Statements with holes for their parts.
const STATEMENTS: [&str; 30] = [
    "setProperty('OBJECT.FIELD', NUMBER)",
    "setProperty('OBJECT.FIELD', getProperty('OBJECT.FIELD') + NUMBER) -- getLuaObject('OBJECT')",
    "setProperty('s' .. n .. '.FIELD', NUMBER);",
    "setProperty('OBJECT' .. --[[game.OBJECT]] '.FIELD', NUMBER)",
    "setPropertyFromGroup('playerStrums', n, 'FIELD', NUMBER)",
    "setPropertyFromGroup('opponentStrums', step(), 'y', NUMBER)",
    "makeLuaSprite('box', '', NUMBER, 0)",
    "makeLuaSprite('s' .. n, '', NUMBER, 0) addLuaSprite('s' .. n, true)",
    "removeLuaSprite('box')",
    "removeLuaSprite('s' .. n)",
    "scaleObject('OBJECT', 2, NUMBER)",
    "screenCenter('OBJECT', 'x')",
    "doTweenX('TAG', 'dad', NUMBER, 0.3, 'quadOut')",
    "doTweenAlpha('TAG', 'gf', NUMBER, '0.2')",
    "noteTweenY('TAG', n, NUMBER, 0.25, 'bounceIn')",
    "cancelTween('TAG')",
    "runTimer('TAG', 0.2, 2)",
    "cancelTimer('TAG')",
    "setTextString('label', 'see game.modchartTexts.label, global and ' .. NUMBER)",
    "debugPrint([[if game.gf then\n  game.gf.x end]], NUMBER)",
    "debugPrint(NUMBER)",
    "debugPrint(getProperty('OBJECT.visible'), luaSpriteExists('s' .. n))",
    "setProperty('OBJECT.visible', TEST)",
    "n = (n + 1) % 3",
    "step()",
    "renew()",
    "local game = NUMBER setProperty('dad.angle', game)",
    "local sprite, value = NUMBER, 2 setProperty('s' .. n .. '.y', sprite + value)",
    "setProperty('OBJECT.FIELD', (pair()))",
    "-- setProperty('OBJECT.x', 0)\n",
];

const NUMBERS: [&str; 10] = [
    "7",
    "-2.5",
    "'3'",
    "curBeat",
    "n",
    "step()",
    "getRandomInt(1, 9)",
    "getProperty('box.x') / 2",
    "getProperty('s' .. n .. '.x')",
    "getPropertyFromGroup('playerStrums', step(), 'x')",
];

const TESTS: [&str; 7] = [
    "curBeat % 2 == 0",
    "getProperty('box.visible')",
    "not getProperty('s' .. n .. '.visible')",
    "getProperty('box.alpha') == 1",
    "luaSpriteExists('box') and getProperty('box.x') > 3",
    "getProperty('s1.x') == 7 or getProperty('s1.y') == 7",
    "getRandomBool(50)",
];

fn statement() -> impl Strategy<Value = String> {
    let names = (
        select(&["box", "dad", "gf", "label", "s1"][..]),
        select(&["x", "y", "alpha", "scale.x"][..]),
        select(&["a", "b"][..]),
    );
    let plain = (select(&STATEMENTS[..]), names, select(&NUMBERS[..]), select(&TESTS[..]))
        .prop_map(|(statement, (object, field, tag), number, test)| {
            let parts = [
                ("OBJECT", object),
                ("FIELD", field),
                ("TAG", tag),
                ("NUMBER", number),
                ("TEST", test),
            ];
            parts.iter().fold(statement.to_owned(), |text, (hole, part)| text.replace(hole, part))
        });
    plain.prop_recursive(2, 12, 4, |inner| {
        let body = prop::collection::vec(inner, 1..4).prop_map(|lines| lines.join("\n"));
        (0..4, select(&TESTS[..]), body.clone(), body).prop_map(|(shape, test, first, second)| {
            match shape {
                0 => format!("if {test} then\n{first}\nend"),
                1 => format!("if {test} then {first}\nelse\n{second}\nend"),
                2 => format!("for n = 1, 2 do\n{first}\nend"),
                _ => format!("do local function inner()\n{first}\nend\n{second}\ninner() end"),
            }
        })
    })
}

fn script() -> impl Strategy<Value = String> {
    let body = || prop::collection::vec(statement(), 1..7).prop_map(|lines| lines.join("\n"));
    [body(), body(), body(), body()].prop_map(|[start, beat, tween, timer]| {
        format!(
            "n, ends = 1, 0
local function step() n = (n + 1) % 3 return n end
local function pair() return 1, 2 end
function renew() makeLuaSprite('s' .. n, '', 50, 0) removeLuaSprite('box') end
function onCreatePost() makeLuaSprite('box', '', 10, 20) makeLuaText('label', '', 0, 0, 0) end
function onSongStart()\n{start}\nend
function onBeatHit()\n{beat}\nend
function onTweenCompleted(tag)\ndebugPrint(tag)\n{tween}\nend
function onTimerCompleted(tag)\nends += 1 if ends > 6 then return end\n{timer}\nend
function onStepHit()
    for _, name in {{'box', 'dad', 'gf', 'label', 's0', 's1', 's2'}} do
        debugPrint(getProperty(name .. '.x'), ' ', getProperty(name .. '.y') + getProperty(name .. '.alpha'), ' ', getProperty(name .. '.scale.x'))
    end
    debugPrint(getTextString('label'), getPropertyFromGroup('playerStrums', n, 'x'), getPropertyFromGroup('opponentStrums', n, 'y'))
end"
        )
    })
}

#[test]
fn generated_scripts_print_the_same_in_each_target() {
    let count = std::env::var("PROPTEST_CASES").map_or(40, |cases| cases.parse().unwrap());
    let (mut seeded, mut lscripts) = (TestRunner::deterministic(), 0);
    for _ in 0..count {
        let script = script().new_tree(&mut seeded).unwrap().current();
        let (prints, is_lscript) =
            compare(&[("a.lua", &script)], &["a.lua", "--seconds", "6", "--fps", "20"]);
        assert!(prints.len() > 50, "{script}");
        lscripts += usize::from(is_lscript);
    }
    assert!(lscripts * 2 > count, "only {lscripts} became a .lscript");
}
