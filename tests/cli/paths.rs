//! Paths as users of Windows type them, and as every command shows them.

use serde_json::json;

use crate::support::{Sandbox, chart};

const FOG: &str = "function onEvent(name)\n  setProperty('dad.x', 5)\nend\n";
const BROKEN: &str = "function onCreate()\n  nothing()\nend\n";

fn fog_mod() -> Sandbox {
    let song = chart("Tide", json!([]), json!([[100, [["Fog", "", ""]]]]));
    Sandbox::with(&[
        ("My Mod/custom_events/Fog.lua", FOG),
        ("My Mod/data/tide/tide.json", &song),
        ("My Mod/pack.json", "{}"),
    ])
}

/// With the separator of this system.
fn typed(path: &str) -> String {
    path.replace('/', std::path::MAIN_SEPARATOR_STR)
}

fn names_in(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(sandbox.path(folder)).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn checked(sandbox: &Sandbox, path: &str) -> Vec<String> {
    let report = sandbox.run(&["check", &typed(path), "--format", "json"]).json();
    let findings = report["diagnostics"].as_array().unwrap().iter();
    let mut paths: Vec<_> = findings.map(|it| it["path"].as_str().unwrap().to_owned()).collect();
    paths.dedup();
    paths
}

#[test]
fn a_migrated_file_is_named_after_the_disk() {
    let (sandbox, path) = (fog_mod(), typed("my mod/CUSTOM_EVENTS/fog.lua"));
    let ignores_case = sandbox.path(&path).exists();
    let output = sandbox.run(&["migrate", &path, "--format", "json"]);
    if !ignores_case {
        assert_eq!(output.code, 2);
        assert_eq!(names_in(&sandbox, "My Mod/custom_events"), ["Fog.lua"]);
        return;
    }
    let file = &output.json()["files"][0];
    assert_eq!(file["output"], "My Mod/custom_events/Fog.lscript");
    assert_eq!(file["verdict"], "same");
    assert_eq!(names_in(&sandbox, "My Mod/custom_events"), ["Fog.lscript", "Fog.lua.bak"]);
}

#[test]
fn undo_finds_a_migrated_file_in_any_letter_case() {
    let sandbox = fog_mod();
    sandbox.run(&["migrate", "My Mod", "--no-verify"]);
    let output = sandbox.run(&["migrate", &typed("My Mod/custom_events/fog.lua"), "--undo"]);
    assert!(output.stdout.contains("restored  My Mod/custom_events/Fog.lua"), "{}", output.stderr);
    assert_eq!(names_in(&sandbox, "My Mod/custom_events"), ["Fog.lua"]);
}

#[cfg(windows)]
#[test]
fn the_working_folder_and_a_dot_at_the_end_do_not_name_a_file() {
    let sandbox = fog_mod();
    let mut command = sandbox.command();
    command.current_dir(sandbox.path(r"my mod\CUSTOM_EVENTS"));
    assert!(command.args(["migrate", "fog.lua."]).output().unwrap().status.success());
    let manifest = sandbox.read("My Mod/lscriptc-manifest.json");
    assert!(manifest.contains("\"custom_events/Fog.lscript\""), "{manifest}");
}

#[test]
fn every_command_shows_forward_slashes() {
    let sandbox = fog_mod();
    sandbox.write("My Mod/scripts/broken.lua", BROKEN);
    let relative = typed("My Mod/scripts/broken.lua");
    let absolute = sandbox.path(&relative).canonicalize().unwrap();
    for path in [&relative, absolute.to_str().unwrap()] {
        for command in [
            &["check"][..],
            &["check", "--format", "json"],
            &["run", "--seconds", "0.1"],
            &["run", "--seconds", "0.1", "--format", "json"],
            &["run", "--song", "none"],
        ] {
            assert_shows(&sandbox, command, path, "My Mod/scripts/broken.lua");
        }
    }
    let relative = typed("My Mod/custom_events/Fog.lua");
    let absolute = sandbox.path(&relative).canonicalize().unwrap();
    for path in [&relative, absolute.to_str().unwrap()] {
        for command in [
            &["migrate", "--no-verify", "--diff"][..],
            &["migrate", "--no-verify"],
            &["migrate", "--undo"],
            &["migrate", "--no-verify", "--format", "json"],
            &["migrate", "--undo", "--format", "json"],
        ] {
            assert_shows(&sandbox, command, path, "My Mod/custom_events/Fog.lua");
        }
    }
}

fn assert_shows(sandbox: &Sandbox, command: &[&str], path: &str, shown: &str) {
    let output = sandbox.run(&[command, &[path]].concat());
    let text = (output.stdout + &output.stderr).replace("\\n", "").replace("\\\"", "");
    let is_plain = !text.contains('\\') && !text.contains("/?/");
    assert!(text.contains(shown) && is_plain, "{command:?}\n{text}");
}

#[test]
fn wildcards_are_expanded() {
    let sandbox = Sandbox::with(&[
        ("[Old] Mod/scripts/a.lua", BROKEN),
        ("[Old] Mod/scripts/B [2].LUA", BROKEN),
        ("[Old] Mod/scripts/.hidden.lua", BROKEN),
        ("[Old] Mod/scripts/c.lscript", BROKEN),
        ("Other/scripts/a.lua", BROKEN),
        ("notes.txt", ""),
    ]);
    let [a, b] = ["[Old] Mod/scripts/a.lua", "[Old] Mod/scripts/B [2].LUA"];
    assert_eq!(checked(&sandbox, "[Old] Mod/scripts/*.lua"), [b, a]);
    assert_eq!(checked(&sandbox, "[Old]*/scripts/? [2].lua"), [b]);
    assert_eq!(checked(&sandbox, "*/scripts/a.lua"), ["Other/scripts/a.lua", a]);
    let error = |arguments: &[&str]| {
        let output = sandbox.run(arguments);
        assert_eq!(output.code, 2);
        output.stderr
    };
    let none = error(&["migrate", &typed("Other/stages/*.lua")]);
    assert_eq!(none, "error: Other/stages/*.lua: no file matches this\n");
    assert!(error(&["run", &typed("*/scripts/a.lua")]).contains("it matches 2 files; name one"));
    let one = sandbox.run(&["run", &typed("Other/scripts/*"), "--seconds", "0.1"]);
    assert!(one.stdout.contains("Other/scripts/a.lua:2"), "{}", one.stdout);
}

/// What arrives of `"My Mod\"`, and of `"My Mod\" --fix`.
#[test]
fn a_backslash_before_the_closing_quote_is_understood() {
    let sandbox = Sandbox::with(&[("My Mod/scripts/a.lua", BROKEN)]);
    assert_eq!(checked(&sandbox, "My Mod\""), ["My Mod/scripts/a.lua"]);
    let output = sandbox.run(&["check", "My Mod\" --fix"]);
    assert_eq!(output.code, 2);
    assert!(output.stderr.contains("leave the last `\\` out"), "{}", output.stderr);
}

/// Many of Windows' functions stop at 260 characters.
#[test]
#[cfg_attr(windows, ignore = "Wine cannot resolve so long a path")]
fn a_mod_in_a_very_deep_folder_migrates_and_comes_back() {
    let folder = "a folder with a long name/".repeat(12) + "mod";
    let sandbox = Sandbox::with(&[(&format!("{folder}/custom_events/Fog.lua"), FOG)]);
    for (flag, names) in
        [("--no-verify", &["Fog.lscript", "Fog.lua.bak"][..]), ("--undo", &["Fog.lua"])]
    {
        let output = sandbox.run(&["migrate", &typed(&folder), flag]);
        assert_eq!(output.code, 0, "{}", output.stderr);
        assert_eq!(names_in(&sandbox, &format!("{folder}/custom_events")), names);
    }
}

#[test]
fn a_read_only_script_migrates_and_comes_back() {
    let sandbox = fog_mod();
    let path = |name: &str| sandbox.path("My Mod/custom_events").join(name);
    let permissions = |name: &str| path(name).metadata().unwrap().permissions();
    let mut read_only = permissions("Fog.lua");
    read_only.set_readonly(true);
    std::fs::set_permissions(path("Fog.lua"), read_only).unwrap();
    for (flag, name) in [("--no-verify", "Fog.lscript"), ("--undo", "Fog.lua")] {
        let output = sandbox.run(&["migrate", "My Mod", flag]);
        assert_eq!(output.code, 0, "{}", output.stderr);
        assert!(permissions(name).readonly());
    }
    assert_eq!(names_in(&sandbox, "My Mod/custom_events"), ["Fog.lua"]);
}
