//! The replay and the lowering, tried against each other.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::support::Sandbox;

/// `pull`, `push` and `nudge` move one field, and the end of the Haxe tween reorders them, so that their order shows.
const SHOW: &str = "
function onCreatePost()
	makeLuaSprite('sun', '', 40, 60)
	makeGraphic('sun', 80, 90, 'FFCC00')
	setScrollFactor('sun', 0.4, 0.6)
	addLuaSprite('sun', true)
	makeLuaText('count', 'ready', 300, 20, 500)
	setTextSize('count', 30)
	addLuaText('count')
	setProperty('dad.y', getProperty('dad.y') - 25)
end

function onBeatHit()
	setTextString('count', 'beat ' .. curBeat * 3)
	setProperty('sun.angle', curBeat * 15)
	if curBeat % 4 == 1 then
		doTweenX('drift', 'sun', 200 + curBeat * 10, 0.7, 'quadOut')
		doTweenAlpha('dim', 'gf', 0.3, 0.5, 'cubeIn')
	elseif curBeat % 4 == 3 then
		doTweenY('rise', 'sun', curBeat * -7, 0.4, 'backOut')
		setProperty('gf.alpha', 0.9)
		cameraShake('hud', 0.01, 0.2)
	elseif curBeat % 4 == 2 then
		runHaxeCode('FlxTween.tween(game.gf, {angle: 5}, 0.05);')
		doTweenX('pull', 'count', 600, 0.9, 'quadIn')
		doTweenX('push', 'count', -40, 0.6, 'circOut')
	end
end

function opponentNoteHit(_, lane)
	setProperty('health', getProperty('health') - 0.004)
	setPropertyFromGroup('opponentStrums', lane, 'y', 70 + lane * 9)
	doTweenX('nudge', 'count', 100 + lane * 50, 0.8, 'sineOut')
end

function onTweenCompleted(tag)
	setProperty('boyfriend.x', getProperty('boyfriend.x') + #tag * 2)
end
";

#[test]
fn the_replay_reports_nine_in_ten_planted_faults() {
    let sandbox = Sandbox::with(&[("show.lua", SHOW)]);
    let flags = [
        "report",
        "show.lua",
        "--only",
        "migrate",
        "--mutants",
        "200",
        "--seed",
        "1",
        "--format",
        "json",
    ];
    let report = sandbox.run(&flags).json();
    let mutants = report["migrate"]["mutants"].as_array().unwrap();
    for kind in ["number", "line", "ease"] {
        assert!(mutants.iter().any(|it| it["kind"] == kind && it["reported"] == true), "{kind}");
    }
    let missed: Vec<_> = mutants.iter().filter(|it| it["reported"] == false).collect();
    assert!(mutants.len() >= 50 && missed.len() * 10 <= mutants.len(), "{missed:#?}");
}

#[test]
fn a_fault_counts_only_if_it_ran_and_even_if_nothing_shows_it() {
    let script = "function onSongStart()
        if curBeat > 900 then setProperty('dad.x', 11) end
        unused = 22
        setProperty('dad.y', 33)
    end";
    let sandbox = Sandbox::with(&[("a.lua", script)]);
    let flags = ["report", "a.lua", "--only", "migrate", "--mutants", "99", "--format", "json"];
    let report = sandbox.run(&flags).json();
    let reported = |kind: &str, code: &str| -> Vec<_> {
        let all = report["migrate"]["mutants"].as_array().unwrap().iter();
        let found =
            all.filter(|it| it["kind"] == kind && it["code"].as_str().unwrap().contains(code));
        found.map(|it| it["reported"] == true).collect()
    };
    assert_eq!([reported("line", "11"), reported("number", "11")], [vec![], vec![false]]);
    assert_eq!([reported("line", "22"), reported("number", "22")], [[false], [false]]);
    assert_eq!([reported("line", "33"), reported("number", "33")], [[true], [true]]);
}

fn number() -> impl Strategy<Value = String> {
    prop_oneof![
        (-300..300).prop_map(|n: i32| n.to_string()),
        (0..30).prop_map(|n: i32| format!("'{}'", f64::from(n) / 10.0)),
        select(&["curBeat", "getProperty('dad.x') / 2", "getRandomInt(1, 9)", "screenWidth"][..])
            .prop_map(str::to_owned),
    ]
}

/// One call, with holes for its parts.
const CALLS: [&str; 14] = [
    "setProperty('OBJECT.FIELD', NUMBER)",
    "setProperty('OBJECT' .. '.FIELD', getProperty('OBJECT.FIELD') + NUMBER)",
    "setPropertyFromGroup('playerStrums', 2, 'FIELD', NUMBER)",
    "scaleObject('OBJECT', 2, NUMBER)",
    "setScrollFactor('OBJECT', NUMBER, 1)",
    "screenCenter('OBJECT', 'x')",
    "setObjectCamera('OBJECT', 'hud')",
    "doTweenX('TAG', 'OBJECT', NUMBER, SECONDS, 'EASE')",
    "doTweenAngle('TAG', 'OBJECT', NUMBER, SECONDS, 'EASE')",
    "noteTweenY('TAG', 5, NUMBER, SECONDS, 'EASE')",
    "cancelTween('TAG')",
    "runTimer('TAG', SECONDS + 0.1, 2)",
    "cancelTimer('TAG')",
    "setTextString('label', 'at ' .. NUMBER)",
];

fn call() -> impl Strategy<Value = String> {
    let names = (
        select(&["box", "dad", "label"][..]),
        select(&["x", "y", "alpha", "scale.x"][..]),
        select(&["a", "b"][..]),
    );
    let timing =
        (select(&["0", "0.25", "'0.5'"][..]), select(&["linear", "quadOut", "bounceIn"][..]));
    (select(&CALLS[..]), names, timing, number()).prop_map(
        |(call, (object, field, tag), (seconds, ease), number)| {
            let parts = [
                ("OBJECT", object),
                ("FIELD", field),
                ("TAG", tag),
                ("SECONDS", seconds),
                ("EASE", ease),
                ("NUMBER", &number),
            ];
            parts.iter().fold(call.to_owned(), |call, (hole, part)| call.replace(hole, part))
        },
    )
}

fn script() -> impl Strategy<Value = String> {
    let body = || prop::collection::vec(call(), 0..4).prop_map(|calls| calls.join("\n\t"));
    [body(), body(), body(), body(), body()].prop_map(|[create, beat, hit, tween, timer]| {
        format!(
            "function onCreatePost()
	makeLuaSprite('box', '', 10, 20)
	makeGraphic('box', 30, 40, '00FF00')
	addLuaSprite('box')
	makeLuaText('label', 'hi', 200, 0, 0)
	addLuaText('label')
	{create}
end
function onBeatHit()\n\t{beat}\nend
function goodNoteHit()\n\t{hit}\nend
function onTweenCompleted(tag)\n\t{tween}\nend
function onTimerCompleted(tag)\n\t{timer}\nend
"
        )
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(12, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        max_shrink_iters: 30,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_generated_script_migrates_and_plays_the_same(script in script()) {
        let output = Sandbox::with(&[("a.lua", &script)]).run(&["migrate", "a.lua", "--diff", "--format", "json"]);
        let file = &output.json()["files"][0];
        prop_assert!(output.code == 0 && file["difference"].is_null(), "{:#}", file);
    }
}
