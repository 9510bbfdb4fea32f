//! Why is it like that: who wrote a value, what is on the screen, and what killed the player.

use serde_json::{Value, json};

use crate::support::{Output, Sandbox, chart, run_script};

/// A mod of one song, whose countdown lasts 2.5 s.
fn mod_with(files: &[(&str, &str)], notes: Value, events: Value) -> Sandbox {
    let sandbox = Sandbox::with(files);
    let sections = json!([{ "mustHitSection": true, "sectionNotes": notes }]);
    sandbox.write("data/ebb/ebb.json", chart("Ebb", sections, events));
    sandbox
}

/// The lines of the text output, without times, folders and repeated spaces.
fn lines(run: &Output) -> Vec<String> {
    let text = run.stdout.replace('\\', "/").replace("./", "").replace("scripts/", "");
    let words = |line: &str| {
        let is_time = |word: &&str| word.contains("0:0");
        line.split_whitespace().skip_while(is_time).collect::<Vec<_>>().join(" ")
    };
    text.lines().map(words).collect()
}

fn play(sandbox: &Sandbox, flags: &str) -> Vec<String> {
    let flags: Vec<_> = flags.split(' ').collect();
    lines(&sandbox.run(&[&["run", ".", "--fps", "10"], &flags[..]].concat()))
}

fn play_script(name: &str, code: &str, flags: &str) -> Vec<String> {
    let sandbox = mod_with(&[(&format!("scripts/{name}"), code)], json!([[9000, 0, 0]]), json!([]));
    play(&sandbox, flags)
}

#[track_caller]
fn assert_has(lines: &[String], expected: &[&str]) {
    for wanted in expected {
        assert!(lines.iter().any(|line| line == wanted), "no `{wanted}` in {lines:#?}");
    }
}

#[test]
fn a_tag_is_followed_through_lines_helpers_and_tweens() {
    let code = "makeLuaSprite('bg-lamp', nil, 5, 0)
        local function shift(x)
            setProperty('bg-lamp.x', x)
        end
        function onCountdownTick(tick)
            if tick == 0 then shift(20) end
            if tick == 1 then doTweenX('t', 'bg-lamp', 120, 0.45) end
        end";
    assert_eq!(
        play_script("a.lua", code, "--seconds 2 --print bg-lamp.x")[..3],
        [
            "bg-lamp.x = 5 by a.lua:1",
            "bg-lamp.x = 20 by a.lua:3 (called from line 6)",
            "bg-lamp.x = 42.2222 ... 120 (5 changes, until -0:01.10) by a tween from a.lua:7",
        ]
    );
}

#[test]
fn a_psych_path_counts_from_0_and_a_proxy_from_1() {
    let code = "function onCountdownTick()\n game.opponentStrums.members[1].x = 7\n end";
    let flags = "--seconds 1 --print opponentStrums.members[0].x \
                 --print game.opponentStrums.members[1].x --print opponentStrums.members[1].x \
                 --print getProperty('opponentStrums.members[0].x')*2";
    let lines = play_script("a.lscript", code, flags);
    assert_has(
        &lines,
        &[
            "opponentStrums.members[0].x = 7 by a.lscript:2",
            "game.opponentStrums.members[1].x = 7 by a.lscript:2",
            "getProperty('opponentStrums.members[0].x')*2 = 14 by a.lscript:2",
        ],
    );
    assert!(!lines.iter().any(|line| line.starts_with("opponentStrums.members[1].x = 7")));
}

#[test]
fn an_event_is_named_with_the_line_that_triggered_it() {
    let sandbox = mod_with(
        &[
            (
                "custom_events/Fade.lua",
                "function onEvent(name, value)\n if name == 'Fade' then doTweenAlpha('t', 'scoreTxt', value, 0.05) end\n end",
            ),
            (
                "scripts/a.lua",
                "function onBeatHit()\n if curBeat == 2 then triggerEvent('Set Property', 'scoreTxt.alpha', '0.75') end\n end",
            ),
        ],
        json!([[9000, 0, 0]]),
        json!([[200, [["Fade", "0.5", ""]]], [600, [["Set Property", "scoreTxt.alpha", "0.25"]]]]),
    );
    assert_eq!(
        play(&sandbox, "--seconds 0:01.50 --print scoreTxt.alpha")[..4],
        [
            "scoreTxt.alpha = 1 by the engine",
            "scoreTxt.alpha = 0.5 by a tween from custom_events/Fade.lua:2 in the chart's event 'Fade'",
            "scoreTxt.alpha = 0.25 by the chart's event 'Set Property'",
            "scoreTxt.alpha = 0.75 by the event 'Set Property', triggered by a.lua:2",
        ]
    );
}

