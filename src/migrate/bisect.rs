//! Finding the script that causes a difference, by replaying its scenario with fewer scripts migrated.

use super::draft::{Draft, Originals};
use crate::verify::{Difference, Proof, Scenario};

pub(super) struct Bisection<'a> {
    pub originals: &'a Originals<'a>,
    pub draft: &'a Draft,
    pub proof: &'a Proof<'a>,
    pub scenario: &'a Scenario,
    pub difference: &'a Difference,
}

impl Bisection<'_> {
    /// Whether the whole scenario passes once the tweens of these scripts all take turns.
    pub fn is_mended_in_step(&self, scripts: &[String]) -> bool {
        let in_step = self.draft.in_step.iter().chain(scripts).cloned().collect();
        if !self.difference.may_be_about_tweens() || in_step == self.draft.in_step {
            return false;
        }
        let draft = self.originals.lower(self.draft.held.clone(), &in_step);
        self.proof.difference(&self.originals.pair(&draft), self.scenario, None).is_none()
    }

    /// The suspect to keep. Suspects come likeliest first.
    pub fn culprit<'s>(&self, suspects: &'s [String]) -> Option<&'s String> {
        let suspects = Vec::from_iter(suspects);
        let mut is_alone = false;
        // A difference in another object may have another culprit.
        let first = first_needed(&suspects, |kept| {
            let now = self.difference_without(kept);
            is_alone |= now.is_none() && kept.len() == 1;
            now.is_none_or(|now| now.object != self.difference.object)
        })?;
        // Or it is the same fault in another place, and the script that wrote the value is innocent.
        let others: Vec<_> = suspects.iter().copied().filter(|it| *it != first).collect();
        let is_clean = |kept: &[&String]| self.difference_without(kept).is_none();
        if is_alone
            || others.is_empty()
            || first != suspects[0] && is_clean(&[first])
            || !is_clean(&others)
        {
            return Some(first);
        }
        first_needed(&others, is_clean)
    }

    /// What differs by the same time if these scripts stay as they are.
    fn difference_without(&self, kept: &[&String]) -> Option<Difference> {
        let mut held = self.draft.held.clone();
        held.extend(kept.iter().map(|&key| (key.clone(), Vec::new())));
        let pair = self.originals.pair(&self.originals.lower(held, &self.draft.in_step));
        self.proof.difference(&pair, self.scenario, Some(self.difference.time))
    }
}

/// Galloping search for the first script whose `.lua` version makes the replay match.
/// With all of the suspects as `.lua`, it does.
fn first_needed<'s>(
    suspects: &[&'s String],
    mut are_enough: impl FnMut(&[&String]) -> bool,
) -> Option<&'s String> {
    let (mut too_few, mut enough) = (0, suspects.len());
    while enough - too_few > 1 {
        let count = (2 * too_few + 1).min(too_few.midpoint(enough));
        *if are_enough(&suspects[..count]) { &mut enough } else { &mut too_few } = count;
    }
    suspects.get(too_few).copied()
}
