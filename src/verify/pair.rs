//! The two versions of a mod.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Place;
use crate::host::Location;
use crate::project::{Files, Mod, Overlay, Script};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Before,
    After,
}

pub(super) const SIDES: [Side; 2] = [Side::Before, Side::After];

/// One script on both sides. A side without bytes lacks it.
#[derive(Clone, PartialEq, Eq)]
pub struct Change {
    /// Its key before, or after if it is new.
    pub name: String,
    pub before: Option<Arc<[u8]>>,
    pub key_after: String,
    pub after: Option<Arc<[u8]>>,
}

impl Change {
    fn has_effect(&self) -> bool {
        self.name != self.key_after || self.before != self.after
    }
}

/// Both sides are views of one mod, so that its paths and random numbers are the same in both.
#[derive(Clone)]
pub struct Pair {
    base: Mod,
    overlays: [Overlay; 2],
    sides: [Mod; 2],
    /// The changes to files that are no scripts.
    data: Overlay,
    pub(super) changes: BTreeMap<String, Change>,
}

impl Pair {
    pub fn new(base: Mod, changes: impl IntoIterator<Item = Change>, data: Overlay) -> Self {
        let changes: BTreeMap<_, _> = changes.into_iter().map(|it| (it.name.clone(), it)).collect();
        let [mut before, mut after] = [Overlay::default(), data.clone()];
        for change in changes.values() {
            let path = base.engine_path(&change.name);
            change.before.iter().for_each(|bytes| before.write(&path, &bytes[..]));
            after.hide(&path);
            let path = base.engine_path(&change.key_after);
            change.after.iter().for_each(|bytes| after.write(&path, &bytes[..]));
        }
        let overlays = [before, after];
        let sides = overlays.each_ref().map(|overlay| base.with_overlay(overlay));
        Self { base, overlays, sides, data, changes }
    }

    fn with_each_change(&self, edit: impl Fn(Change) -> Change) -> Self {
        Self::new(self.base.clone(), self.changes.values().cloned().map(edit), self.data.clone())
    }

    /// This pair with other bytes for one script afterwards.
    pub(super) fn with_after(&self, name: &str, bytes: &[u8]) -> Self {
        self.with_each_change(|change| match change.name == name {
            true => Change { after: Some(bytes.into()), ..change },
            false => change,
        })
    }

    /// This pair with some scripts left as they were.
    pub(super) fn reverting(&self, names: &[&String]) -> Self {
        self.with_each_change(|it| match names.contains(&&it.name) {
            true => Change { key_after: it.name.clone(), after: it.before.clone(), ..it },
            false => it,
        })
    }

    pub fn after(&self) -> &Mod {
        self.side(Side::After)
    }

    /// The scripts that are not the same on both sides.
    pub fn changed(&self) -> impl Iterator<Item = &String> {
        self.changes.values().filter(|it| it.has_effect()).map(|it| &it.name)
    }

    pub fn has_changed(&self, name: &str) -> bool {
        self.changes.get(name).is_some_and(Change::has_effect)
    }

    /// Whether a song can play differently although it loaded no changed script before.
    pub(super) fn affects_any_song(&self) -> bool {
        !self.data.is_empty() || self.changes.values().any(|it| it.before.is_none())
    }

    pub(super) fn side(&self, side: Side) -> &Mod {
        &self.sides[side as usize]
    }

    /// The game's files while this mod is current, or else `other`.
    pub(super) fn files(&self, side: Side, other: Option<&Mod>) -> Files {
        match other {
            Some(other) => other.files().with_overlay(&self.overlays[side as usize]),
            None => self.side(side).files().clone(),
        }
    }

    /// A script as one side has it.
    pub(super) fn script(&self, name: &str, side: Side) -> Option<Script> {
        let renamed = self.changes.get(name).filter(|_| side == Side::After);
        let game_mod = self.side(side);
        let script = game_mod.script(renamed.map_or(name, |it| &it.key_after))?;
        game_mod.files().file(&script.engine_path).map(|_| script)
    }

    /// The name that a script's key on one side stands for.
    pub(super) fn name_of<'a>(&'a self, key: &'a str, side: Side) -> &'a str {
        let is_it = |it: &&Change| side == Side::After && it.key_after == key;
        self.changes.values().find(is_it).map_or(key, |it| &it.name)
    }

    /// The key behind an engine path or a path on disk. Another mod's script keeps its path.
    pub(super) fn key_of(&self, path: &str) -> String {
        let is_it = |it: &&Script| it.engine_path == path || it.path.as_os_str() == path;
        let known = self.base.scripts().iter().find(is_it).map(|script| script.key.as_str());
        let written = || {
            let key = path.strip_prefix(&self.base.engine_path(""))?;
            self.changes.values().any(|it| it.key_after == key).then_some(key)
        };
        known.or_else(written).unwrap_or(path).to_owned()
    }

    pub(super) fn place(&self, location: &Location) -> Option<Place> {
        let script = self.key_of(location.script.as_ref()?);
        Some(Place { script, line: location.line.unwrap_or(1) })
    }
}
