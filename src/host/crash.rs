//! Finding the script line behind a crash, which often comes frames after that line ran.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::{Host, Location, Obj, Thrown};

/// Past this many changes the old ones are forgotten.
const MAX_CHANGES: usize = 100_000;

/// The lines that last made a change that can crash the game later, by the object's id and the
/// name of the field or method.
#[derive(Default)]
struct Changes(RefCell<FxHashMap<(u32, &'static str), Location>>);

impl Host {
    /// Names the line for the exception that is about to close the game.
    pub(super) fn blame(&self, location: &Location) {
        self.blamed.replace(location.clone());
    }

    /// Remembers the running script's line as the one that wrote this field or called this method.
    pub(super) fn record_change(&self, object: &Obj, member: &'static str) {
        if self.current_script().is_some() {
            let changes = self.state::<Changes>();
            let mut changes = changes.0.borrow_mut();
            if changes.len() >= MAX_CHANGES {
                changes.clear();
            }
            changes.insert((object.id(), member), self.location());
        }
    }

    /// Blames the line that changed one of these members of an object, and gives that member.
    pub(super) fn blame_change(
        &self,
        object: u32,
        members: &[&'static str],
    ) -> Option<&'static str> {
        let changes = self.state::<Changes>();
        let changes = changes.0.borrow();
        members.iter().copied().find(|&member| {
            changes.get(&(object, member)).inspect(|line| self.blame(line)).is_some()
        })
    }

    /// The line behind an exception that no script caught, and its text.
    pub(super) fn explain_crash(&self, thrown: &Thrown) -> (Location, String) {
        let text = match thrown {
            Thrown::NullField(null) => {
                let cause = match self.blame_change(null.owner, &["destroy", null.field]) {
                    Some("destroy") => "that this line destroyed",
                    Some(_) => "in which this line cleared it",
                    None => "that has none",
                };
                format!("{thrown}: the engine needs `{}` of a {} {cause}", null.field, null.class)
            }
            _ => thrown.to_string(),
        };
        (self.blamed.take(), text)
    }
}
