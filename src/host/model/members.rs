//! Arrays that hold each object once: a group's members, the running tweens and the timers.
//!
//! Flixel searches such an array for each change. These methods mostly need no search, so that
//! adding many objects does not take quadratic time.

use super::{Obj, Value};

/// How far from its last place an object is looked for first.
const NEAR: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Summary {
    /// No element has a higher id, so a newer object is not among them.
    newest: u32,
    may_have_null: bool,
}

impl Obj {
    fn summary(&self) -> Summary {
        let summary = self.0.summary.get().unwrap_or_else(|| {
            let items = self.items();
            let newest = items.iter().filter_map(Value::as_object).map(Obj::id).max().unwrap_or(0);
            Summary { newest, may_have_null: true }
        });
        self.0.summary.set(Some(summary));
        summary
    }

    /// An edit that adds no object but `added`, and no null unless `adds_null` says so.
    fn edit_members(
        &self,
        added: Option<&Obj>,
        adds_null: bool,
        edit: impl FnOnce(&mut Vec<Value>),
    ) {
        let known = self.0.summary.get();
        self.edit_items(edit);
        self.0.summary.set(known.map(|known| Summary {
            newest: known.newest.max(added.map_or(0, Obj::id)),
            may_have_null: known.may_have_null || adds_null,
        }));
    }

    /// As `index_of`, and quick for an object that has hardly moved since it was added or found.
    pub fn place_of(&self, member: &Obj) -> Option<usize> {
        let (items, last) = (self.items(), member.0.last_place.get() as usize);
        let is_there = |&index: &usize| items.get(index).and_then(Value::as_object) == Some(member);
        let near = (last.saturating_sub(NEAR)..=last + NEAR).find(is_there);
        let place = near.or_else(|| self.index_of(&member.into()))?;
        member.0.last_place.set(place as u32);
        Some(place)
    }

    /// Quick for an object that is newer than every member.
    pub fn has_member(&self, member: &Obj) -> bool {
        member.id() <= self.summary().newest && self.place_of(member).is_some()
    }

    pub fn first_null(&self) -> Option<usize> {
        let summary = self.summary();
        let found = summary.may_have_null.then(|| self.index_of(&Value::Null)).flatten();
        self.0.summary.set(Some(Summary { may_have_null: found.is_some(), ..summary }));
        found
    }

    /// Inserts at `index`, or at the end if that is past it.
    pub fn insert_member(&self, index: usize, member: &Obj) {
        let index = index.min(self.len());
        member.0.last_place.set(index as u32);
        self.edit_members(Some(member), false, |items| items.insert(index, member.into()));
    }

    pub fn push_member(&self, member: &Obj) {
        self.insert_member(usize::MAX, member);
    }

    /// Replaces the element at an `index` that exists.
    pub fn set_member(&self, index: usize, member: Option<&Obj>) {
        member.inspect(|member| member.0.last_place.set(index as u32));
        self.edit_members(member, member.is_none(), |items| items[index] = member.cloned().into());
    }

    /// Removes the element at an `index` that exists.
    pub fn splice_member(&self, index: usize) {
        self.edit_members(None, false, |items| drop(items.remove(index)));
    }

    /// Flixel's `fastSplice`: the last element takes the removed one's place, which decides later orders.
    pub fn swap_remove_member(&self, member: &Obj) {
        let Some(index) = self.place_of(member) else { return };
        self.edit_members(None, false, |items| drop(items.swap_remove(index)));
        self.item(index).as_object().inspect(|moved| moved.0.last_place.set(index as u32));
    }
}
