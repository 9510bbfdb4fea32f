//! `lscriptc migrate`: verdicts, and what happens to files.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::Sandbox;

const MOVE_DAD: &str = "function onCreatePost()\n\tsetProperty('dad.x', 5) -- left\nend\n";
const MANIFEST: &str = "mod/lscriptc-manifest.json";

fn two_scripts() -> Sandbox {
    Sandbox::with(&[
        ("mod/scripts/a.lua", MOVE_DAD),
        ("mod/scripts/b.lua", &MOVE_DAD.replace(".x", ".y")),
    ])
}

fn contents(sandbox: &Sandbox) -> BTreeMap<String, Vec<u8>> {
    let files = walkdir::WalkDir::new(sandbox.path(""))
        .into_iter()
        .flatten()
        .filter(|it| it.file_type().is_file());
    let name = |path: &std::path::Path| {
        path.strip_prefix(sandbox.path("")).unwrap().to_string_lossy().replace('\\', "/")
    };
    files.map(|file| (name(file.path()), std::fs::read(file.path()).unwrap())).collect()
}

fn migrate(sandbox: &Sandbox, flags: &[&str]) -> (i32, Vec<Value>) {
    let output = sandbox.run(&[&["migrate", "mod", "--format", "json"], flags].concat());
    (output.code, output.json()["files"].as_array().unwrap().clone())
}

fn column<'a>(files: &'a [Value], key: &str) -> Vec<&'a str> {
    files.iter().map(|file| file[key].as_str().unwrap()).collect()
}

#[test]
fn the_example_migrates_once_and_comes_back() {
    let sandbox = Sandbox::copy_of("examples");
    let original = contents(&sandbox);
    let first = sandbox.run(&["migrate", "harbour"]);
    assert_eq!(first.code, 0, "{}", first.stdout);
    assert!(first.stdout.contains("Migrated   3 (3 same)"), "{}", first.stdout);
    assert!(first.stderr.contains("build-test.lua"));
    let migrated = contents(&sandbox);
    assert_eq!(
        migrated["harbour/custom_events/Fog.lua.bak"],
        original["harbour/custom_events/Fog.lua"]
    );
    assert!(!migrated.contains_key("harbour/custom_events/Fog.lua"));
    assert_eq!(sandbox.run(&["migrate", "harbour"]).code, 0);
    assert!(contents(&sandbox) == migrated);
    assert_eq!(sandbox.run(&["migrate", "harbour", "--undo"]).code, 0);
    assert!(contents(&sandbox) == original);
}

#[test]
fn diff_and_out_leave_the_mod_alone() {
    let sandbox = two_scripts();
    sandbox.write("mod/images/note.txt", "art");
    let original = contents(&sandbox);
    assert!(
        sandbox.run(&["migrate", "mod", "--diff"]).stdout.contains("+\tgame.dad.x = 5 -- left")
    );
    assert!(contents(&sandbox) == original);
    let (code, files) = migrate(&sandbox, &["--out", "copy"]);
    assert_eq!(
        (code, &files[0]["calls"]),
        (0, &json!({"total": 1, "direct": 1, "left": 0, "exercised": 1}))
    );
    let (copy, rest): (BTreeMap<_, _>, _) =
        contents(&sandbox).into_iter().partition(|(name, _)| name.starts_with("copy/"));
    assert!(rest == original);
    assert_eq!(
        Vec::from_iter(copy.keys()),
        ["copy/images/note.txt", "copy/scripts/a.lscript", "copy/scripts/b.lscript"]
    );
    assert!(sandbox.run(&["verify", "mod", "copy"]).stdout.starts_with("same"));
    assert_eq!(migrate(&sandbox, &["--out", "copy", "--no-verify"]).0, 2);
}

#[test]
fn no_output_or_backup_is_overwritten() {
    let sandbox = two_scripts();
    sandbox.write("mod/scripts/a.lscript", "-- mine");
    sandbox.write("mod/scripts/b.lua.bak", "older");
    let original = contents(&sandbox);
    let (code, files) = migrate(&sandbox, &["--force"]);
    assert_eq!((code, column(&files, "status")), (1, vec!["unchanged", "kept", "migrated"]));
    assert!(files[2]["backup"].as_str().unwrap().ends_with("b.lua.2.bak"));
    assert_eq!(sandbox.read("mod/scripts/b.lua.bak"), "older");
    sandbox.run(&["migrate", "mod", "--undo"]);
    assert!(contents(&sandbox) == original);
}

