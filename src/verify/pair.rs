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
    /// By the script's key before, or after if it is new.
    pub(super) changes: BTreeMap<String, Change>,
    pub(super) has_other_changes: bool,
}

#[derive(Clone)]
pub(super) struct Change {
    /// Its key afterwards.
    pub key: String,
    pub digest: u64,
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
            let digest = FxBuildHasher.hash_one((&key, &bytes));
            others.hide(&before.engine_path(&name));
            if let Some(bytes) = bytes {
                others.write(&before.engine_path(&key), bytes);
            }
            changes.insert(name, Change { key, digest });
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
        let home = self.side(side);
        let script = home.script(renamed.map_or(name, |change| &change.key))?;
        home.files().file(&script.engine_path).map(|_| script)
    }

    /// The name that a script's key on one side stands for.
    pub(super) fn name_of<'a>(&'a self, key: &'a str, side: Side) -> &'a str {
        let renamed =
            self.changes.iter().find(|(_, change)| side == Side::After && change.key == key);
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
