//! What the engine's newest source changed, as `run` plays it and as `check` reads it.

use serde_json::json;

use crate::support::{Output, Sandbox, chart, repository, run_script};

const ROBOT: &str = r#"{"image": "characters/DADDY_DEAREST", "position": [5, 7], "scale": 1,
    "scale_x": 2, "angle": 30, "animations": [{"anim": "idle", "name": "Dad idle dance"}]}"#;

/// A mod with one song, whose script is `data/tide/a.lua`.
fn mod_with(script: &str) -> Sandbox {
    let sections = json!([{ "mustHitSection": false, "sectionNotes": [[3000, 0, 0]] }]);
    Sandbox::with(&[
        ("m/pack.json", "{}"),
        ("m/data/tide/tide.json", &chart("tide", sections, json!([]))),
        ("m/data/tide/a.lua", script),
        ("m/characters/robot.json", ROBOT),
        ("m/shaders/wave.frag", "uniform float time;"),
        ("m/videos/intro.mp4", ""),
    ])
}

fn play(sandbox: &Sandbox, flags: &[&str]) -> Output {
    sandbox.run(&[&["run", "m", "--format", "json", "--seconds", "4"], flags].concat())
}

fn findings(sandbox: &Sandbox) -> String {
    let output = sandbox.run(&["check", "m", "--format", "concise"]);
    assert!(output.code < 2, "{}", output.stderr);
    // The mod lacks audio and the like.
    output
        .stdout
        .lines()
        .filter(|line| line.contains(".lua:") || line.contains(".lscript:"))
        .collect()
}

/// The script prints these lines, and neither `run` nor `check` objects to it.
#[track_caller]
fn expect(script: &str, prints: &[&str]) {
    let sandbox = mod_with(script);
    let output = play(&sandbox, &[]);
    assert_eq!(output.messages("print"), prints, "{}", output.stdout);
    assert_eq!([output.messages("error"), output.messages("warning")].concat(), [""; 0]);
    assert_eq!(findings(&sandbox), "");
}

#[track_caller]
fn expect_at_start(code: &str, prints: &[&str]) {
    expect(&format!("function onCreatePost()\n{code}\nend"), prints);
}

#[test]
fn run_shows_what_the_game_hides() {
    expect_at_start("debugPrint('a') print('b')", &["a", "b"]);
    for name in ["debugPrint", "luaDebugMode"] {
        let explanation = Sandbox::with(&[]).run(&["explain", name]).stdout;
        assert!(explanation.contains("logs"), "{explanation}");
    }
}

#[test]
fn either_dialect_blocks_a_death() {
    let script = "function onCreatePost() game.health = 0 end
        function onGameOver() return Function_Stop end";
    for (name, script) in [("b.lscript", script), ("b.lua", &script.replace("game.", "this."))] {
        let sandbox = mod_with("");
        sandbox.write(format!("m/data/tide/{name}"), script);
        assert_eq!(play(&sandbox, &[]).json()["end"], "time-limit");
        assert_eq!(findings(&sandbox), "");
    }
}

#[test]
fn one_dialect_does_not_block_the_rating() {
    let sandbox = mod_with(
        "function onRecalculateRating() setRatingName('mine') return Function_Stop end
        function onCreatePost() debugPrint(getProperty('ratingName')) end",
    );
    assert_eq!(play(&sandbox, &[]).messages("print"), ["?"]);
    assert!(findings(&sandbox).contains("ineffective-stop"));
}

#[test]
fn a_playing_video_is_a_variable() {
    for start in ["startVideo('intro', true)", "triggerEvent('Play Video', 'intro', '')"] {
        let code = "setProperty('intro.alpha', 0.5) debugPrint(getProperty('intro.alpha'))";
        expect_at_start(&format!("{start} {code}"), &["0.5"]);
    }
}

#[test]
fn an_empty_camera_event_aims_at_once() {
    let script = "function onCreatePost() triggerEvent('Camera Follow Pos', '', '') debugPrint('after') close() end
        function onMoveCamera(who) debugPrint(who) end";
    expect(script, &["dad", "after"]);
}

#[test]
fn the_copy_frames_fields_are_gone() {
    let sandbox = mod_with("function onCreatePost() setProperty('bfCopyFrames', false) end");
    assert!(play(&sandbox, &[]).messages("error")[0].contains("Invalid field:bfCopyFrames"));
    assert!(findings(&sandbox).contains("bfCopyFrames"));
}

