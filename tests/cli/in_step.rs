//! Clocks of several scripts that act in one frame, and whom a difference between them keeps.

use crate::lowering::in_song;
use crate::support::Sandbox;

fn on_beat(code: &str) -> String {
    format!("function onBeatHit() if curBeat == 2 then {code} end end\n")
}

fn on_end(kind: &str, tag: &str, code: &str) -> String {
    format!("function on{kind}Completed(tag) if tag == '{tag}' then {code} end end\n")
}

/// Migrates the scripts with the proof, and gives the verdict and the output of each.
fn migrated(scripts: &[&str]) -> Vec<(String, String)> {
    let paths = ["m/scripts/a.lua", "m/scripts/b.lua", "m/scripts/c.lua"];
    let sandbox = Sandbox::with(&Vec::from_iter(paths.into_iter().zip(scripts.iter().copied())));
    let report = sandbox.run(&["migrate", "m", "--diff", "--format", "json"]).json();
    let text = |value: &serde_json::Value| value.as_str().unwrap_or_default().to_owned();
    let files = report["files"].as_array().unwrap().iter();
    files.map(|file| (text(&file["verdict"]), text(&file["diff"]))).collect()
}

fn verdicts(scripts: &[&str]) -> Vec<String> {
    migrated(scripts).into_iter().map(|(verdict, _)| verdict).collect()
}

#[test]
fn another_scripts_timer_or_update_stops_a_tween_where_the_engine_would() {
    let report =
        "function onStepHit() if curStep == 16 then debugPrint(getProperty('dad.x')) end end";
    for ease in ["linear", "quadOut"] {
        let owner = on_beat(&format!("doTweenX('walk', 'dad', 900, 1, '{ease}')")) + report;
        for stop in ["cancelTween('walk')", "doTweenY('walk', 'gf', 0, 1, 'quadIn')"] {
            for other in [
                on_beat("runTimer('stop', 0.3)") + &on_end("Timer", "stop", stop),
                on_beat("n = 0")
                    + &format!("function onUpdate() n = n and n + 1 if n == 9 then {stop} end end"),
            ] {
                for [first, second] in [[&owner, &other], [&other, &owner]] {
                    let files = [("m/scripts/a.lua", first.as_str()), ("m/scripts/b.lua", second)];
                    let prints = in_song(&files);
                    assert!(prints[0].parse::<f64>().unwrap() < 900.0, "{prints:?}");
                }
            }
        }
    }
}

#[test]
fn a_timer_ends_before_an_earlier_scripts_update_cancels_it() {
    let stopper = on_beat("n = 0")
        + "function onUpdate() n = n and n + 1 if n == 9 then cancelTimer('tick') end end";
    let ticker = on_beat("runTimer('tick', 0.001, 0)") + &on_end("Timer", "tick", "debugPrint(1)");
    assert_eq!(in_song(&[("m/scripts/a.lua", &stopper), ("m/scripts/b.lua", &ticker)]).len(), 9);
}

#[test]
fn scripts_take_turns_only_if_the_replay_differs_without_that() {
    let walker = on_beat("doTweenX('walk', 'dad', 900, 1, 'quadOut')");
    for (handler, needs_turns) in
        [("setProperty('gf.y', getProperty('dad.x'))", true), ("setProperty('gf.y', 1)", false)]
    {
        let reader = on_beat("doTweenY('jump', 'boyfriend', 0, 0.3, 'sineIn')")
            + &on_end("Tween", "jump", handler);
        for (verdict, output) in migrated(&[&reader, &walker]) {
            assert_eq!((&*verdict, output.contains("advanceTweensInTurn")), ("same", needs_turns));
        }
    }
}

#[test]
fn a_later_scripts_timer_ends_before_an_earlier_ones_tween() {
    let tween = on_beat("doTweenX('t', 'dad', 900, 0.3, 'quadOut')")
        + &on_end("Tween", "t", "setProperty('gf.angle', 1)");
    let timer = on_beat("runTimer('t', 0.3)") + &on_end("Timer", "t", "setProperty('gf.angle', 2)");
    assert_eq!(verdicts(&[&tween, &timer]), ["same", "same"]);
}

#[test]
fn a_timer_finds_the_engines_own_tweens_of_its_frame_still_in_the_list() {
    let script = on_beat(
        "doTweenY('stopped', 'gf', 0, 50, 'quadOut')
        runHaxeCode('FlxTween.tween(game.gf, {x: 5}, 0.2);')
        doTweenX('a', 'dad', 5000, 1, 'quadOut')
        doTweenX('b', 'dad', -5000, 1, 'quadOut')
        runTimer('stop', 0.2)",
    ) + &on_end("Timer", "stop", "cancelTween('stopped')");
    assert_eq!(verdicts(&[&script]), ["same"]);
}

#[test]
fn a_script_that_only_shows_another_ones_difference_is_not_kept() {
    // Kept, it would lose its repair and show the same difference on `gf`.
    let shower = "function onUpdatePost()
        local isUp = getPropertyFromClass('ClientPrefs', 'downScroll') == false
        setProperty((isUp and 'dad' or 'gf') .. '.x', getProperty('copy.x')) end";
    let copier = "function onCreate() makeLuaSprite('hidden') makeLuaSprite('copy') end
        function onUpdate() setProperty('copy.x', getProperty('hidden.x')) end
        function onGameOverStart() debugPrint('only a .lua hears this') end";
    let mover = on_beat("doTweenX('t', 'hidden', 900, 1, 'quadOut')");
    assert_eq!(verdicts(&[shower, copier, &mover]), ["same", "unproven", "differs"]);
}

#[test]
fn a_function_that_uses_a_position_sees_this_frames_tween_of_another_script() {
    let in_update = |code| {
        on_beat("n = 0")
            + &format!("function onUpdate() n = n and n + 1 if n == 9 then {code} end end")
    };
    let in_timer = |code| on_beat("runTimer('t', 0.3)") + &on_end("Timer", "t", code);
    let in_event =
        |code| in_timer("triggerEvent('E', '', '')") + &format!("function onEvent() {code} end");
    for code in ["screenCenter('dad')", "setProperty('gf.y', getMidpointX('dad'))"] {
        for (ease, user) in
            [("quadOut", in_update(code)), ("linear", in_timer(code)), ("linear", in_event(code))]
        {
            let walker = on_beat(&format!("doTweenX('walk', 'dad', 900, 1, '{ease}')"));
            assert_eq!(verdicts(&[&user, &walker]), ["same", "same"], "{user}");
        }
    }
}

#[test]
fn a_built_event_makes_its_sprite_under_a_tag_that_hides_no_character() {
    let maker = "function onEvent(name, tag)
        if name == 'Prop' then makeLuaSprite(tag, '', 5, 5) setScrollFactor(tag, 0, 0) addLuaSprite(tag) end
    end";
    let follower = "function onUpdate() setProperty('camHUD.x', getProperty('dad.x')) end";
    assert_eq!(verdicts(&[maker, follower]), ["same", "same"]);
}