#[test]
fn an_error_on_the_game_over_screen_keeps_no_script() {
    let script = "function onUpdate() x = getPropertyFromGroup('playerStrums', 0, 'x') end
        function onSongStart() setHealth(0) end";
    let sandbox = Sandbox::with(&[("mod/scripts/a.lua", script)]);
    let run = sandbox.run(&["run", "mod/scripts/a.lua"]);
    assert!(run.stdout.contains("Null Object Reference"), "{}{}", run.stdout, run.stderr);
    let (code, files) = migrate(&sandbox, &[]);
    assert_eq!((code, column(&files, "verdict")), (0, vec!["same"]));
}

#[test]
fn repairs_are_listed_and_can_be_turned_off() {
    let old = "function onCreatePost()\n\tdebugPrint(getPropertyFromClass('ClientPrefs', 'flashing'))\nend\n";
    let sandbox = Sandbox::with(&[("mod/scripts/a.lua", old)]);
    let (_, files) = migrate(&sandbox, &["--diff"]);
    assert_eq!(
        (&files[0]["repairs"][0]["line"], &files[0]["verdict"]),
        (&json!(2), &json!("same"))
    );
    assert_eq!(migrate(&sandbox, &["--diff", "--no-repair"]).1[0]["repairs"], json!([]));
}

#[test]
fn a_script_that_nothing_loads_moves_only_if_named() {
    let sandbox = Sandbox::with(&[("mod/scripts/old/a.lua", MOVE_DAD), ("mod/pack.json", "{}")]);
    assert_eq!(column(&migrate(&sandbox, &[]).1, "status"), ["unchanged"]);
    assert!(sandbox.run(&["migrate", "mod/scripts/old/a.lua"]).stdout.contains("1 same"));
}

#[test]
fn encoding_and_line_ends_survive() {
    let sandbox = Sandbox::with(&[]);
    let gbk_comment = b"-- \xc4\xe3\xba\xc3\r\n";
    sandbox.write("a.lua", [gbk_comment, MOVE_DAD.replace('\n', "\r\n").as_bytes()].concat());
    assert!(sandbox.run(&["migrate", "a.lua"]).stderr.contains("no other script"));
    let expected = b"function onCreatePost()\r\n\tgame.dad.x = 5 -- left\r\nend\r\n";
    assert_eq!(contents(&sandbox)["a.lscript"], [&gbk_comment[..], expected].concat());
    assert_eq!(sandbox.run(&["migrate", "a.lua", "--undo"]).code, 0);
    assert_eq!(Vec::from_iter(contents(&sandbox).keys()), ["a.lua"]);
}

#[test]
fn an_lscript_is_backed_up_too() {
    let sandbox = Sandbox::with(&[("mod/scripts/a.lscript", MOVE_DAD)]);
    let original = contents(&sandbox);
    assert_eq!(column(&migrate(&sandbox, &[]).1, "status"), ["migrated"]);
    assert_eq!(sandbox.read("mod/scripts/a.lscript.bak"), MOVE_DAD);
    assert!(sandbox.read("mod/scripts/a.lscript").contains("game.dad.x = 5"));
    sandbox.run(&["migrate", "mod", "--undo"]);
    assert!(contents(&sandbox) == original);
}

#[test]
fn undo_refuses_to_drop_an_edit() {
    let sandbox = two_scripts();
    migrate(&sandbox, &["--no-verify"]);
    sandbox.write("mod/scripts/b.lscript", "-- my work");
    let edited = contents(&sandbox);
    let refused = sandbox.run(&["migrate", "mod", "--undo"]);
    assert!(
        refused.code == 2 && refused.stderr.contains("b.lscript: it was edited"),
        "{}",
        refused.stderr
    );
    assert!(contents(&sandbox) == edited);
}