#[test]
fn the_resting_zooms_can_be_tweened() {
    let script = "function onCreatePost()
            doTweenZoom('a', 'DefaultCamZoom', 2, 0.1) doTweenZoom('b', 'DefaultCamHUDZoom', 3, 0.2)
        end
        function onTweenCompleted(tag)
            debugPrint(getProperty(tag == 'a' and 'defaultCamZoom' or 'defaultCamHUDZoom'))
        end";
    expect(script, &["2", "3"]);
}

#[test]
fn play_sound_falls_back_to_music() {
    expect_at_start(
        "playSound('breakfast', 1, 'tune') debugPrint(luaSoundExists('tune'))",
        &["true"],
    );
    let sandbox = mod_with("playSound('nowhere', 1, 'tune') debugPrint(luaSoundExists('tune'))");
    assert_eq!(play(&sandbox, &[]).messages("print"), ["false"]);
    assert!(findings(&sandbox).contains("missing-asset"));
}

#[test]
fn animations_are_reported_without_an_update() {
    let script =
        "function onPlayAnim(tag, name) if tag == 'dad' then debugPrint(name) close() end end";
    expect(script, &["idle"]);
}

#[test]
fn scale_tweens_have_two_forms() {
    let script = "function onCreatePost()
            doTweenScale('dad', 'dad', 2, 0.1, 'quadOut') doTweenScale('gf', 'gf', 2, 3, 0.2)
        end
        function onTweenCompleted(tag)
            debugPrint(getProperty(tag .. '.scale.x'), ' ', getProperty(tag .. '.scale.y'))
        end";
    expect(script, &["2 2", "2 3"]);
    let misspelt =
        mod_with("function onCreatePost() doTweenScale('a', 'dad', 2, 1, 'quadOot') end");
    assert!(findings(&misspelt).contains("quadOot"));
}

#[test]
fn texts_have_two_forms() {
    let code = "makeLuaText('a', 'hi', 300, 10, 20) makeLuaText('b', 'hi', 32, 10, 20, 400)
        for _, tag in ipairs({ 'a', 'b' }) do
            addLuaText(tag)
            debugPrint(getTextSize(tag), ' ', getTextWidth(tag))
            setTextWidth(tag, 100)
            debugPrint(getProperty(tag .. '.x'))
        end";
    expect_at_start(code, &["16 300", "10", "32 400", "160"]);
}

#[test]
fn every_step_event_of_a_step_runs_once() {
    let script = "function onEventSet()
            stepEvent(2, function() debugPrint('a') end)
            stepEvent(2, function() debugPrint('b') end)
        end";
    expect(script, &["a", "b"]);
}

