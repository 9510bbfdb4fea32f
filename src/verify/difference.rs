//! The first thing that a player could tell apart, and how it is put into words.

use serde::Serialize;

use super::Cause;
use crate::source::clip;

/// The most characters of a value that a sentence shows.
const MAX_VALUE_LENGTH: usize = 40;

/// A line of a script, which is named by its key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    pub script: String,
    pub line: usize,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Difference {
    pub scenario: String,
    /// Seconds since the first frame.
    pub time: f64,
    /// The object and the field in one.
    pub what: String,
    pub object: String,
    pub field: String,
    pub before: String,
    pub after: String,
    /// Where each version last wrote it.
    pub written_before: Option<Place>,
    pub written_after: Option<Place>,
    pub cause: Option<Cause>,
}

impl Difference {
    /// The values before and after. Numbers get two decimals, or as many as tell them apart.
    pub fn rounded_values(&self) -> [String; 2] {
        let values = [&self.before, &self.after];
        let with_decimals = |decimals: usize| {
            values.map(|value| match value.parse::<f64>() {
                Ok(number) if value.contains('.') => {
                    let digits = format!("{number:.decimals$}");
                    digits.trim_end_matches('0').trim_end_matches('.').to_owned()
                }
                _ => value.replace('\n', " "),
            })
        };
        (2..12).map(with_decimals).find(|[a, b]| a != b).unwrap_or(values.map(String::clone))
    }
}

impl std::fmt::Display for Difference {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { scenario, time, what, .. } = self;
        let values = self.rounded_values();
        let [before, after] = values.each_ref().map(|value| clip(value, MAX_VALUE_LENGTH));
        write!(f, "{what} would be {after} instead of {before}, at {time:.1} s of {scenario}")?;
        self.cause.map_or(Ok(()), |cause| write!(f, " ({})", cause.name()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_rounded_no_further_than_tells_them_apart() {
        let rounded = |before: &str, after: &str| {
            let (before, after) = (before.to_owned(), after.to_owned());
            Difference { before, after, ..Difference::default() }.rounded_values()
        };
        assert_eq!(rounded("100.333333333", "200"), ["100.33", "200"]);
        assert_eq!(rounded("0.50001234", "0.5"), ["0.50001", "0.5"]);
        assert_eq!(rounded("\"1.239\"", "9.999"), ["\"1.239\"", "10"]);
    }
}
