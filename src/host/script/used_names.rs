//! The names in a script's code. A frame saves time by skipping the globals and callbacks that are not among them.

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use crate::host::model::fingerprint;

/// With one of these, a script can reach a global without spelling out its name.
const WAYS_TO_ANY_NAME: [&str; 3] = ["_G", "getfenv", "require"];

/// A name, hashed once to be looked for in many scripts. If two names collide, less is skipped.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct NameHash(u64);

impl NameHash {
    pub fn of(name: &str) -> Self {
        Self(fingerprint(name))
    }
}

/// Each run of letters, digits and `_`, also in strings and comments.
pub(super) fn names_in(code: &[u8]) -> impl Iterator<Item = &str> {
    code.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').flat_map(str::from_utf8)
}

/// `None` stands for every name.
pub(super) struct UsedNames(Option<RefCell<FxHashSet<NameHash>>>);

impl UsedNames {
    pub fn of(code: &[u8]) -> Self {
        let names: FxHashSet<_> = names_in(code).map(NameHash::of).collect();
        let is_complete = !WAYS_TO_ANY_NAME.iter().any(|name| names.contains(&NameHash::of(name)));
        Self(is_complete.then(|| names.into()))
    }

    pub fn has(&self, name: NameHash) -> bool {
        self.0.as_ref().is_none_or(|names| names.borrow().contains(&name))
    }

    pub fn add(&self, name: NameHash) {
        self.0.as_ref().map(|names| names.borrow_mut().insert(name));
    }
}
