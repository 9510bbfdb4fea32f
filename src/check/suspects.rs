//! The scripts beside a fixed one that may have a persistent effect.

use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashMap;

use super::persistent_effects::telltale_words;
use crate::analysis::ScriptContext;

/// Most fixes wake nothing in other scripts, so each list is made when it is first needed.
pub struct Suspects<'a> {
    fixed: ScriptContext<'a>,
    all: OnceCell<Vec<ScriptContext<'a>>>,
    by_word: RefCell<FxHashMap<&'static str, Vec<ScriptContext<'a>>>>,
}

impl<'a> Suspects<'a> {
    pub fn beside(fixed: ScriptContext<'a>) -> Self {
        Self { fixed, all: OnceCell::new(), by_word: RefCell::default() }
    }

    pub fn all(&self) -> impl Iterator<Item = ScriptContext<'a>> {
        let all = self.all.get_or_init(|| {
            let index = self.fixed.index;
            let all = index.holding(&Vec::from_iter(telltale_words())).chain(index.lscripts());
            all.filter(|&it| it != self.fixed).collect()
        });
        all.iter().copied()
    }

    pub fn with_word(&self, word: &'static str) -> Vec<ScriptContext<'a>> {
        let find = || self.all().filter(|it| it.has_word(word)).collect();
        self.by_word.borrow_mut().entry(word).or_insert_with(find).clone()
    }
}
