//! A string of which parts are unknown.

use std::fmt;

use super::Piece;
use crate::source::ast::ExprId;

const ANY: char = '\0';
const NUMBER: char = '\u{1}';

fn is_hole(byte: u8) -> bool {
    byte <= NUMBER as u8
}

/// Known text with holes for any text or for a number. Displays a hole as `*`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pattern(String);

impl Pattern {
    pub fn exactly(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    pub fn anything() -> Self {
        Self(ANY.into())
    }

    pub fn number() -> Self {
        Self(NUMBER.into())
    }

    pub fn followed_by(&self, other: &Self) -> Self {
        Self([self.0.as_str(), &other.0].concat())
    }

    /// Every start with every ending.
    pub(super) fn each_followed_by(mut starts: Vec<Self>, endings: &[Self]) -> Vec<Self> {
        if let [only] = endings {
            starts.iter_mut().for_each(|start| start.0.push_str(&only.0));
            return starts;
        }
        starts.iter().flat_map(|start| endings.iter().map(|end| start.followed_by(end))).collect()
    }

    /// The text, if all of it is known.
    pub fn exact(&self) -> Option<&str> {
        (!self.0.bytes().any(is_hole)).then_some(&self.0)
    }

    /// Whether none of the text is known.
    pub fn is_anything(&self) -> bool {
        self.0.bytes().all(is_hole) && self.has_open_hole()
    }

    /// Whether a hole could hold a dot or a bracket, and so more of a path.
    pub fn has_open_hole(&self) -> bool {
        self.0.bytes().any(|byte| byte == ANY as u8)
    }

    /// The text before the first hole.
    pub fn prefix(&self) -> &str {
        &self.0[..self.0.bytes().position(is_hole).unwrap_or(self.0.len())]
    }

    /// The known stretches between the holes.
    pub fn known_parts(&self) -> impl Iterator<Item = &str> {
        self.0.split([ANY, NUMBER])
    }

    /// Its text, with `hole` for each unknown part.
    pub(super) fn pieces(&self, hole: ExprId) -> Vec<Piece> {
        if let Some(text) = self.exact() {
            return vec![Piece::Text(text.to_owned())];
        }
        let parts = self.known_parts().map(|text| Piece::Text(text.to_owned()));
        parts.flat_map(|text| [Piece::Hole(hole), text]).skip(1).collect()
    }

    /// What comes before its first dot or bracket.
    pub(super) fn first_name(&self) -> Self {
        Self::exactly(self.0.split(['.', '[']).next().unwrap_or_default())
    }

    pub fn split(&self, separator: char) -> impl Iterator<Item = Self> {
        self.0.split(separator).map(Self::exactly)
    }

    pub fn without(&self, unwanted: char) -> Self {
        Self(self.0.replace(unwanted, ""))
    }

    /// The same text, if each hole is a counter.
    pub fn with_numbers_only(&self) -> Self {
        Self(self.0.replace(ANY, &NUMBER.to_string()))
    }

    pub fn to_lowercase(&self) -> Self {
        Self(self.0.to_lowercase())
    }

    /// Whether some text fits both.
    pub fn may_equal(&self, other: &Self) -> bool {
        self.matches(&other.0)
    }

    /// Whether the text fits.
    pub fn matches(&self, text: &str) -> bool {
        let (a, b) = (self.0.as_bytes(), text.as_bytes());
        let same = a.iter().zip(b).take_while(|&(&a, &b)| a == b && !is_hole(a)).count();
        let (a, b) = (&a[same..], &b[same..]);
        if !a.first().is_some_and(|&a| is_hole(a)) && !b.first().is_some_and(|&b| is_hole(b)) {
            return a.is_empty() && b.is_empty();
        }
        const TOO_LONG_TO_TELL: usize = 1 << 16;
        if a.len() * b.len() > TOO_LONG_TO_TELL || a == [ANY as u8] || b == [ANY as u8] {
            return true;
        }
        let ends = a.iter().rev().zip(b.iter().rev());
        ends.take_while(|&(&a, &b)| !is_hole(a) && !is_hole(b)).all(|(a, b)| a == b)
            && overlap(a, b)
    }
}

/// Walks both patterns at once; `row[j]` says whether `a[..i]` and `b[..j]` can be the same text.
fn overlap(a: &[u8], b: &[u8]) -> bool {
    let is_hole = |byte: Option<&u8>| byte.copied().is_some_and(is_hole);
    let absorbs = |hole: Option<&u8>, byte: u8| match hole.map(|&hole| char::from(hole)) {
        Some(ANY) => true,
        Some(NUMBER) => byte.is_ascii_digit() || byte == b'-',
        _ => false,
    };
    let mut row = vec![false; b.len() + 1];
    row[0] = true;
    for i in 0..=a.len() {
        for j in 0..b.len() {
            row[j + 1] |= row[j] && (is_hole(b.get(j)) || absorbs(a.get(i), b[j]));
        }
        let Some(&byte) = a.get(i) else { break };
        for j in (0..=b.len()).rev() {
            let stays = row[j] && (is_hole(Some(&byte)) || absorbs(b.get(j), byte));
            row[j] = stays || (j > 0 && row[j - 1] && b[j - 1] == byte);
        }
    }
    row[b.len()]
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.replace([ANY, NUMBER], "*"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holes_take_text_or_digits() {
        let of = |text: &str| Pattern(text.replace('*', "\0").replace('#', "\u{1}"));
        for (a, b, expected) in [
            ("post#", "post12", true),
            ("post#", "poster", false),
            ("post#Back", "post*", true),
            ("*Back", "post#", false),
            ("a*c", "*b*", true),
            ("a", "ab", false),
            ("*", "", true),
        ] {
            assert_eq!(
                (of(a).may_equal(&of(b)), of(b).may_equal(&of(a))),
                (expected, expected),
                "{a} {b}"
            );
        }
    }
}
