//! A hash table from a member's name to its slot. The compiler computes the hash of a literal name,
//! so a lookup costs one load and one comparison.

use super::fingerprint;

const SIZE: usize = 1024;
const SLOT_MASK: u64 = 1023;

/// Open addressing. An entry holds the high bits of a name's hash with its slot in the low bits, or
/// 0 if it is empty.
pub(super) struct FieldIndex([u64; SIZE]);

/// Never 0, and with the low bits free for a slot.
#[inline(always)]
fn key_of(name: &str) -> u64 {
    (fingerprint(name) | 1 << 63) & !SLOT_MASK
}

#[inline(always)]
fn first_slot(fingerprint: u64) -> usize {
    (fingerprint >> 19) as usize % SIZE
}

impl FieldIndex {
    pub fn new() -> Self {
        Self([0; SIZE])
    }

    pub fn insert(&mut self, name: &str, slot: usize) {
        let key = key_of(name);
        let mut places = (0..SIZE).map(|step| (first_slot(key) + step) % SIZE);
        if let Some(place) = places.find(|&place| self.0[place] == 0) {
            self.0[place] = key | slot as u64;
        }
    }

    #[inline(always)]
    pub fn slot_of(&self, name: &str) -> Option<usize> {
        let key = key_of(name);
        match self.0[first_slot(key)] ^ key {
            slot @ ..=SLOT_MASK => Some(slot as usize),
            _ => self.search(key),
        }
    }

    #[inline(never)]
    fn search(&self, key: u64) -> Option<usize> {
        let lines = (0..SIZE).map(|step| self.0[(first_slot(key) + step) % SIZE]);
        let mut slots = lines.take_while(|&line| line != 0).map(|line| line ^ key);
        slots.find(|&slot| slot <= SLOT_MASK).map(|slot| slot as usize)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::catalog;

    #[test]
    fn every_catalogued_member_is_found_and_no_other() {
        let members = catalog::classes().flat_map(|class| &class.members);
        let names: BTreeSet<_> = members.map(|it| it.name).collect();
        for class in catalog::classes() {
            let own = class.lineage().flat_map(|class| &class.members).map(|it| it.name);
            let own = Vec::from_iter(own.collect::<BTreeSet<_>>());
            let mut index = FieldIndex::new();
            own.iter().enumerate().for_each(|(slot, name)| index.insert(name, slot));
            for name in &names {
                assert_eq!(index.slot_of(name), own.binary_search(name).ok(), "{name}");
            }
        }
    }
}
