//! The kinds of change that any command may make.

use std::collections::BTreeMap;
use std::path::Path;

use super::revert::revert;
use super::*;
use crate::project::walk;

fn change(old: Option<(&str, &str)>, new: (&str, &str)) -> Change {
    let version = |(key, text): (&str, &str)| Version { key: key.into(), bytes: text.into() };
    Change { old: old.map(version), new: version(new) }
}

/// Every file's text, and `None` for every folder.
fn tree(root: &Path) -> BTreeMap<String, Option<String>> {
    let entries = walk::entries_below(root, |_| true).flatten().map(|entry| {
        let key = entry.path().strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/");
        (key, std::fs::read_to_string(entry.path()).ok())
    });
    entries.collect()
}

fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(root.path().join(name), text).unwrap());
    root
}

fn apply(root: &Path, command: Command, changes: &[Change]) -> anyhow::Result<()> {
    Writer::open(root)?.apply(command, changes)
}

fn undo_latest(root: &Path, force: bool) -> anyhow::Result<()> {
    let mut writer = Writer::open_to_undo(root)?;
    let latest = writer.manifest.runs.len() - 1;
    revert(&mut writer.manifest, latest, force).map(drop)
}

#[test]
fn rewrites_new_files_and_renames_are_all_undone() {
    for command in [Command::Migrate, Command::Check] {
        let root =
            folder_with(&[("a.json", "1"), ("Sky.PNG", "art"), ("b.ogg", "b"), ("c.LUA", "c")]);
        let (root, before) = (root.path(), tree(root.path()));
        let changes = [
            change(Some(("a.json", "1")), ("a.json", "2")),
            change(None, ("weeks/new/week.json", "{}")),
            change(Some(("Sky.PNG", "art")), ("sky.png", "art")),
            change(Some(("b.ogg", "b")), ("sounds/b.ogg", "b")),
            change(Some(("c.LUA", "c")), ("c.lua", "C")),
        ];
        apply(root, command, &changes).unwrap();
        let after = tree(root);
        for Change { old, new } in &changes {
            assert_eq!(after[&new.key].as_ref().unwrap().as_bytes(), new.bytes);
            assert!(old.iter().all(|old| old.key == new.key || !after.contains_key(&old.key)));
        }
        undo_latest(root, false).unwrap();
        assert_eq!(tree(root), before);
    }
}

#[test]
fn a_file_that_is_rewritten_run_after_run_keeps_every_backup() {
    let root = folder_with(&[("a.lua", "first"), ("a.lua.2.bak", "mine")]);
    let (root, path) = (root.path(), root.path().join("a.lua"));
    for text in ["first", "second", "third"] {
        std::fs::write(&path, text).unwrap();
        apply(root, Command::Migrate, &[change(Some(("a.lua", text)), ("a.lua", "new"))]).unwrap();
    }
    let text = |key: &str| tree(root)[key].clone().unwrap();
    let backups = ["a.lua.bak", "a.lua.2.bak", "a.lua.3.bak", "a.lua.4.bak"];
    assert_eq!(backups.map(text), ["first", "mine", "second", "third"]);
    undo_latest(root, false).unwrap();
    assert!(undo_latest(root, false).is_err());
    (0..2).for_each(|_| undo_latest(root, true).unwrap());
    assert_eq!(["a.lua", "a.lua.2.edited", "a.lua.edited"].map(text), ["first", "second", "third"]);
    assert_eq!(tree(root).len(), 4);
}

#[test]
fn one_change_that_cannot_be_made_leaves_the_mod_as_it_was() {
    let root = folder_with(&[("a.lua", "a"), ("b.lua", "saved meanwhile"), ("c.lua", "c")]);
    let before = tree(root.path());
    for bad in [
        change(Some(("b.lua", "b")), ("b.lua", "B")),
        change(Some(("c.lua", "c")), ("b.lua", "c")),
        change(None, ("c.lua", "new")),
        change(None, ("../outside.lua", "new")),
        // This one fails only after the first change is in place.
        change(Some(("c.lua", "c")), ("new/a.lscript", "C")),
    ] {
        let changes = [change(Some(("a.lua", "a")), ("new/a.lscript", "A")), bad];
        assert!(apply(root.path(), Command::Check, &changes).is_err());
        assert_eq!(tree(root.path()), before);
    }
}

#[test]
fn only_the_latest_fix_runs_keep_their_backups() {
    let root = folder_with(&[("a.lua", "0")]);
    for run in 0..13 {
        let [old, new] = [run, run + 1].map(|number| number.to_string());
        apply(root.path(), Command::Check, &[change(Some(("a.lua", &old)), ("a.lua", &new))])
            .unwrap();
    }
    assert_eq!(tree(root.path()).keys().filter(|key| key.ends_with(".bak")).count(), 10);
    (0..10).for_each(|_| undo_latest(root.path(), false).unwrap());
    assert_eq!(tree(root.path()), BTreeMap::from([("a.lua".into(), Some("3".into()))]));
}
