//! A callback works after migration however the script defines it.

use serde_json::json;

use super::{as_lua, compare, in_song, prints_alike};
use crate::support::{Sandbox, chart};

const SENDER: &str = "function onSongStart() runTimer('tick', 0.7, 3) end";

fn beside_sender(listener: &str) -> Vec<String> {
    in_song(&[("m/scripts/a.lua", SENDER), ("m/scripts/b.lua", listener)])
}

#[test]
fn a_handler_is_called_only_while_it_is_defined() {
    let handler = "function onTimerCompleted(_, _, left) debugPrint(left) end";
    let late = format!("function onBeatHit() if curBeat == 2 then {handler} end end");
    assert_eq!(beside_sender(&late), ["1", "0"]);
    let dropped = format!(
        "{handler} function onBeatHit() if curBeat == 2 then onTimerCompleted = nil end end"
    );
    assert_eq!(beside_sender(&dropped), ["2"]);
}

#[test]
fn a_callback_that_is_never_defined_or_dropped_raises_no_error() {
    for name in ["onStartCountdown", "onCountdownStarted", "goodNoteHit", "onMoveCamera"] {
        let never = format!("if lowQuality then function {name}(a) debugPrint(a) end end");
        let dropped = format!("function {name}(a) debugPrint(a) end {name} = nil");
        for script in [never, dropped] {
            assert_eq!(in_song(&[("a.lua", &format!("{script} debugPrint('on')"))]), ["on"]);
        }
    }
    let blocker = "if lowQuality then function onStartCountdown() return Function_Stop end end
        function onSongStart() debugPrint('started') end";
    assert_eq!(as_lua(&[("a.lua", blocker)]), ["started"]);
}

#[test]
fn a_function_under_another_name_is_still_the_handler() {
    let say = "local function say(text) debugPrint(text) end";
    assert_eq!(beside_sender(&format!("{say} onTimerCompleted = say")), ["tick"; 3]);
}

#[test]
fn a_global_is_the_same_variable_through_the_global_table() {
    let script = "_G.dad = 4 function _G.onStartCountdown() debugPrint(dad + _G['dad']) end";
    assert_eq!(as_lua(&[("a.lua", script)]), ["8"]);
}

#[test]
fn a_callback_with_dots_gets_the_arguments_of_a_lua() {
    let script = "function onBeatHit(...) if curBeat == 1 then debugPrint(select('#', ...)) end end
        function onMoveCamera(...) if not seen then debugPrint((...)) end seen = true end";
    assert_eq!(as_lua(&[("a.lua", script)]), ["0", "dad"]);
}

#[test]
fn a_local_named_like_a_callback_does_not_stop_the_timers() {
    let script = "local function onUpdate() debugPrint('local') end
        function onSongStart() runTimer('a', 0.1) end
        function onTimerCompleted() onUpdate() end";
    assert_eq!(in_song(&[("a.lua", script)]), ["local"]);
}

#[test]
fn a_name_that_is_only_known_while_playing_keeps_the_script() {
    for script in [
        "for _, name in {'onBeatHit', 'onStepHit'} do _G[name] = function() addScore(curBeat) end end",
        "dad, bf = 1, 2 function onBeatHit() addScore(_G[mustHitSection and 'bf' or 'dad']) end",
    ] {
        let sandbox = Sandbox::with(&[("a.lua", script)]);
        let report = sandbox.run(&["migrate", "a.lua", "--no-verify", "--format", "json"]).json();
        assert_eq!(report["files"][0]["reasons"][0]["kind"], "computed-global", "{script}");
    }
}

#[test]
fn two_copies_of_a_script_share_its_tags() {
    let script = "function onCreate() makeLuaSprite('box', '', 1, 0) end
        function onSongStart() setProperty('box.scale.x', getProperty('box.scale.x') * 2) debugPrint(getProperty('box.scale.x')) end";
    let spellings = json!([[100, [["Grow", "", ""], ["grow", "", ""]]]]);
    let song = chart("Pier", json!([]), spellings);
    let files = [("m/data/pier/pier.json", song.as_str()), ("m/custom_events/Grow.lua", script)];
    assert_eq!(prints_alike(&files, &["m"]), ["2", "4"]);

    let loader =
        "function onCreate() for _ = 1, 2 do addLuaScript('scripts/extra/grow', true) end end";
    assert_eq!(
        as_lua(&[("m/scripts/a.lua", loader), ("m/scripts/extra/grow.lua", script)]),
        ["2", "4"]
    );
}

#[test]
fn a_function_that_is_called_by_name_stays_within_reach() {
    let files = [
        ("m/scripts/a.lua", "function onSongStart() callOnLuas('tell', {'told'}) end"),
        ("m/scripts/b.lua", "function tell(text) debugPrint(text) end"),
    ];
    assert_eq!(as_lua(&files), ["told"]);
}

#[test]
fn a_listener_stays_beside_a_lua_that_starts_its_timer() {
    let files = [
        ("m/scripts/kept.lua", SENDER),
        ("m/scripts/b.lua", "function onTimerCompleted(tag) debugPrint(tag) end"),
    ];
    assert_eq!(as_lua(&files), ["tick"; 3]);
}

#[test]
fn a_return_at_the_top_level_skips_only_what_it_did() {
    let script = "function onSongStart() runTimer('t', 0.1) end
        function onTimerCompleted() debugPrint('done ', curStep) end
        if not downscroll then return end
        function onStepHit() debugPrint('never') end";
    assert_eq!(compare(&[("a.lua", script)], &["a.lua", "--seconds", "5"]).0.len(), 1);
    assert_eq!(in_song(&[("a.lua", &script.replace(", curStep", ""))]), ["done "]);
}

#[test]
fn a_lua_that_adds_sprites_in_each_frame_reads_from_the_game_over_screen() {
    let script = "function onUpdate()
        makeLuaSprite('mark', '', getProperty('iconP1.x'), 0)
        addLuaSprite('mark', true)
    end";
    let sandbox = Sandbox::with(&[("a.lua", script)]);
    sandbox.run(&["migrate", "a.lua", "--to", "lua", "--no-verify"]);
    assert_eq!(sandbox.read("a.lua"), script);
}