#[test]
fn haxe_code_is_traced_to_its_own_line() {
    let code = "function onCountdownTick(tick)
        if tick == 0 then runHaxeCode([[
            var shift = 3;
            game.dad.angle = shift;
            FlxTween.tween(game.dad, {angle: 9}, 0.05, {startDelay: 0.2, onComplete: function(_) {
                game.dad.angle += 1;
            }});
        ]]) end
    end";
    for code in [code.to_owned(), code.replace('\n', "\r\n")] {
        assert_eq!(
            play_script("a.lua", &code, "--seconds 2 --print dad.angle")[1..3],
            [
                "dad.angle = 3 by a.lua:4",
                "dad.angle = 10 by a.lua:6, over the 9 from a tween from a.lua:5"
            ]
        );
    }
}

#[test]
fn a_write_that_the_engine_undoes_is_shown_once() {
    let code = "function onUpdate() setProperty('healthBarBG.y', 3) end";
    let lines = play_script("a.lua", code, "--seconds 1 --print healthBarBG.y");
    assert_eq!(lines[1], "healthBarBG.y = 640.8 by the engine, over the 3 from a.lua:1");
    assert!(lines[2].starts_with("Stopped"), "{lines:#?}");
}

#[test]
fn a_receptor_that_a_modifier_moves_names_the_queued_change() {
    let code = "function postModifierRegister()\n modManager:queueSet(2, 'transformX', 50)\n modManager:queueSet(99, 'transformX', 0)\n end";
    let lines = play_script("a.lscript", code, "--seconds 0:01 --print playerStrums.members[0].x");
    assert!(
        lines[lines.len() - 2].ends_with("by the modchart, last changed by a.lscript:2"),
        "{lines:#?}"
    );
}

#[test]
fn json_keeps_each_change_with_its_writer() {
    let code = "function onCreatePost() doTweenAngle('t', 'dad', 8, 1) end";
    let flags = ["--seconds", "1", "--fps", "10"];
    let run =
        run_script("a.lua", code, &[&flags[..], &["--print", "dad.angle + 1"]].concat()).json();
    let messages = run["messages"].as_array().unwrap();
    assert_eq!(messages.len(), 11);
    assert_eq!(messages[0]["writer"]["kind"], "engine");
    assert_eq!(
        (&messages[5]["text"], &messages[5]["value"], &messages[5]["script"]),
        (&json!("dad.angle + 1 = 5"), &json!("5"), &Value::Null)
    );
    assert_eq!(messages[5]["writer"], json!({ "kind": "tween", "script": "a.lua", "line": 1 }));
    assert_eq!(run["engine_calls"], run_script("a.lua", code, &flags).json()["engine_calls"]);
}

#[test]
fn a_path_that_never_exists_gets_a_hint() {
    let run = run_script("a.lua", "", &["--seconds", "0", "--print", "lmap.x", "--print", "dad.x"]);
    assert!(run.stderr.contains("lmap.x was null all along") && !run.stderr.contains("dad.x"));
    assert_eq!(run.code, 0);
}

#[test]
fn repeated_prints_are_folded_in_text_only() {
    let code = "for _, word in { 'a', 'a', 'b', 'a' } do print(word) end
        function onUpdate()
            print('tick')
            print('tock')
        end";
    assert_eq!(
        play_script("a.lscript", code, "--seconds 1")[..5],
        [
            "a.lscript:1: a (2 times)",
            "a.lscript:1: b",
            "a.lscript:1: a",
            "a.lscript:3: tick (10 times, until -0:01.60)",
            "a.lscript:4: tock (10 times, until -0:01.60)",
        ]
    );
    let run = run_script("a.lscript", code, &["--seconds", "1", "--fps", "10"]);
    assert_eq!(run.messages("print").len(), 24);
}

