//! The text that `migrate` writes, for every Psych function and for whole scripts.
//!
//! `UPDATE_SNAPSHOTS=1 cargo test snapshots` writes them anew. Read the changes before you commit them.

use std::path::Path;

use crate::support::{Sandbox, repository};

/// The other script of each song, which makes the sprite and the text that the calls act on.
const MAKER: &str =
    "function onCreate() makeLuaSprite('lamp', '') makeLuaText('sign', '', 0, 0, 0) end";

fn assert_snapshot(path: &Path, text: &str) {
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(path, text).unwrap();
    }
    let expected = std::fs::read_to_string(path).unwrap_or_default();
    let difference = expected.lines().zip(text.lines()).find(|(a, b)| a != b);
    assert!(expected == text, "{}: {difference:#?}", path.display());
}

/// Each script's output, with whether it is a `.lscript`.
fn migrated(scripts: &[String], target: &str) -> Vec<(bool, String)> {
    let sandbox = Sandbox::with(&[("m/scripts/maker.lua", MAKER)]);
    for (number, script) in scripts.iter().enumerate() {
        sandbox.write(format!("m/data/{number}/a.lua"), script);
    }
    sandbox.run(&["migrate", "m/data", "--to", target, "--no-verify", "--no-repair"]);
    let read = |number| {
        let is_lscript = sandbox.path(format!("m/data/{number}/a.lscript")).exists();
        let extension = if is_lscript { "lscript" } else { "lua" };
        (is_lscript, sandbox.read(&format!("m/data/{number}/a.{extension}")))
    };
    (0..scripts.len()).map(read).collect()
}

#[test]
fn every_psych_function_has_its_output_for_each_target() {
    let path = repository().join("tests/snapshots/calls.txt");
    let snapshot = std::fs::read_to_string(&path).unwrap();
    let calls: Vec<_> = snapshot.lines().filter(|line| !line.starts_with(' ')).collect();
    let catalog =
        std::fs::read_to_string(repository().join("runtime/catalog/lua-functions.tsv")).unwrap();
    for name in catalog.lines().skip(1).map(|row| row.split('\t').next().unwrap()) {
        let has_it = |call: &&str| call.trim_start_matches("x = ").starts_with(&format!("{name}("));
        assert!(calls.iter().any(has_it), "{name} has no snapshot");
    }

    let opening = "function onSongStart()\nlocal words = loadWords()\n";
    let scripts: Vec<_> = calls.iter().map(|call| format!("{opening}{call}\nend")).collect();
    let mut text = String::new();
    for ((call, auto), lua) in
        calls.iter().zip(migrated(&scripts, "auto")).zip(migrated(&scripts, "lua"))
    {
        let body = |output: &str| {
            let (_, body) = output.split_once(opening).unwrap();
            body.strip_suffix("\nend").unwrap().replace('\n', "\n            ")
        };
        let lscript = if auto.0 { body(&auto.1) } else { "(none)".to_owned() };
        let lua = Some(body(&lua.1)).filter(|it| it != call).unwrap_or("(as written)".to_owned());
        text += &format!("{call}\n  .lscript  {lscript}\n  .lua      {lua}\n");
    }
    assert_snapshot(&path, &text);
}

#[test]
fn whole_scripts_read_as_their_author_would_write_them() {
    let folder = repository().join("tests/snapshots/files");
    let names = ["title", "intro", "guards", "stage"];
    let scripts =
        names.map(|name| std::fs::read_to_string(folder.join(format!("{name}.lua"))).unwrap());
    for target in ["auto", "lua"] {
        for (name, (is_lscript, text)) in names.iter().zip(migrated(&scripts, target)) {
            let extension = if is_lscript { "lscript" } else { "lowered.lua" };
            assert_snapshot(&folder.join(format!("{name}.{extension}")), &text);
        }
    }
}

#[test]
fn the_readme_shows_a_whole_file_before_and_after() {
    let readme = std::fs::read_to_string(repository().join("README.md")).unwrap();
    let sandbox = Sandbox::copy_of("examples/harbour");
    assert!(readme.contains(&sandbox.read("custom_events/Fog.lua")));
    sandbox.run(&["migrate", ".", "--no-verify"]);
    assert!(readme.contains(&sandbox.read("custom_events/Fog.lscript")));
}
