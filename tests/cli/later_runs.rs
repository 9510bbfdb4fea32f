//! A script that has been migrated still keeps the `.lua` scripts that it depends on.

use crate::support::Sandbox;

const GREETER: &str = "function greet() debugPrint(word or 'hello') end";

/// Each file that is not up to date after this run, with its status or its first reason.
fn migrate(sandbox: &Sandbox, path: &str) -> Vec<String> {
    let run = sandbox.run(&["migrate", path, "--unsafe", "--no-verify", "--format", "json"]);
    let report = run.json();
    let files = report["files"].as_array().unwrap().iter();
    let outcomes = files.filter(|file| file["status"] != "unchanged").map(|file| {
        file["reasons"][0]["kind"].as_str().or(file["status"].as_str()).unwrap().to_owned()
    });
    outcomes.collect()
}

fn two_scripts(first: &str, second: &str) -> Sandbox {
    Sandbox::with(&[("m/scripts/a.lua", first), ("m/scripts/b.lua", second)])
}

fn at_start(statements: &str) -> String {
    format!("function onCreatePost() {statements} end")
}

#[test]
fn a_second_run_keeps_what_the_first_kept() {
    let blocker = "function onStartCountdown() if not ready then return Function_Stop end end";
    let writer = "function onEvent(_, path, value) setProperty(path, value) end";
    for (first, second, reason) in [
        (&*at_start("callScript('scripts/b', 'greet', {})"), GREETER, "called-by-name"),
        (
            &at_start("setGlobalFromScript('scripts/b.lua', 'word', 'hi')"),
            GREETER,
            "called-by-name",
        ),
        (blocker, "function onStartCountdown() debugPrint(1) end", "held-back"),
        (writer, &at_start("setProperty('noSuchField', 1)"), "fails"),
    ] {
        let sandbox = two_scripts(first, second);
        assert_eq!(migrate(&sandbox, "m"), ["migrated", reason], "{first}");
        assert_eq!(migrate(&sandbox, "m"), [reason], "{first}");
    }
}

#[test]
fn a_script_stays_for_a_caller_that_was_migrated_alone() {
    let sandbox = two_scripts(&at_start("callScript('scripts/b', 'greet', {})"), GREETER);
    assert_eq!(migrate(&sandbox, "m/scripts/a.lua"), ["migrated"]);
    assert_eq!(migrate(&sandbox, "m/scripts/b.lua"), ["called-by-name"]);
    let run = sandbox.run(&["run", "m/scripts/a.lscript", "--seconds", "1", "--format", "json"]);
    assert_eq!(run.messages("print"), ["hello"]);
}

#[test]
fn a_script_that_is_only_loaded_or_asked_for_moves_in_either_run() {
    for statement in [
        "addLuaScript('scripts/b')",
        "removeLuaScript('scripts/b')",
        "debugPrint(isRunning('scripts/b'))",
        "debugPrint(getGlobalFromScript('scripts/b', 'word'))",
    ] {
        let sandbox = two_scripts(&at_start(statement), GREETER);
        assert_eq!(migrate(&sandbox, "m"), ["migrated"; 2], "{statement}");
        let sandbox = two_scripts(&at_start(statement), GREETER);
        assert_eq!(migrate(&sandbox, "m/scripts/a.lua"), ["migrated"], "{statement}");
        assert_eq!(migrate(&sandbox, "m"), ["migrated"], "{statement}");
    }
}

#[test]
fn a_script_that_a_migrated_one_loads_still_counts_as_part_of_the_song() {
    let loader = at_start("addLuaScript('extra/menu')");
    let blocker = "function onStartCountdown() return Function_Stop end
        function onGameOverStart() debugPrint(1) end";
    let sandbox = two_scripts(&loader, "function onStartCountdown() debugPrint(1) end");
    sandbox.write("m/extra/menu.lua", blocker);
    assert_eq!(migrate(&sandbox, "m"), ["migrated", "held-back", "lua-only-callback"]);
    assert_eq!(migrate(&sandbox, "m"), ["held-back", "lua-only-callback"]);
}