#[test]
fn a_run_killed_at_any_step_is_mended() {
    let backwards = [
        ("b.lscript", "b.lscript.lscriptc-new"),
        ("b.lua.bak", "b.lua"),
        ("a.lscript", "a.lscript.lscriptc-new"),
        ("a.lua.bak", "a.lua"),
    ];
    for (steps, flag) in
        (0..=backwards.len()).flat_map(|steps| [(steps, "--undo"), (steps, "--no-verify")])
    {
        let sandbox = two_scripts();
        let original = contents(&sandbox);
        migrate(&sandbox, &["--no-verify"]);
        let migrated = contents(&sandbox);
        sandbox.write(
            MANIFEST,
            sandbox.read(MANIFEST).replace("\"complete\": true", "\"complete\": false"),
        );
        for (from, to) in &backwards[..steps] {
            std::fs::rename(
                sandbox.path("mod/scripts").join(from),
                sandbox.path("mod/scripts").join(to),
            )
            .unwrap();
        }
        assert_eq!(sandbox.run(&["migrate", "mod", flag]).code, 0);
        assert!(
            contents(&sandbox) == if flag == "--undo" { original } else { migrated },
            "{steps} {flag}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_mod_as_it_was() {
    let sandbox = two_scripts();
    sandbox.write("mod/scripts/b.lua", format!("{MOVE_DAD}{}", "-- padding\n".repeat(1000)));
    let original = contents(&sandbox);
    // A limit on the size of files stands in for a full disk.
    let limited = "trap '' XFSZ; ulimit -f 4; exec \"$0\" migrate mod --no-verify";
    let mut shell = std::process::Command::new("sh");
    let output = shell
        .current_dir(sandbox.path(""))
        .args(["-c", limited, env!("CARGO_BIN_EXE_lscriptc")])
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("b.lscript: cannot write it"));
    assert!(contents(&sandbox) == original);
}

#[test]
fn a_manifest_that_cannot_be_trusted_is_refused() {
    let sandbox = two_scripts();
    migrate(&sandbox, &["--no-verify"]);
    let manifest = sandbox.read(MANIFEST);
    for (text, cause) in [
        (manifest.replace("\"version\": 2", "\"version\": 3"), "a newer lscriptc"),
        (manifest.replace("scripts/a.", "../a."), "not a path in this folder"),
        (manifest[..20].to_owned(), "cannot use this manifest"),
    ] {
        sandbox.write(MANIFEST, text);
        let output = sandbox.run(&["migrate", "mod", "--undo"]);
        assert!(output.code == 2 && output.stderr.contains(cause), "{}", output.stderr);
    }
}

#[test]
fn run_lower_plays_the_migration_and_writes_nothing() {
    let sandbox = Sandbox::with(&[(
        "a.lua",
        "function onCreatePost() debugPrint(getProperty('health')) end",
    )]);
    let output = sandbox.run(&["run", "a.lua", "--lower", "--seconds", "1", "--format", "json"]);
    assert_eq!(output.messages("print"), ["1"]);
    assert!(output.json()["messages"][0]["script"].as_str().unwrap().ends_with("a.lscript"));
    assert_eq!(contents(&sandbox).len(), 1);
}

#[test]
fn the_report_counts_distinct_scripts() {
    let sandbox = crate::targets::clashing();
    sandbox.write("twin/scripts/a.lua", sandbox.read("m/scripts/b.lua"));
    sandbox.write("twin/scripts/broken.lua", "function (");
    let original = contents(&sandbox);
    let report =
        sandbox.run(&["report", ".", "--only", "check,run,migrate", "--format", "json"]).json();
    assert_eq!([&report["check"]["files"], &report["run"]["ends"]["song-end"]], [6, 1]);
    assert_eq!([&report["migrate"]["scripts"], &report["migrate"]["migrated"]], [4, 4]);
    assert_eq!(report["migrate"]["lscript"], 1);
    assert_eq!(report["migrate"]["stay_lua"], json!({"character-script": 1, "differs": 2}));
    assert!(report["unsafe"].is_null() && contents(&sandbox) == original);
}

#[test]
fn an_output_with_a_new_error_is_not_written_even_if_no_replay_reaches_it() {
    let script = "function onEvent() callMethod('camHUD.flash', {-1, 1, function() end}) end";
    let sandbox = Sandbox::with(&[("mod/scripts/a.lua", script), ("mod/scripts/b.lua", MOVE_DAD)]);
    let (_, files) = migrate(&sandbox, &["--no-verify"]);
    assert_eq!(column(&files, "status"), ["kept", "migrated"]);
    assert!(files[0]["reasons"].to_string().contains("new error"), "{}", files[0]);
}
