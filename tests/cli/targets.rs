//! Which scripts become a `.lscript`, which fall back to `.lua`, and what the summary says of them.

use serde_json::{Value, json};

use crate::scenarios::song;
use crate::support::Sandbox;

pub fn turn_dad(angle: usize) -> String {
    format!("function onSongStart()\n\tsetProperty('dad.angle', {angle})\nend\n")
}

/// `a` and `c` must run before the character's script, which cannot be a `.lscript`.
pub fn clashing() -> Sandbox {
    Sandbox::with(&[
        ("m/scripts/a.lua", &turn_dad(10)),
        ("m/scripts/b.lua", &turn_dad(15).replace("dad", "boyfriend")),
        ("m/scripts/c.lua", &turn_dad(20)),
        ("m/characters/dad.lua", &turn_dad(30)),
        ("m/data/one/one.json", &song("one", json!([]))),
    ])
}

pub fn migrate(sandbox: &Sandbox, arguments: &[&str]) -> (i32, Vec<Value>) {
    let output = sandbox.run(&[&["migrate", "--format", "json"], arguments].concat());
    (output.code, output.json()["files"].as_array().unwrap().clone())
}

pub fn column<'a>(files: &'a [Value], key: &str) -> Vec<&'a str> {
    files.iter().map(|file| file[key].as_str().unwrap_or("-")).collect()
}

#[test]
fn only_the_scripts_behind_a_difference_fall_back() {
    let sandbox = clashing();
    let (code, files) = migrate(&sandbox, &["m"]);
    assert_eq!((code, column(&files, "target")), (0, vec!["lua", "lua", "lscript", "lua"]));
    assert_eq!(column(&files, "verdict"), ["same"; 4]);
    assert_eq!(files[1]["difference"]["cause"], "script-order");
    assert_eq!(files[1]["reasons"][0]["kind"], "differs");
    assert_eq!(files[1]["reasons"][0]["line"], 2);
    let partner = files[1]["reasons"][1]["message"].as_str().unwrap();
    assert!(partner.starts_with("characters/dad.lua "), "{partner}");
    assert!(sandbox.read("m/scripts/a.lua").contains("this.dad.angle = 10"));
    assert_eq!(sandbox.read("m/scripts/a.lua.bak"), turn_dad(10));
    assert_eq!(sandbox.run(&["migrate", "m", "--undo"]).code, 0);
    assert_eq!(sandbox.read("m/scripts/a.lua"), turn_dad(10));
}

#[test]
fn one_file_alone_falls_back_as_it_does_with_its_mod() {
    let (_, files) = migrate(&clashing(), &["m/scripts/c.lua", "--diff"]);
    assert_eq!(column(&files, "target"), ["lua"]);
}

#[test]
fn to_chooses_the_target() {
    let (code, files) = migrate(&clashing(), &["m", "--diff", "--to", "lua"]);
    assert_eq!((code, column(&files, "target")), (0, vec!["lua"; 4]));
    let (code, files) = migrate(&clashing(), &["m", "--diff", "--to", "lscript"]);
    assert_eq!((code, column(&files, "status")), (1, vec!["kept", "kept", "migrated", "kept"]));
    assert_eq!(column(&files, "target"), ["-", "-", "lscript", "-"]);
    assert_eq!(files[1]["verdict"], "differs");
}

#[test]
fn force_writes_the_lscript_that_differs() {
    let (code, files) = migrate(&clashing(), &["m", "--diff", "--force"]);
    assert_eq!((code, column(&files, "target")), (1, vec!["lua", "lscript", "lscript", "lscript"]));
    assert_eq!(column(&files[1..], "verdict"), ["differs", "same", "differs"]);
}

#[test]
fn many_clashing_scripts_fall_back_and_an_innocent_one_does_not() {
    let sandbox = clashing();
    (0..12).for_each(|index| sandbox.write(format!("m/scripts/d{index}.lua"), turn_dad(index)));
    let (_, files) = migrate(&sandbox, &["m", "--diff"]);
    let lscripts = files.iter().filter(|file| file["target"] == "lscript");
    assert_eq!(Vec::from_iter(lscripts.map(|file| &file["source"])), [&files[2]["source"]]);
}

#[test]
fn a_lua_with_nothing_to_lower_is_unchanged_with_its_reason() {
    let sandbox = Sandbox::with(&[("m/characters/dad.lua", "function onCreate() end")]);
    let (code, files) = migrate(&sandbox, &["m"]);
    assert_eq!((code, column(&files, "status")), (0, vec!["unchanged"]));
    assert_eq!(files[0]["reasons"][0]["kind"], "character-script");
}

#[test]
fn a_script_with_a_bug_of_its_own_migrates_and_the_summary_names_the_bug() {
    let script = "function onBeatHit()\n\tsetProperty('dad.x', 5)\n\terror('boom')\nend\n";
    let sandbox = Sandbox::with(&[("m/scripts/a.lua", script)]);
    let (code, files) = migrate(&sandbox, &["m", "--diff"]);
    assert_eq!((code, column(&files, "target")), (0, vec!["lscript"]));
    assert_eq!(files[0]["error"]["line"], 3);
    let summary = sandbox.run(&["migrate", "m"]).stdout;
    let (_, bugs) = summary.split_once("a bug of their own").unwrap();
    assert!(bugs.contains("a.lscript") && bugs.contains("boom"), "{summary}");
    assert!(summary.contains("lscriptc migrate \"m\" --undo"), "{summary}");
}

#[test]
fn every_reason_and_verdict_has_a_page() {
    let reasons = std::fs::read_to_string(crate::support::repository().join("src/lower/reason.rs"));
    let reasons = reasons.unwrap();
    let kinds = reasons.lines().filter_map(|line| line.split_once("=> \"")?.1.split('"').next());
    let others = ["same", "unproven", "kept", "script-order", "pause", "game-over"];
    let sandbox = Sandbox::with(&[]);
    assert!(kinds.clone().count() > 10);
    for name in kinds.chain(others) {
        assert!(sandbox.run(&["explain", name]).stdout.contains("`lscriptc migrate`"), "{name}");
    }
}
