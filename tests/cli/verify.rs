//! `lscriptc verify`.

use serde_json::{Value, json};

use crate::support::Sandbox;

fn verify(before: &str, after: &str) -> Value {
    let sandbox = Sandbox::with(&[("a.lua", before), ("b.lscript", after)]);
    let output = sandbox.run(&["verify", "a.lua", "b.lscript", "--format", "json"]);
    let json = output.json();
    assert_eq!(output.code, i32::from(json["verdict"] == "differs"), "{json}");
    json
}

fn in_create(code: &str) -> String {
    format!("function onCreatePost()\n{code}\nend")
}

#[test]
fn a_difference_names_the_object_the_values_and_the_lines() {
    let before =
        "function onBeatHit()\n if curBeat == 2 then\n  setProperty('dad.x', 5)\n end\nend";
    let after = "function onBeatHit(beat)\n if beat == 2 then game.dad.x = 6 end\nend";
    let difference = &verify(before, after)["difference"];
    assert_eq!(
        [&difference["what"], &difference["before"], &difference["after"]],
        ["dad.x", "5", "6"]
    );
    assert_eq!(difference["written_before"], json!({"script": "a.lua", "line": 3}));
    assert_eq!(difference["written_after"], json!({"script": "a.lscript", "line": 2}));
    assert!(difference["time"].as_f64().unwrap() > 2.0);
    assert_eq!(verify(before, &after.replace('6', "5"))["verdict"], "same");
}

#[test]
fn two_objects_that_trade_their_positions_are_not_said_to_change_their_order() {
    let sprite = |tag: &str, x: u8| {
        format!(
            "makeLuaSprite('{tag}', '', {x}, 0) makeGraphic('{tag}', 9, 9, 'FF0000') addLuaSprite('{tag}')\n"
        )
    };
    let [before, after] =
        [[1, 2], [2, 1]].map(|[a, b]| in_create(&(sprite("a", a) + &sprite("b", b))));
    let sandbox = Sandbox::with(&[("before.lua", &before), ("after.lua", &after)]);
    let json = sandbox.run(&["verify", "before.lua", "after.lua", "--format", "json"]).json();
    assert_eq!(json["difference"]["what"], "a.x");
}

#[test]
fn all_that_a_player_can_notice_is_compared() {
    for (code, what) in [
        ("makeLuaSprite('a') makeGraphic('a', 9, 9, 'FF0000') addLuaSprite('a')", "draw order"),
        ("setObjectOrder('dadGroup', 0)", "draw order"),
        ("setObjectCamera('scoreTxt', 'other')", "scoreTxt.camera"),
        ("setProperty('dad.color', 255)", "dad.color"),
        ("setProperty('dad.scale.y', 2)", "dad.scale.y"),
        ("setTextSize('scoreTxt', 9)", "scoreTxt.size"),
        ("setHealthBarColors('FF0000', '0000FF')", "healthBar.emptyColor"),
        ("cameraFlash('hud', 'FFFFFF', 1, true)", "camHUD.fxFlashAlpha"),
        ("setProperty('health', 1.5)", "game.health"),
        ("playSound('confirmMenu', 1)", "effect"),
        ("debugPrint('hello')", "message"),
        ("initSaveData('s') setDataFromSave('s', 'best', 1)", "saves"),
        ("setPropertyFromClass('backend.ClientPrefs', 'flashing', false)", "ClientPrefs.flashing"),
    ] {
        let found = verify(&in_create(code), &in_create(""));
        assert!(
            found["difference"]["what"].as_str().is_some_and(|it| it.starts_with(what)),
            "{code}: {found}"
        );
    }
}

#[test]
fn a_new_error_is_a_difference() {
    let found = verify(&in_create("local a = 1"), &in_create("local a = nil + 1"));
    assert_eq!(found["difference"]["what"], "error");
}

#[test]
fn an_error_must_come_in_the_same_frames_in_any_words() {
    let failing = |when, text| {
        format!("function onBeatHit() n = (n or 0) + 1 if {when} then error('{text}') end end")
    };
    let before = failing("n > 2", "one");
    assert_eq!(verify(&before, &failing("n > 2", "other"))["verdict"], "same");
    assert_eq!(verify(&before, &failing("n == 3", "one"))["difference"]["what"], "error");
}

#[test]
fn built_scenarios_reach_what_a_plain_song_misses() {
    for (callback, condition) in [
        ("onStepHit()", "curStep == 1500"),
        ("onEvent(name, a, b)", "name == 'Fog' and a == 'thick' and tonumber(b) == 7"),
        ("goodNoteHit(id, lane, kind)", "kind == 'Bell'"),
        ("noteMiss()", "true"),
        ("onPause()", "true"),
        ("onGameOver()", "true"),
        ("onCreatePost()", "downscroll"),
        ("onCreatePost()", "lowQuality"),
        ("onCreatePost()", "isStoryMode"),
        ("onCreatePost()", "songName == 'Other'"),
        ("onUpdate()", "keyboardJustPressed('Q')"),
    ] {
        let before =
            format!("function {callback} if {condition} then debugPrint('reached') end end");
        let found = verify(&before, "-- nothing");
        assert_eq!(found["difference"]["before"], "\"reached\"", "{before}: {found}");
    }
}

