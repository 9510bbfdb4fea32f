//! The two versions of a mod.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Place;
use crate::host::Location;
use crate::project::{Mod, Overlay, Script};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Before,
    After,
}

pub(super) const SIDES: [Side; 2] = [Side::Before, Side::After];

/// Both sides are views of one mod, so that its paths and random numbers are the same in both.
#[derive(Clone)]
pub struct Pair {
    before: Mod,
    after: Mod,
    /// From a script's key before, or after if it is new, to its key afterwards.
    pub(super) changes: BTreeMap<String, String>,
    pub(super) has_other_changes: bool,
}

impl Pair {
    /// `replacements` has, for a key, the script's new key and bytes; no bytes remove it.
    /// `others` holds the changes to files that are no scripts.
    pub fn new(
        before: Mod,
        replacements: impl IntoIterator<Item = (String, String, Option<Vec<u8>>)>,
        mut others: Overlay,
    ) -> Self {
        let (mut changes, has_other_changes) = (BTreeMap::new(), !others.is_empty());
        for (name, key, bytes) in replacements {
            others.hide(&before.engine_path(&name));
            if let Some(bytes) = bytes {
                others.write(&before.engine_path(&key), bytes);
            }
            changes.insert(name, key);
        }
        Self { after: before.with_overlay(&others), before, changes, has_other_changes }
    }

    /// This pair with other bytes for one script afterwards.
    pub(super) fn with_after(&self, script: &Script, bytes: Vec<u8>) -> Self {
        let mut overlay = Overlay::default();
        overlay.write(&script.engine_path, bytes);
        Self { after: self.after.with_overlay(&overlay), ..self.clone() }
    }

    pub fn after(&self) -> &Mod {
        &self.after
    }

    /// The changed scripts.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.changes.keys()
    }

    pub(super) fn side(&self, side: Side) -> &Mod {
        match side {
            Side::Before => &self.before,
            Side::After => &self.after,
        }
    }

    /// A script as one side has it.
    pub(super) fn script(&self, name: &str, side: Side) -> Option<Script> {
        let renamed = self.changes.get(name).filter(|_| side == Side::After);
        let game_mod = self.side(side);
        let script = game_mod.script(renamed.map_or(name, |key| key))?;
        game_mod.files().file(&script.engine_path).map(|_| script)
    }

    /// Changes with a script's key and bytes on these sides.
    pub(super) fn version(&self, name: &str, sides: &[Side]) -> u64 {
        let contents = sides.iter().map(|&side| {
            let script = self.script(name, side)?;
            Some((self.side(side).read(&script).ok(), script.key))
        });
        FxBuildHasher.hash_one(contents.collect::<Vec<_>>())
    }

    /// The name that a script's key on one side stands for.
    pub(super) fn name_of<'a>(&'a self, key: &'a str, side: Side) -> &'a str {
        let renamed = self.changes.iter().find(|(_, after)| side == Side::After && *after == key);
        renamed.map_or(key, |(name, _)| name)
    }

    /// The key behind an engine path or a path on disk. Another mod's script keeps its path.
    pub(super) fn key_of(&self, path: &str, side: Side) -> String {
        let is_it =
            |script: &&Script| script.engine_path == path || script.path.as_os_str() == path;
        self.side(side).scripts().iter().find(is_it).map_or(path, |script| &script.key).to_owned()
    }

    pub(super) fn place(&self, location: &Location, side: Side) -> Option<Place> {
        let script = self.key_of(location.script.as_ref()?, side);
        Some(Place { script, line: location.line.unwrap_or(1) })
    }
}
