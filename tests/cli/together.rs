//! Scripts that call each other by name migrate together or not at all.

use crate::lowering::in_song;
use crate::support::Sandbox;

const LISTENER: &str = "function tell(a, b, c) debugPrint(type(a), type(b), ' ', c and c[2]) end";

fn caller(arguments: &str) -> String {
    format!("function onCreatePost() callOnLuas('tell'{arguments}) end")
}

#[test]
fn a_call_reaches_kept_and_migrated_scripts_with_its_arguments() {
    for (arguments, printed) in [
        ("", "nilnil 0"),
        (", {1, 'two'}", "numberstring 0"),
        (", {true, nil, {5, 6}}", "booleannil 6"),
    ] {
        let caller = caller(arguments);
        let files = [
            ("m/scripts/a.lua", caller.as_str()),
            ("m/scripts/b.lua", LISTENER),
            ("m/scripts/kept.lua", "function tell() setProperty('dad.x', 1) end"),
            ("m/scripts/z.lua", "function onSongStart() debugPrint(getProperty('dad.x')) end"),
        ];
        assert_eq!(in_song(&files), [printed, "1"]);
    }
}

#[test]
fn a_table_arrives_as_a_copy_and_an_argument_is_evaluated_once() {
    let sender = "local n = 0 local function more() n += 1 return n end
        function onCreatePost() callOnLuas('sum', {{more(), more()}}) debugPrint(n) end";
    let adder = "function sum(list) table.insert(list, 3) debugPrint(table.concat(list, '+')) end";
    assert_eq!(in_song(&[("m/scripts/a.lua", sender), ("m/scripts/b.lua", adder)]), ["1+2+3", "2"]);
}

#[test]
fn the_caller_hears_itself_only_if_it_asks_to() {
    for (flags, heard) in [(", {}", &["other"][..]), (", {}, false, false", &["own", "other"])] {
        let own = caller(flags) + " function tell() debugPrint('own') end";
        let other = "function tell() debugPrint('other') end";
        assert_eq!(in_song(&[("m/scripts/a.lua", &own), ("m/scripts/b.lua", other)]), heard);
    }
}

#[test]
fn a_function_that_others_call_is_not_fitted_to_its_own_calls() {
    let mover = "function place(object) setProperty(object .. '.x', 7) end
        function onCreatePost() place('dad') end
        function onSongStart() debugPrint(getProperty('boyfriend.x')) end";
    let sender = "function onCreatePost() callOnLuas('place', {'boyfriend'}) end";
    assert_eq!(in_song(&[("m/scripts/a.lua", sender), ("m/scripts/b.lua", mover)]), ["7"]);
}

#[test]
fn a_listener_stays_if_the_relay_cannot_serve_it() {
    let plain = caller("");
    for (caller, listener) in [
        (format!("{plain} function onGameOverStart() addScore(1) end"), LISTENER.to_owned()),
        (caller(", list"), LISTENER.to_owned()),
        (plain.clone(), format!("{LISTENER} function onBeatHit() close() end")),
        (plain.clone(), format!("{LISTENER} {plain}")),
        (format!("{plain} function other() return Function_StopLua end"), LISTENER.to_owned()),
    ] {
        let sandbox =
            Sandbox::with(&[("m/scripts/a.lua", &caller), ("m/scripts/b.lua", &listener)]);
        let report = sandbox.run(&["migrate", "m", "--no-verify", "--format", "json"]).json();
        assert_eq!(report["files"][1]["reasons"][0]["kind"], "called-by-name", "{caller}");
    }
}

#[test]
fn a_listener_that_migrates_later_still_hears_its_caller() {
    let sandbox = Sandbox::with(&[
        ("m/scripts/a.lua", &caller(", {1}")),
        ("m/scripts/b.lua", LISTENER),
        ("m/scripts/c.lua", "function tell() debugPrint('late') end"),
    ]);
    for files in [&["m/scripts/a.lua", "m/scripts/b.lua"][..], &["m/scripts/c.lua"]] {
        assert_eq!(sandbox.run(&[&["migrate", "--no-verify"], files].concat()).code, 0);
    }
    let run = sandbox.run(&["run", "m/scripts/c.lscript", "--seconds", "1"]);
    assert!(run.stdout.contains("late"), "{}", run.stdout);
}