#[test]
fn freeplay_songs_know_their_week() {
    let sandbox = mod_with("debugPrint(getFreeplaySongWeek(0))");
    sandbox.write("m/weeks/coast.json", r#"{"songs": [["tide", "dad", [0, 0, 0]]]}"#);
    assert_eq!(play(&sandbox, &[]).messages("print"), ["coast"]);
    assert_eq!(findings(&sandbox), "");
}

#[test]
fn a_made_character_follows_its_json() {
    let code = "makeChar('extra', 'robot', 10, 20)
        debugPrint(get('extra.x'), ' ', get('extra.y'), ' ', get('extra.angle'))
        debugPrint(get('extra.scale.x'), ' ', get('extra.scale.y'))";
    expect_at_start(code, &["15 27 30", "2 1"]);
}

#[test]
fn an_animation_moves_the_camera_on_the_next_frame() {
    let script = "local before
        function onCreatePost()
            before = get('camFollow.x')
            MoveCamOnAnim(0, 'idle', 30, 0)
            debugPrint(get('camFollow.x') - before)
        end
        function onUpdate() debugPrint(get('camFollow.x') - before) close() end";
    expect(script, &["0", "30"]);
}

#[test]
fn a_made_health_bar_has_a_fixed_line() {
    expect_at_start("makeHealthBar('bar', 0, -30) debugPrint(get('bar.y'))", &["622"]);
}

#[test]
fn a_trail_leaves_ghosts_until_it_is_stopped() {
    let script = "function onCreatePost()
            makeTrailSpirit('trail', 'opponent', 'FF0000') add('trail')
            trailDelay('trail', 0.3) trailDirection('trail', 'up') trailSpeed('trail', 100)
            runTimer('look', 0.7, 2)
        end
        function onTimerCompleted()
            debugPrint(get('trail.length'), ' ', get('trail.members[0].exists'), ' ', get('trail.members[0].y') < get('dad.y'))
            trailActive('trail', false) clearTrail('trail')
        end";
    expect(script, &["2 true true", "2 false true"]);
}

#[test]
fn video_play_finds_any_video() {
    let script =
        "function onCreatePost() makeLuaVideoSprite('film', 'intro', 0, 0) videoPlay('film') end
        function onVideoStart(tag) debugPrint(tag) end";
    expect(script, &["film"]);
}

#[test]
fn a_sprite_shares_a_tagged_shader() {
    let code = "makeShader('mine', 'wave') setShaderFloat('mine', 'time', 3)
        setSpriteShader('dad', 'mine') debugPrint(getShaderFloat('dad', 'time'))";
    expect_at_start(code, &["3"]);
}

#[test]
fn a_gradient_is_a_shader() {
    let code = "makeLuaText('a', 'hi', 0, 0, 0) addLuaText('a') setTextGradient('a', 'FF0000', '0000FF', 90)
        debugPrint(get('a.color'), ' ', getShaderFloatArray('a', 'gradColor2'))";
    expect_at_start(code, &["16777215 [0,0,1]"]);
}

#[test]
fn a_field_with_no_behaviour_is_listed() {
    let script = "function onCreatePost()
            setProperty('camHUD._flashOffset.x', 4) debugPrint(getProperty('camHUD._flashOffset.x'))
            setProperty('camHUD._scrollRect.x', 0) getProperty('dad')
        end";
    let output = run_script("a.lua", script, &["--seconds", "1"]);
    assert_eq!((output.messages("print"), output.messages("warning")), (vec!["4".into()], vec![]));
    let listed = output.json()["not_simulated"].as_array().unwrap().clone();
    let names: Vec<_> = listed.iter().map(|entry| entry["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["FlxCamera._flashOffset", "FlxCamera._scrollRect"]);
}

const ANDROID: [&str; 2] = ["--platform", "android"];

#[test]
fn touch_pads_exist_only_on_android() {
    for name in ["b.lua", "b.lscript"] {
        let sandbox = mod_with("debugPrint(buildTarget)");
        sandbox.write(
            format!("m/data/tide/{name}"),
            "function onCreate()\naddTouchPad('FULL', 'A_B')\nend",
        );
        let (windows, android) = (play(&sandbox, &[]), play(&sandbox, &ANDROID));
        assert!(windows.messages("error")[0].contains("`addTouchPad` exists only on Android"));
        assert_eq!((android.code, android.messages("print")), (0, vec!["android".into()]));
        assert_eq!(android.json()["not_simulated"][0]["name"], "addTouchPad");
        assert!(findings(&sandbox).contains("`addTouchPad` exists only on Android"));
    }
    expect("if buildTarget == 'android' then addTouchPad('FULL', 'A_B') end", &[]);
}

#[test]
fn android_needs_the_exact_letter_case() {
    let sandbox =
        mod_with("debugPrint(initLuaShader('Wave'), ' ', checkFileExists('videos/intro.mp4'))");
    sandbox.write("m/Scripts/b.lua", "debugPrint('global')");
    assert_eq!(play(&sandbox, &[]).messages("print"), ["global", "true true"]);
    let android = play(&sandbox, &ANDROID);
    assert_eq!(android.messages("print"), ["false true"]);
    assert!(android.stdout.contains("the name on disk is mods/m/Scripts"), "{}", android.stdout);
}

/// What `examples/build-test.lua` puts on screen, after `fake` has imitated an older build.
fn build_verdict(fake: &str) -> String {
    let test = std::fs::read_to_string(repository().join("examples/build-test.lua")).unwrap();
    let sandbox = mod_with("function onCreatePost() debugPrint(getTextString('buildTest')) end");
    sandbox.write("m/scripts/build-test.lua", format!("{fake}\n{test}"));
    let output = play(&sandbox, &[]);
    assert_eq!(output.code, 0, "{}", output.stdout);
    output.messages("print").concat()
}

#[test]
fn the_build_test_tells_builds_apart() {
    let lists_twice = "
        this = { __pklua_ref = 1, lscriptArray = {}, startLuahxOnFolder = function(self) self.lscriptArray = { 1, 1 } end }";
    let builds = [
        ("", "FINE"),
        ("runHaxeCode = function() return false end", "NO .LSCRIPT"),
        ("this = nil", "NO PROXIES"),
        (lists_twice, "DOUBLE CALLBACKS"),
    ];
    for (fake, verdict) in builds {
        assert!(build_verdict(fake).starts_with(verdict), "{verdict}");
    }
}
