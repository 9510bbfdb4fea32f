//! What an earlier migration means for a later one.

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

/// A mod after its first run. Only `a.lua` asks for a built song in which the player misses,
/// and only there does `b.lua` fail.
fn with_a_failure_that_only_the_first_run_meets() -> Sandbox {
    let sandbox = two_scripts(
        "function noteMiss() setProperty('dad.x', 1) end",
        "function onUpdate() setProperty('gf.x', 1 + (getProperty('dad.x') ~= 1 and 1)) end",
    );
    let first = sandbox.run(&["migrate", "m", "--format", "json"]).json();
    assert_eq!(first["files"][0]["status"], "migrated");
    assert_eq!(first["files"][1]["reasons"][0]["kind"], "fails");
    sandbox
}

#[test]
fn what_the_first_replay_found_stands_in_a_second_run() {
    let sandbox = with_a_failure_that_only_the_first_run_meets();
    let manifest = sandbox.read("m/lscriptc-manifest.json");
    for path in ["m", "m/scripts/b.lua"] {
        let run = sandbox.run(&["migrate", path]);
        assert!(run.code == 1 && run.stdout.contains("found by an earlier run"), "{}", run.stdout);
    }
    assert_eq!(sandbox.read("m/lscriptc-manifest.json"), manifest);
    assert_eq!(sandbox.run(&["migrate", "m", "--undo"]).code, 0);
    assert!(sandbox.path("m/scripts/a.lua").exists());
}

#[test]
fn a_change_to_the_mod_or_the_flags_gives_a_kept_file_a_new_trial() {
    for (new_file, flags) in [("m/images/new.png", &[][..]), ("elsewhere", &["--no-verify"])] {
        let sandbox = with_a_failure_that_only_the_first_run_meets();
        sandbox.write(new_file, "");
        assert_eq!(sandbox.run(&[&["migrate", "m"], flags].concat()).code, 0, "{new_file}");
        assert!(sandbox.path("m/scripts/b.lscript").exists());
    }
}

#[test]
fn a_manifest_that_lists_no_kept_files_still_opens() {
    let sandbox = with_a_failure_that_only_the_first_run_meets();
    let path = "m/lscriptc-manifest.json";
    let mut manifest: serde_json::Value = serde_json::from_str(&sandbox.read(path)).unwrap();
    manifest["migrations"][0].as_object_mut().unwrap().remove("kept").unwrap();
    sandbox.write(path, manifest.to_string());
    assert_eq!(sandbox.run(&["migrate", "m", "--undo"]).code, 0);
    assert!(sandbox.path("m/scripts/a.lua").exists());
}

#[test]
fn a_file_that_waited_for_another_moves_with_it() {
    let listener = "function onTimerCompleted(tag) if tag == 'ring' then debugPrint(1) end end";
    let sandbox = two_scripts(listener, &at_start("runTimer('ring', 1)"));
    sandbox.write("m/scripts/c.lua", at_start("debugPrint(2)"));
    let first = ["migrate", "m/scripts/a.lua", "m/scripts/c.lua", "--unsafe", "--no-verify"];
    assert_eq!(sandbox.run(&first).code, 1);
    assert_eq!(migrate(&sandbox, "m"), ["migrated"; 2]);
}
