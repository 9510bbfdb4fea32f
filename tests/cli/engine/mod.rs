//! Engine behaviour of the same kinds as the recordings, as its source gives it.

pub mod recorded;

use serde_json::json;

use crate::support::{Output, Sandbox, chart, run_script};

fn play(code: &str, flags: &[&str]) -> Output {
    run_script("a.lua", code, flags)
}

/// The line and the text of the crash that ended a run.
fn crash(run: &Output) -> (Option<u64>, String) {
    let report = run.json();
    assert_eq!(report["end"], "crash", "{report}");
    let last = report["messages"].as_array().unwrap().last().unwrap();
    (last["line"].as_u64(), last["text"].as_str().unwrap().to_owned())
}

const COUNT_TWEENS: &str = "
function tweens() return runHaxeCode('return FlxTween.globalManager._tweens.length;') end";

#[test]
fn a_hit_starts_a_scale_and_an_alpha_tween_for_each_pop_up() {
    let code = format!(
        "{COUNT_TWEENS}\nfunction goodNoteHit() debugPrint(tweens() - before) close() end\nfunction onUpdate() before = tweens() end"
    );
    for (setting, expected) in [("uiAnimations=true", "10"), ("uiAnimations=false", "5")] {
        let run = play(&code, &["--seconds", "8", "--play", "botplay", "--set", setting]);
        assert_eq!(run.messages("print")[0], expected);
    }
}

#[test]
fn the_pause_menu_starts_its_tweens_and_waits_for_the_opening_transition() {
    let code = format!("{COUNT_TWEENS}
        function onPause() before = tweens() runHaxeCode('new FlxTimer().start(0.01, function(_) game.callOnLuas(\"count\", []));') end
        function count() debugPrint(tweens() - before) end");
    let sandbox = Sandbox::with(&[("a.lua", &code), ("keys", "0.2 pause\n0.5 pause")]);
    let run =
        sandbox.run(&["run", "a.lua", "--seconds", "1", "--inputs", "keys", "--format", "json"]);
    assert_eq!(run.messages("print"), ["11"]);
    assert!(run.json()["messages"][0]["time"].as_f64().unwrap() > 0.5);
}

#[test]
fn every_way_out_of_a_song_waits_for_the_transition_unless_it_is_skipped() {
    for (call, frames) in [("exitSong()", "26"), ("restartSong()", "1"), ("exitSong(true)", "1")] {
        let code = format!(
            "n = 0 function onCountdownTick() n = 0 {call} end function onUpdate() n = n + 1 end function onDestroy() debugPrint(n) end"
        );
        let run = play(&code, &["--seconds", "2"]);
        assert_eq!(
            (run.messages("print"), &run.json()["end"]),
            (vec![frames.to_owned()], &json!("state-switch")),
            "{call}"
        );
    }
}

#[test]
fn a_string_never_differs_from_a_number() {
    let code = r#"debugPrint(runHaxeCode('return [1 != "a", "2" > 1, true != "a", !"a", "a" != "b", null != "a"].join(" ");'))"#;
    assert_eq!(
        play(code, &["--seconds", "0.1"]).messages("print"),
        ["false false false false true true"]
    );
}

#[test]
fn only_a_string_triggers_an_event_early() {
    let events = json!([[1000, [["A", "", ""]]], [2000, [["B", "", ""]]]]);
    let sandbox = Sandbox::with(&[
        ("mod/data/song/song.json", &chart("song", json!([]), events)),
        (
            "mod/scripts/a.lscript",
            "function eventEarlyTrigger(name) return if name == 'A' then 500 else '500' end
            function onEvent() print(Conductor.songPosition // 100) end",
        ),
    ]);
    let run = sandbox.run(&["run", "mod", "--seconds", "5", "--format", "json"]);
    assert_eq!(run.messages("print"), ["10", "15"]);
    assert!(run.messages("warning").iter().any(|text| text.contains("as a string")));
}

#[test]
fn every_atlas_loader_throws_for_an_image_without_its_description() {
    for call in [
        "loadFrames('dad', 'stageback')",
        "makeAnimatedLuaSprite('a', 'stageback', 0, 0, 'tex')",
        "setPropertyFromGroup('playerStrums', 0, 'texture', 'stageback')",
        "runHaxeCode('Paths.getJSONAtlas(\"stageback\");')",
    ] {
        let errors = play(&format!("function onCreatePost() {call} end"), &["--seconds", "0.01"])
            .messages("error");
        assert!(
            errors[0].contains("images/stageback") && errors[0].contains("does not exist"),
            "{call}: {errors:?}"
        );
    }
}

#[test]
fn a_crash_names_the_line_behind_it() {
    for (line, cause) in [
        ("runTimer('tick', 0, 0)", "the timer 'tick' lasts 0 seconds"),
        (
            "setPropertyFromGroup('playerStrums', 0, 'texture', 'nope')",
            "images/nope.png does not exist",
        ),
        (
            "setPropertyFromGroup('playerStrums', 0, 'texture', 'noteSplashes')",
            "images/noteSplashes.xml lacks",
        ),
        ("setProperty('camFollow', nil)", "`camFollow` of a PlayState"),
        ("runHaxeCode('game.iconP1.destroy();')", "that this line destroyed"),
        ("loadGraphic('iconP1', 'stageback')", "iconP1 has no animation"),
        ("setProperty('gfSpeed', 0)", "gf dances every 0 beats"),
        (
            "runHaxeCode('game.opponentStrums.clear(); game.playerStrums.clear();')",
            "needs receptor",
        ),
        ("runHaxeCode('game.modManager.queueSet(-30, \"nope\", 1);')", "no modifier 'nope'"),
        ("runHaxeCode('new FlxTimer().start(0.1, function(_) nope());')", "EUnknownVariable(nope)"),
    ] {
        let (at, text) =
            crash(&play(&format!("function onCreatePost()\n{line}\nend"), &["--seconds", "5"]));
        assert!(at == Some(2) && text.contains(cause), "{line}: {at:?} {text}");
    }
}

#[test]
fn a_missing_skin_in_the_chart_crashes_and_is_named() {
    let chart =
        chart("song", json!([]), json!([])).replace(r#""bpm""#, r#""arrowSkin":"nope","bpm""#);
    let sandbox = Sandbox::with(&[("mod/data/song/song.json", &chart)]);
    let (_, text) = crash(&sandbox.run(&["run", "mod", "--format", "json"]));
    assert!(text.contains("images/nope.png") && text.contains("arrowSkin"), "{text}");
}

#[test]
fn a_clip_rectangle_is_rounded_and_reaches_the_members_of_a_group() {
    let code =
        "function onCreatePost() addHaxeLibrary('FlxRect', 'flixel.math') debugPrint(runHaxeCode([[
        game.boyfriendGroup.clipRect = new FlxRect(0.6, 400, 10.4, 20);
        return game.boyfriend.clipRect.toString();]])) end";
    assert_eq!(
        play(code, &["--seconds", "0.1"]).messages("print"),
        ["(x: 1 | y: 50 | w: 10 | h: 20)"]
    );
}

