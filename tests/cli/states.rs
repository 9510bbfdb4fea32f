//! Scripts in `states/`, which replace the game's menus.

use crate::support::{Output, Sandbox};

/// Prints each callback once, moves the song to step 4 on the first frame, and leaves on the second.
fn lifecycle(say: &str, leave: &str) -> String {
    format!(
        "{say}('body')
        for _, name in {{'onLoad', 'onCreate', 'onCreatePost', 'onUpdateOptions', 'onStepHit', 'onEventSet',
                'onBeatHit', 'onUpdatePost', 'onDestroy', 'onDestroyPost'}} do
            _G[name] = function() {say}(name) end
        end
        local frames = 0
        function onUpdate()
            frames += 1
            if frames == 2 then {leave} return Function_Stop end
        end\n"
    )
}

fn run(files: &[(&str, &str)], arguments: &[&str]) -> Output {
    Sandbox::with(files).run(&[&["run", "--format", "json"], arguments].concat())
}

#[test]
fn a_lua_state_has_its_own_order_of_callbacks() {
    let script = lifecycle("debugPrint", "switchSourceMenu('FreeplayState')")
        + "setPropertyFromClass('backend.songs.Conductor', 'songPosition', 601)";
    let run =
        run(&[("demo/states/MainMenuState.lua", &script)], &["demo", "--state", "MainMenuState"]);
    let order = "body onLoad onCreate onCreatePost onUpdateOptions onStepHit onEventSet onBeatHit onUpdatePost onDestroy onDestroyPost";
    assert_eq!(run.messages("print").join(" "), order);
    assert_eq!(run.json()["end"], "state-switch");
}

#[test]
fn an_lscript_state_is_created_before_it_is_loaded() {
    let script = lifecycle("print", "FlxG.resetState()") + "Conductor.songPosition = 601";
    let run =
        run(&[("demo/states/TitleState.lscript", &script)], &["demo/states/TitleState.lscript"]);
    let order = "body onCreate onLoad onCreatePost onStepHit onBeatHit onUpdatePost onDestroy onDestroyPost";
    assert_eq!(run.messages("print").join(" "), order);
}

#[test]
fn the_switch_clears_the_clocks_that_an_lscript_starts_in_on_create() {
    let script = "local early, late
        function onCreate() early = FlxTimer:new():start(0.1) end
        function onCreatePost() late = FlxTimer:new():start(0.1) end
        function onUpdate() if late.finished then print(early.finished) pauseScript() end end";
    let run =
        run(&[("demo/states/TitleState.lscript", script)], &["demo", "--state", "TitleState"]);
    assert_eq!(run.messages("print"), ["false"]);
    assert_eq!(run.json()["seconds"], 10.0);
}

#[test]
fn a_lua_hides_an_lscript_and_runs_in_menu_mode() {
    let script = "function onCreate()
            makeLuaSprite('logo', '', 0, 0)
            addLuaSprite('logo')
            debugPrint(getScreenPositionX('logo'), ' ', getObjectOrder('logo'), ' ', type(setObjectCamera))
            camFollow(100, 0)
            debugPrint(getProperty('camGame.scroll.x'), ' ', getProperty('hud.scroll.x'), ' [' .. songName .. ']')
            debugPrint(getFreeplaySongCount(), ' ', getFreeplaySongName(1), ' ', getFreeplayDiffName(0, 9))
            doTweenX('slide', 'logo', 10, 0.1)
        end
        function onTweenCompleted() debugPrint(getProperty('logo.x'), ' ', startFreeplaySongIndex(0, 1)) end";
    let files = [
        ("demo/states/FreeplayState.lua", script),
        ("demo/states/FreeplayState.lscript", "print('hidden')"),
        ("demo/weeks/one.json", r#"{"songs": [["Ebb"], ["Flow"]], "difficulties": "Calm, Wild"}"#),
        ("demo/weeks/two.json", r#"{"songs": [["Secret"]], "hideFreeplay": true}"#),
        ("demo/data/ebb/ebb-wild.json", r#"{"song": {"song": "Ebb", "bpm": 90, "notes": []}}"#),
    ];
    let run = run(&files, &["demo", "--state", "FreeplayState"]);
    assert_eq!(run.messages("print"), ["640 0 nil", "-540 0 []", "2 Flow Wild", "10 true"]);
    assert_eq!(run.json()["end"], "state-switch");
}

#[test]
fn a_state_with_no_script_is_refused() {
    let run = run(&[("demo/states/TitleState.lua", "")], &["demo", "--state", "Credits"]);
    assert_eq!(run.code, 2);
    assert!(run.stderr.contains("states/Credits.lua"), "{}", run.stderr);
}
