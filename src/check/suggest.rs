//! Finding the name that was probably meant.

use crate::source::Safety;

/// Suggestions come from this many of a script's own names, which keeps a huge script quick.
pub const MAX_CANDIDATES: usize = 1000;

/// The candidate that differs only in letter case, or by a slip of a letter or two.
pub fn nearest<'c>(name: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    let limit = match name.len() {
        0..4 | 64.. => 0,
        4..9 => 1,
        _ => 2,
    };
    let lower = name.to_ascii_lowercase();
    let letters = |text: &str| text.bytes().fold(0u32, |set, byte| set | 1 << (byte & 31));
    let own_letters = letters(name);
    let is_close = |other: &&str| {
        other.len().abs_diff(name.len()) <= limit
            && (letters(other) ^ own_letters).count_ones() as usize <= 2 * limit
            && *other != name
    };
    let scored = candidates
        .into_iter()
        .filter(is_close)
        .map(|other| (strsim::osa_distance(&lower, &other.to_ascii_lowercase()), other));
    scored
        .filter(|&(distance, _)| distance <= limit)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, other)| other)
}

/// The intent is plain when only the letter case is wrong; any other suggestion is a guess.
pub fn safety_of_renaming(written: &str, meant: &str) -> Safety {
    if written.eq_ignore_ascii_case(meant) { Safety::Safe } else { Safety::Unsafe }
}

/// Whether two names differ only in a closing number or axis, as `light1` and `light2` or `flip`
/// and `flipX` do. Then one is no typo for the other, and no fix chooses for the author.
pub fn are_siblings(a: &str, b: &str) -> bool {
    let stem = |name: &str| {
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit());
        name.strip_suffix(['X', 'Y', 'Z']).unwrap_or(name).to_ascii_lowercase()
    };
    !a.eq_ignore_ascii_case(b) && stem(a) == stem(b)
}

/// `a`, `b` or `c`.
pub fn alternatives<'w>(words: impl IntoIterator<Item = &'w str>) -> String {
    let mut quoted: Vec<String> = words.into_iter().map(|word| format!("`{word}`")).collect();
    let last = quoted.pop().unwrap_or_default();
    if quoted.is_empty() { last } else { format!("{} or {last}", quoted.join(", ")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_names_must_be_closer_than_long_ones() {
        let known = ["x", "alpha", "onTweenCompleted"];
        assert_eq!(nearest("X", known), Some("x"));
        assert_eq!(nearest("y", known), None);
        assert_eq!(nearest("alhpa", known), Some("alpha"));
        assert_eq!(nearest("ontwencomplete", known), Some("onTweenCompleted"));
    }
}
