//! The names that a script can use, so that a frame skips the globals and callbacks that it cannot.

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use crate::host::model::fingerprint;

/// With one of these a script reaches globals by computed names.
const WAYS_TO_ANY_NAME: [&str; 3] = ["_G", "getfenv", "require"];

/// A name, ready to be looked for in many scripts. Two that are alike only cost a lookup.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Word(u64);

impl Word {
    pub fn of(name: &str) -> Self {
        Self(fingerprint(name))
    }
}

/// `None` stands for every name.
pub(super) struct Vocabulary(Option<RefCell<FxHashSet<Word>>>);

impl Vocabulary {
    pub fn of(code: &[u8]) -> Self {
        let words = code.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
        let words: FxHashSet<_> = words.flat_map(str::from_utf8).map(Word::of).collect();
        let is_closed = !WAYS_TO_ANY_NAME.iter().any(|name| words.contains(&Word::of(name)));
        Self(is_closed.then(|| words.into()))
    }

    pub fn has(&self, word: Word) -> bool {
        self.0.as_ref().is_none_or(|words| words.borrow().contains(&word))
    }

    pub fn add(&self, word: Word) {
        self.0.as_ref().map(|words| words.borrow_mut().insert(word));
    }
}
