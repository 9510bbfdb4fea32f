//! The names that a script can use, so that a frame skips the globals and callbacks that it cannot.

use std::cell::RefCell;

use rustc_hash::FxHashSet;

/// With one of these a script reaches globals by computed names.
const WAYS_TO_ANY_NAME: [&[u8]; 3] = [b"_G", b"getfenv", b"require"];

/// `None` stands for every name.
pub(super) struct Vocabulary(Option<RefCell<FxHashSet<Box<[u8]>>>>);

impl Vocabulary {
    pub fn of(code: &[u8]) -> Self {
        let words: FxHashSet<&[u8]> =
            code.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').collect();
        let is_closed = !WAYS_TO_ANY_NAME.iter().any(|word| words.contains(word));
        Self(is_closed.then(|| RefCell::new(words.into_iter().map(Box::from).collect())))
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.as_ref().is_none_or(|words| words.borrow().contains(name.as_bytes()))
    }

    pub fn add(&self, name: &str) {
        self.0.as_ref().map(|words| words.borrow_mut().insert(name.as_bytes().into()));
    }
}