#[test]
fn the_songs_time_serves_flags_and_timed_keys() {
    let code = "function onUpdatePost() if keyboardJustPressed('Q') then debugPrint('q') end end";
    let sandbox = mod_with(&[("scripts/a.lua", code)], json!([[9000, 0, 0]]), json!([]));
    sandbox.write("keys.txt", "0:01 Q 0.1\n1 Q\n-0:00.50 Q");
    let flags = "run . --fps 10 --format json --inputs keys.txt --seconds 0:02 --scene -0:01 --scene 1 --scene 9:00";
    let run = sandbox.run(&flags.split(' ').collect::<Vec<_>>()).json();
    let tenths = |list: &str, key: &str| -> Vec<_> {
        let items = run[list].as_array().unwrap().iter();
        items.map(|it| (it[key].as_f64().unwrap() * 10.0).round()).collect()
    };
    assert_eq!(tenths("scenes", "song_time"), [-15.0, -10.0, 20.0]);
    assert_eq!(tenths("messages", "song_time"), [-14.0, -4.0, 11.0]);
}

const STAGE: &str = "local function box(tag, x, y, side)
        makeLuaSprite(tag, nil, x, y) makeGraphic(tag, side, side, 'FF0000') setObjectCamera(tag, 'other')
    end
    for _, tag in { 'seen', 'faded', 'off', 'gone', 'flat', 'unshown', 'dead' } do box(tag, 10, 10, 20) addLuaSprite(tag, true) end
    box('forgotten', 0, 0, 20)
    box('under', 110, 110, 20) addLuaSprite('under', true)
    box('peeking', 190, 110, 20) addLuaSprite('peeking', true)
    box('lid', 100, 100, 100) addLuaSprite('lid', true)
    makeLuaSprite('lost', 'nowhere', 300, 300) setObjectCamera('lost', 'other') addLuaSprite('lost', true)
    for i = 1, 30 do box('snow' .. i, 400 + 5 * i, 5, 4) addLuaSprite('snow' .. i, true) end
    function onCountdownTick(tick)
        if tick > 0 then return end
        doTweenAlpha('t', 'faded', 0, 0.1)
        setProperty('off.x', -50)
        removeLuaSprite('gone', false)
        scaleObject('flat', 0, 1)
        setProperty('unshown.visible', false)
        removeLuaSprite('dead')
        setProperty('camGame.alpha', 0)
        setProperty('scoreTxt.y', 300)
    end";

#[test]
fn the_scene_says_why_each_object_is_not_seen() {
    let sandbox = Sandbox::with(&[("a.lua", STAGE)]);
    let flags = ["run", "a.lua", "--fps", "10", "--seconds", "1", "--scene", "1"];
    let json = sandbox.run(&[&flags[..], &["--format", "json"]].concat()).json();
    let scene = &json["scenes"][0];
    let cameras = scene["cameras"].as_array().unwrap();
    let lists = cameras.iter().map(|camera| &camera["objects"]).chain([&scene["not_drawn"]]);
    let objects: Vec<_> = lists.flat_map(|list| list.as_array().unwrap()).collect();
    let find = |name: &str| *objects.iter().find(|it| it["name"] == name).expect(name);
    for (name, reason, line) in [
        ("seen", None, None),
        ("peeking", None, None),
        ("lid", None, None),
        ("faded", Some("alpha-0"), Some(13)),
        ("off", Some("off-screen"), Some(14)),
        ("gone", Some("removed"), Some(15)),
        ("flat", Some("no-size"), Some(16)),
        ("unshown", Some("invisible"), Some(17)),
        ("forgotten", Some("never-added"), None),
        ("under", Some("covered"), Some(2)),
        ("lost", Some("no-image"), None),
        ("dad", Some("camera-hidden"), None),
    ] {
        let hidden = &find(name)["hidden"];
        assert_eq!(
            (hidden["reason"].as_str(), hidden["by"]["line"].as_u64()),
            (reason, line),
            "{name}"
        );
    }
    assert_eq!(find("lid")["screen"], json!([100.0, 100.0, 100.0, 100.0]));
    let text = lines(&sandbox.run(&flags));
    assert_has(
        &text,
        &[
            "not seen: its alpha is 0, because of a.lua:19",
            "lid at 100, 100 100 x 100 made by a.lua:2 (called from line 8)",
            "not seen: it is covered by lid, because of a.lua:2 (called from line 8)",
            "snow1 ... snow30 (30) at 405, 5 4 x 4 made by a.lua:2 (called from line 10)",
            "moved by a.lua:20",
            "dead, by a.lua:18",
        ],
    );
    let row = |name: &str| text.iter().position(|line| line.starts_with(name)).expect(name);
    assert!(
        ["camGame", "dad ", "camHUD", "scoreTxt", "camOther", "under", "lid"].map(row).is_sorted()
    );
}