#[test]
fn haxe_functions_drive_tweens_timers_and_sounds_for_an_lscript() {
    let code = "import('psych.script.HScripts')
        function onEventSet(text) print(text) end
        function onCreatePost() HScripts:new():execute([[
            function say(text) game.callOnLScripts('onEventSet', [text]);
            FlxTween.num(0, 8, 0.1, {ease: function(t) return t * t, startDelay: 0.1,
                onStart: function(_) say('start'), onComplete: function(t) say('num ' + t.value)});
            FlxTween.color(game.dad, 0.3, 0xFFFFFFFF, 0x00FF0000, {onComplete: function(_) say('alpha ' + game.dad.alpha)});
            FlxTween.tween(game.gf, {x: 0}, 0.2, {type: 4, onComplete: function(t) if (t.executions == 2) { say('back ' + game.gf.x); t.cancel(); }});
            FlxTimer.loop(0.25, function(n) if (n == 2) say('loop 2'), 2);
            var sound = FlxG.sound.play(Paths.sound('confirmMenu'), 1, false, null, true, function() say('ended'));
            sound.fadeOut(0.55, 0.5, function(_) say('volume ' + sound.volume));
        ]]) end";
    let run = run_script("a.lscript", code, &["--seconds", "3"]);
    assert_eq!(
        run.messages("print"),
        ["start", "num 8", "alpha 0", "back 400", "loop 2", "volume 0.5", "ended"],
        "{:?}",
        run.messages("error")
    );
}

#[test]
fn the_null_coalescing_operator_is_a_syntax_error() {
    let errors = play("runHaxeCode('return null ?? 1;')", &["--seconds", "0.1"]).messages("error");
    assert!(errors[0].contains("EUnexpected(?)"), "{errors:?}");
}

#[test]
fn an_alphabet_lays_its_letters_out_in_rows() {
    let code = r#"debugPrint(runHaxeCode([[
        var text = new Alphabet(10, 0, "a b\nc", true);
        var letters = text.letters;
        return [text.rows, letters[1].x - letters[0].width, letters[2].x, letters[2].y].join(" ");]]))"#;
    assert_eq!(play(code, &["--seconds", "0.1"]).messages("print"), ["2 38 10 85"]);
}

#[test]
fn an_empty_health_icon_crashes_and_names_the_character() {
    let character = json!({
        "animations": [], "image": "characters/BOYFRIEND", "scale": 1, "sing_duration": 4,
        "healthicon": "", "position": [0, 0], "camera_position": [0, 0], "flip_x": false,
        "no_antialiasing": false, "healthbar_colors": [0, 0, 0],
    });
    let sandbox = Sandbox::with(&[
        ("mod/data/song/song.json", &chart("song", json!([]), json!([]))),
        ("mod/characters/bf.json", &character.to_string()),
    ]);
    let (_, text) = crash(&sandbox.run(&["run", "mod", "--format", "json"]));
    assert!(text.contains("healthicon is empty in characters/bf.json"), "{text}");
}
