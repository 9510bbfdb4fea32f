//! Which scripts hold each word.

use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::parsed::Parsed;

/// With more changed scripts than this, a new index is quicker than testing each of them.
const MAX_CHANGED: usize = 8;

/// For the hash of each word, the places of the scripts that hold it, in order.
type Places = FxHashMap<u64, Vec<usize>>;

/// A fix is tried on a mod that differs in one script, so such a mod shares the tables of the first.
pub(super) struct WordIndex {
    tables: Arc<Tables>,
    /// The scripts that differ from those of the tables, by place.
    changed: Vec<(usize, Arc<Parsed>)>,
}

struct Tables {
    scripts: Vec<Arc<Parsed>>,
    quoted: OnceLock<Places>,
    names: OnceLock<Places>,
}

impl WordIndex {
    /// `earlier` is the index of some of these places, with these or other texts.
    pub fn new<'a>(
        scripts: impl Iterator<Item = &'a Arc<Parsed>> + Clone,
        earlier: Option<&Self>,
    ) -> Self {
        if let Some(Self { tables, .. }) = earlier {
            let differs = |&(place, script): &(usize, &Arc<Parsed>)| {
                tables.scripts.get(place).is_none_or(|known| !Arc::ptr_eq(known, script))
            };
            let changed = scripts.clone().enumerate().filter(differs);
            let changed: Vec<_> = changed.map(|(place, script)| (place, script.clone())).collect();
            if changed.len() <= MAX_CHANGED {
                return Self { tables: tables.clone(), changed };
            }
        }
        let (quoted, names) = Default::default();
        let tables = Tables { scripts: scripts.cloned().collect(), quoted, names };
        Self { tables: Arc::new(tables), changed: Vec::new() }
    }

    pub fn quoting(&self, word: u64) -> impl Iterator<Item = usize> {
        self.places(&self.tables.quoted, |script| &script.quoted, word)
    }

    pub fn naming(&self, word: u64) -> impl Iterator<Item = usize> {
        self.places(&self.tables.names, |script| &script.names, word)
    }

    fn places<'a>(
        &'a self,
        table: &'a OnceLock<Places>,
        words_of: fn(&Parsed) -> &FxHashSet<u64>,
        word: u64,
    ) -> impl Iterator<Item = usize> {
        let table = table.get_or_init(|| {
            let mut table = Places::default();
            for (place, script) in self.tables.scripts.iter().enumerate() {
                words_of(script).iter().for_each(|&it| table.entry(it).or_default().push(place));
            }
            table
        });
        let is_unchanged = |place: &usize| self.changed.iter().all(|(other, _)| other != place);
        let known = table.get(&word).into_iter().flatten().copied().filter(is_unchanged);
        let changed = self.changed.iter().filter(move |(_, it)| words_of(it).contains(&word));
        let (mut known, mut changed) = (known.peekable(), changed.map(|it| it.0).peekable());
        std::iter::from_fn(move || {
            let is_first = |place: &usize| known.peek().is_none_or(|next| place < next);
            changed.next_if(is_first).or_else(|| known.next())
        })
    }
}