#[test]
fn a_fade_covers_the_cameras_below_and_a_faint_layer_does_not() {
    let code = "makeLuaSprite('veil', nil, 0, 0) makeGraphic('veil', 1280, 720, '000000')
        setObjectCamera('veil', 'other') setProperty('veil.alpha', 0.9) addLuaSprite('veil', true)
        function onCreatePost() setProperty('camGame.visible', false) end
        function onSongStart() cameraFade('other', '000000', 0.1) end";
    let covered = |time: &str| {
        let lines = play_script("a.lua", code, &format!("--seconds {time} --scene {time}"));
        lines.into_iter().find(|line| line.contains("covered by a") || line.contains("by veil"))
    };
    assert_eq!(covered("2"), None);
    assert_eq!(
        covered("0:00.50").unwrap(),
        "not seen: it is covered by a fade or flash of camOther, because of a.lua:4"
    );
}

#[test]
fn a_death_names_what_drained_the_health() {
    let death = |code: &str, notes: Value, flags: &str| {
        let sandbox = mod_with(
            &[("scripts/a.lua", code), ("keys.txt", "0:00.50 A\n0:02 R")],
            notes,
            json!([]),
        );
        let summary =
            play(&sandbox, flags).into_iter().find(|it| it.starts_with("Game over")).unwrap();
        summary.split_once("drained by ").unwrap().1.split(". ").next().unwrap().to_owned()
    };
    let notes = || json!([[0, 0, 0], [100, 1, 0], [9000, 0, 0]]);
    let drain = "function onBeatHit()\n if curBeat == 3 then addHealth(-5) end\n end";
    assert_eq!(death(drain, notes(), "--play perfect"), "a.lua:2");
    assert_eq!(
        death(drain, notes(), "--play miss --set healthloss=2"),
        "a.lua:2 (81%, the last loss) and 2 missed notes (19%)"
    );
    assert_eq!(
        death("", notes(), "--play miss --set instakill=true"),
        "a miss with instakill on (95%, the last loss) and 1 missed note (5%)"
    );
    assert_eq!(
        death("", json!([[500, 0, 0, "Hurt Note"], [9000, 0, 0]]), "--inputs keys.txt"),
        "the reset key (70%, the last loss) and 1 hit on harmful notes of the type 'Hurt Note' (30%)"
    );
    // What was lost before the health recovered does not count.
    let recovers = "setHealth(0.1)\nsetHealth(2)\nfunction onSongStart()
        runHaxeCode('FlxTween.tween(game, {health: 0}, 0.5);') end";
    assert_eq!(death(recovers, json!([[9000, 0, 0]]), "--play miss"), "a tween from a.lua:4");
}

#[test]
fn a_menu_has_tags_and_a_scene_too() {
    let code = "function onCreate()
        makeLuaSprite('logo', nil, 1, 2) makeGraphic('logo', 30, 30, 'FF0000') addLuaSprite('logo')
        doTweenX('t', 'logo', 51, 0.45)
    end";
    let sandbox = Sandbox::with(&[("pack.json", "{}"), ("states/MainMenuState.lua", code)]);
    assert_has(
        &play(&sandbox, "--state MainMenuState --print logo.x --seconds 0:01 --scene 0:01"),
        &[
            "logo.x = 12.1111 ... 51 (5 changes) by a tween from states/MainMenuState.lua:3",
            "FlxG.camera (zoom 1)",
            "logo at 51, 2 30 x 30 made by states/MainMenuState.lua:2",
        ],
    );
}
