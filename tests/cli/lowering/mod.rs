//! Migrated scripts behave as their originals do, down to the frame, with no replay to hold any back.

mod callbacks;
mod calls;
mod generated;
mod later_edits;
mod snapshots;
mod tweens;

use crate::support::{Sandbox, repository};

/// The time and text of each message of a run. An error's text names its file and its dialect.
fn messages(sandbox: &Sandbox, arguments: &[&str]) -> Vec<(String, String)> {
    let report = sandbox.run(&[&["run", "--format", "json"], arguments].concat()).json();
    let messages =
        report["messages"].as_array().unwrap().iter().filter(|it| it["kind"] != "warning");
    let text = |it: &serde_json::Value| {
        it[if it["kind"] == "error" { "kind" } else { "text" }].as_str().unwrap().to_owned()
    };
    messages.map(|it| (it["time"].to_string(), text(it))).collect()
}

/// Migrates all but the files named `kept*`, to each target. Gives what was printed both before
/// and after, and whether every one of those files can be a `.lscript`.
pub fn compare(files: &[(&str, &str)], run: &[&str]) -> (Vec<String>, bool) {
    let before = messages(&Sandbox::with(files), run);
    let moving: Vec<_> = files
        .iter()
        .map(|it| it.0)
        .filter(|it| it.ends_with(".lua") && !it.contains("kept"))
        .collect();
    let [are_lscripts, _] = ["auto", "lua"].map(|target| {
        let sandbox = Sandbox::with(files);
        let migration = sandbox.run(
            &[&["migrate", "--no-verify", "--no-repair", "--to", target], &moving[..]].concat(),
        );
        assert_eq!(migration.code, 0, "{}{}", migration.stdout, migration.stderr);
        let now = |path: &str| {
            if sandbox.path(path).exists() {
                path.to_owned()
            } else {
                path.replace(".lua", ".lscript")
            }
        };
        let run: Vec<_> = run.iter().map(|it| now(it)).collect();
        let after = messages(&sandbox, &run.iter().map(String::as_str).collect::<Vec<_>>());
        let difference = before.iter().zip(&after).find(|(a, b)| a != b);
        let outputs =
            || moving.iter().map(|it| sandbox.read(&now(it))).collect::<Vec<_>>().join("\n");
        assert!(
            before == after,
            "--to {target}: {difference:?}, of {} and {}\n{}",
            before.len(),
            after.len(),
            outputs()
        );
        moving.iter().all(|it| !sandbox.path(it).exists())
    });
    (before.into_iter().map(|(_, text)| text).collect(), are_lscripts)
}

/// For scripts that become `.lscript` files.
pub fn prints_alike(files: &[(&str, &str)], run: &[&str]) -> Vec<String> {
    let (prints, are_lscripts) = compare(files, run);
    assert!(are_lscripts, "{files:?}");
    prints
}

pub fn in_song(files: &[(&str, &str)]) -> Vec<String> {
    prints_alike(files, &[files[0].0, "--seconds", "6"])
}

/// For scripts of which at least one must stay a `.lua`.
fn as_lua(files: &[(&str, &str)]) -> Vec<String> {
    let (prints, are_lscripts) = compare(files, &[files[0].0, "--seconds", "6"]);
    assert!(!are_lscripts, "{files:?}");
    prints
}

#[test]
fn every_script_of_the_cases_prints_the_same_after_migration() {
    for folder in ["tests/cases/run", "tests/cases/psych"] {
        for entry in std::fs::read_dir(repository().join(folder)).unwrap() {
            let path = entry.unwrap().path();
            if path.extension().is_some_and(|extension| extension == "lua") {
                let (name, text) = (
                    path.file_name().unwrap().to_str().unwrap(),
                    std::fs::read_to_string(&path).unwrap(),
                );
                assert!(
                    !compare(&[(name, &text)], &[name, "--seconds", "12", "--fps", "30"])
                        .0
                        .is_empty(),
                    "{name}"
                );
            }
        }
    }
}
