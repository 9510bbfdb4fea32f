//! The fewest scripts to leave as they were, so that a difference goes away.
//!
//! The engine calls every `.lua` before any `.lscript`. So a script that goes back to `.lua` now
//! runs before the migrated scripts that were loaded earlier, and may take some of them with it.
//! Leaving the first few in load order changes no order at all, so the search starts from those.

/// After so many scripts in a row that must stay, the earlier ones stay untried. That keeps the
/// number of replays low where a great many scripts clash.
const MAX_NEEDED_IN_A_ROW: usize = 6;

/// `pools` are ever larger lists of scripts in load order, and leaving all of the last is enough.
pub(super) fn fewest_to_revert<'a>(
    pools: &[Vec<&'a String>],
    mut is_enough: impl FnMut(&[&String]) -> bool,
) -> Vec<&'a String> {
    let mut pools: Vec<_> = pools.iter().filter(|pool| !pool.is_empty()).collect();
    pools.dedup();
    let Some(all) = pools.pop() else { return Vec::new() };
    let pool = pools.into_iter().find(|pool| is_enough(pool)).unwrap_or(all);
    let (mut too_few, mut enough) = (0, pool.len());
    while enough - too_few > 1 {
        let count = too_few.midpoint(enough);
        *if is_enough(&pool[..count]) { &mut enough } else { &mut too_few } = count;
    }
    if enough == 1 || is_enough(&pool[enough - 1..enough]) {
        return vec![pool[enough - 1]];
    }
    let (mut needed, mut needed_in_a_row) = (pool[..enough].to_vec(), 0);
    for index in (0..enough - 1).rev() {
        let mut fewer = needed.clone();
        fewer.remove(index);
        if is_enough(&fewer) {
            (needed, needed_in_a_row) = (fewer, 0);
        } else {
            needed_in_a_row += 1;
        }
        if needed_in_a_row == MAX_NEEDED_IN_A_ROW {
            break;
        }
    }
    needed
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The scripts that are found among `count`, and the number of replays.
    fn search(count: usize, needed: &[usize]) -> (Vec<usize>, usize) {
        let (names, mut replays) = (Vec::from_iter((0..count).map(|it| it.to_string())), 0);
        let found = fewest_to_revert(&[names.iter().collect()], |reverted| {
            replays += 1;
            needed.iter().all(|&index| reverted.contains(&&names[index]))
        });
        (found.iter().map(|name| name.parse().unwrap()).collect(), replays)
    }

    #[test]
    fn only_the_scripts_that_are_needed_are_reverted() {
        for needed in [&[0][..], &[19], &[7], &[2, 11, 12], &[0, 19]] {
            assert_eq!(search(20, needed).0, needed);
        }
    }

    #[test]
    fn ten_times_the_clashing_scripts_take_few_more_replays() {
        let all: Vec<_> = (0..400).collect();
        let (few, many) = (search(40, &all[..40]), search(400, &all));
        assert_eq!([few.0.len(), many.0.len()], [40, 400]);
        assert!(many.1 <= few.1 + 4, "{} and {}", few.1, many.1);
    }
}
