//! What `check --fix` and `migrate` share of the fixes outside scripts: writing and showing them.

use super::rewrite::{Change, Version};
use super::words;
use crate::check::{FileChange, Ported, Repair};
use crate::project::Mod;
use crate::source::{ShowPath, Source, one_line};

/// One change for each file, from the port and from the scripts that were rewritten after it.
/// The keys are those that the files have once the port's folders are respelt.
pub(super) fn changes(ported: &Ported, scripts: Vec<Change>) -> Vec<Change> {
    let version = |key: &str, bytes: Vec<u8>| Version { key: ported.in_respelt_folder(key), bytes };
    let of_port = |FileChange { old, key, bytes }: &FileChange| Change {
        old: old.as_ref().map(|(key, bytes)| version(key, bytes.clone())),
        new: version(key, bytes.clone()),
    };
    let mut changes: Vec<_> = ported.changes.iter().map(of_port).collect();
    for Change { old, new } in scripts {
        let old_key = old.as_ref().map(|old| ported.new_key(&old.key));
        let new = Version { key: ported.new_key(&new.key), bytes: new.bytes };
        match changes.iter_mut().find(|earlier| Some(&earlier.new.key) == old_key.as_ref()) {
            Some(earlier) => earlier.new = new,
            None => changes.push(Change { old: old.map(|old| version(&old.key, old.bytes)), new }),
        }
    }
    changes
}

pub(super) fn diff(game_mod: &Mod, FileChange { old, key, bytes }: &FileChange) -> String {
    let path = |key: &str| game_mod.path_of(key).shown();
    match old {
        Some((old_key, old_bytes)) if old_bytes == bytes => rename_diff(game_mod, old_key, key),
        Some((old_key, old_bytes)) => {
            let [before, after] = [old_bytes, bytes].map(|bytes| Source::decode(bytes).text);
            match words::diff([&path(old_key), &path(key)], &before, &after) {
                diff if diff.is_empty() => {
                    one_line(&format!("{}: saved as UTF-8", path(key))) + "\n"
                }
                diff => diff,
            }
        }
        None => words::diff(["/dev/null", &path(key)], "", &Source::decode(bytes).text),
    }
}

pub(super) fn rename_diff(game_mod: &Mod, old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|key| one_line(&game_mod.path_of(key).shown()));
    format!("rename from {old}\nrename to {new}\n")
}

pub(super) fn repair_line(path: &str, Repair { line, rule, summary }: &Repair) -> String {
    one_line(&format!("{path}:{line}: fixed[{rule}]: {summary}")) + "\n"
}
