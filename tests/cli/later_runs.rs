//! What an earlier migration means for a later one.

use crate::support::Sandbox;
use crate::targets::{clashing, column, migrate, turn_dad};

const GREETER: &str = "function greet() debugPrint(word or 'hello') end";

fn two_scripts(first: &str, second: &str) -> Sandbox {
    Sandbox::with(&[("m/scripts/a.lua", first), ("m/scripts/b.lua", second)])
}

fn at_start(statements: &str) -> String {
    format!("function onCreatePost() {statements} end")
}

fn assert_nothing_changes(sandbox: &Sandbox, arguments: &[&str]) {
    let (code, files) = migrate(sandbox, arguments);
    assert!(code == 0 && files.iter().all(|it| it["status"] == "unchanged"), "{files:#?}");
}

#[test]
fn a_second_run_finds_the_same_difference_by_itself() {
    let sandbox = clashing();
    migrate(&sandbox, &["m"]);
    std::fs::remove_file(sandbox.path("m/lscriptc-manifest.json")).unwrap();
    for path in ["m", "m/scripts/a.lua", "m/scripts/c.lua"] {
        assert_nothing_changes(&sandbox, &[path]);
    }
}

#[test]
fn a_second_run_leaves_lua_what_the_first_did() {
    let blocker = "function onStartCountdown() if not ready then return Function_Stop end end";
    for (first, second) in [
        (&*at_start("callScript('scripts/b', 'greet', {})"), GREETER),
        (&at_start("setGlobalFromScript('scripts/b.lua', 'word', 'hi')"), GREETER),
        (blocker, "function onStartCountdown() debugPrint(1) end"),
    ] {
        let sandbox = two_scripts(first, second);
        migrate(&sandbox, &["m", "--no-verify"]);
        assert!(sandbox.path("m/scripts/b.lua").exists(), "{first}");
        assert_nothing_changes(&sandbox, &["m", "--no-verify"]);
    }
}

#[test]
fn a_script_stays_for_a_caller_that_was_migrated_alone() {
    let sandbox = two_scripts(&at_start("callScript('scripts/b', 'greet', {})"), GREETER);
    for path in ["m/scripts/a.lua", "m/scripts/b.lua"] {
        migrate(&sandbox, &[path, "--no-verify"]);
    }
    let run = sandbox.run(&["run", "m/scripts/b.lua", "--seconds", "1", "--format", "json"]);
    assert_eq!(run.messages("print"), ["hello"]);
}

#[test]
fn a_lua_that_fell_back_moves_once_the_clash_is_gone() {
    let sandbox = clashing();
    migrate(&sandbox, &["m"]);
    std::fs::remove_file(sandbox.path("m/characters/dad.lua")).unwrap();
    let (_, files) = migrate(&sandbox, &["m"]);
    assert_eq!(column(&files, "target"), ["lscript", "-", "lscript"]);
}

#[test]
fn an_edited_output_migrates_again() {
    for (to, path) in [("lscript", "m/scripts/a.lscript"), ("lua", "m/scripts/a.lua")] {
        let sandbox = Sandbox::with(&[("m/scripts/a.lua", &turn_dad(10))]);
        migrate(&sandbox, &["m", "--to", to]);
        let verify = sandbox.run(&["verify", "m/scripts/a.lua.bak", path]);
        assert!(verify.stdout.starts_with("same"), "{}{}", verify.stdout, verify.stderr);
        sandbox.write(path, sandbox.read(path) + &at_start("setProperty('dad.y', 7)"));
        assert_eq!(sandbox.run(&["verify", "m/scripts/a.lua.bak", path]).code, 1);
        let (code, files) = migrate(&sandbox, &["m", "--to", to]);
        assert_eq!((code, column(&files, "target")), (0, vec![to]));
        assert!(sandbox.read(path).contains("dad.y = 7"));
        assert_nothing_changes(&sandbox, &["m", "--to", to]);
    }
}

#[test]
fn a_manifest_that_lists_kept_files_still_opens() {
    let sandbox = Sandbox::with(&[("m/scripts/a.lua", &turn_dad(10))]);
    migrate(&sandbox, &["m", "--no-verify"]);
    let path = "m/lscriptc-manifest.json";
    let mut manifest: serde_json::Value = serde_json::from_str(&sandbox.read(path)).unwrap();
    let reason = serde_json::json!({"line": 1, "kind": "differs", "message": "..."});
    manifest["version"] = 1.into();
    manifest["migrations"][0]["kept"] =
        serde_json::json!({"state_sha256": "0", "files": {"scripts/b.lua": reason}});
    sandbox.write(path, manifest.to_string());
    assert_nothing_changes(&sandbox, &["m"]);
    assert_eq!(sandbox.run(&["migrate", "m", "--undo"]).code, 0);
    assert_eq!(sandbox.read("m/scripts/a.lua"), turn_dad(10));
}