#[test]
fn code_that_never_ran_leaves_it_unproven() {
    let found =
        verify(&in_create("if os.time() < 0 then setProperty('dad.x', 1) end"), "-- nothing");
    assert_eq!(found["verdict"], "unproven");
    assert_eq!(found["unproven"], json!([{"script": "a.lua", "never_ran": [2]}]));
}

#[test]
fn two_mods_are_compared_with_their_data() {
    let stage = |zoom| {
        format!(
            r#"{{"defaultZoom": {zoom}, "boyfriend": [0, 0], "girlfriend": [0, 0], "opponent": [0, 0]}}"#
        )
    };
    let sandbox = Sandbox::with(&[
        ("old/stages/pier.lua", &in_create("setProperty('dad.x', getRandomInt(0, 999))")),
        ("old/stages/pier.json", &stage(1)),
        ("new/stages/pier.lscript", &in_create("game.dad.x = FlxG.random:int(0, 999)")),
        ("new/stages/pier.json", &stage(1)),
    ]);
    assert!(sandbox.run(&["verify", "old", "new"]).stdout.starts_with("same"));
    sandbox.write("new/stages/pier.json", stage(2));
    assert!(
        sandbox.run(&["verify", "old", "new"]).stdout.starts_with("differs: game.defaultCamZoom")
    );
    let mixed = sandbox.run(&["verify", "old", "new/stages/pier.lscript"]);
    assert_eq!(mixed.code, 2);
    assert!(mixed.stderr.contains("two scripts or two mods"));
}

#[test]
fn draw_order_counts_only_within_a_camera() {
    let made = "makeLuaSprite('a') makeLuaSprite('b', '', 9, 9)";
    let verdict = |extra: &str| {
        let order = |first, second| {
            in_create(&format!(
                "{made} {extra} addLuaSprite('{first}', true) addLuaSprite('{second}', true)"
            ))
        };
        let sandbox = Sandbox::with(&[("a.lua", &order("a", "b")), ("b.lua", &order("b", "a"))]);
        sandbox.run(&["verify", "a.lua", "b.lua", "--format", "json"]).json()["verdict"].clone()
    };
    assert_eq!([verdict(""), verdict("setObjectCamera('b', 'hud')")], ["differs", "same"]);
}

#[test]
fn the_engine_is_named_as_the_cause_only_where_it_is_one() {
    let cause = |before: &str, after: &str| {
        let difference = verify(before, after)["difference"].clone();
        assert!(difference.is_object());
        difference["cause"].clone()
    };
    let wrong_port = in_create("game.dad.x = 6");
    assert_eq!(cause(&in_create("setProperty('dad.x', 5)"), &wrong_port), Value::Null);
    let on_death = "function onGameOverStart() setProperty('boyfriend.x', 5) end";
    assert_eq!(cause(on_death, "local nothing"), "game-over");
    let in_pause = "function onPause() runHaxeCode('FlxTween.tween(game.dad, {x: 9}, 1);') end";
    assert_eq!(cause(in_pause, "local nothing"), "pause");
}

#[test]
fn an_event_is_tried_with_an_object_an_ease_or_a_camera_where_it_takes_one() {
    for (right, wrong) in [
        ("setProperty(a .. '.x', 5)", "setProperty(a .. '.x', 6)"),
        ("local path = b setProperty(path, 5)", "setProperty(b, 6)"),
        ("doTweenX('t', a, 5, 1, b)", "doTweenX('t', a, 5, 1, 'linear')"),
        ("cameraFlash(a, 'FFFFFF', 1)", "cameraFlash('game', 'FFFFFF', 1)"),
    ] {
        let event =
            |code| format!("function onEvent(name, a, b) if name == 'Go' then {code} end end");
        let sandbox = Sandbox::with(&[("a.lua", &event(right)), ("b.lua", &event(wrong))]);
        assert_eq!(sandbox.run(&["verify", "a.lua", "b.lua"]).code, 1, "{right}");
    }
}

#[test]
fn a_difference_late_in_a_whole_song_is_found_in_its_frame() {
    let notes = json!([{"sectionNotes": [[0, 0, 0], [30_000, 1, 0]]}]);
    let step = |x: &str| {
        format!(
            "function onUpdate() if getSongPosition() > 25000 then setProperty('dad.x', {x}) end end"
        )
    };
    let song = crate::support::chart("long", notes, json!([]));
    let verdict = |x: &str| {
        let sandbox = Sandbox::with(&[
            ("a/data/long/long.json", &song),
            ("b/data/long/long.json", &song),
            ("a/scripts/s.lua", &step("512")),
            ("b/scripts/s.lua", &step(x)),
        ]);
        sandbox.run(&["verify", "a", "b", "--format", "json"]).json()
    };
    let time = verdict("512.00001")["difference"]["time"].as_f64().unwrap();
    assert!((27.0..29.5).contains(&time), "{time}");
    // Within the tolerance, but with another fingerprint.
    assert_eq!(verdict("512.0000004")["verdict"], "same");
}
