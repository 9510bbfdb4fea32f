//! Pieces of text that several commands print.

use crate::source::{one_line, printable};

/// The most ranges that a list of lines shows.
const MAX_RANGES: usize = 12;

pub(super) fn counted(number: usize, noun: &str) -> String {
    format!(
        "{number} {noun}{}",
        if number == 1 {
            ""
        } else if noun.ends_with('x') {
            "es"
        } else {
            "s"
        }
    )
}

/// A unified diff that is safe to show.
pub(super) fn diff([old, new]: [&str; 2], before: &str, after: &str) -> String {
    let diff = similar::TextDiff::from_lines(before, after)
        .unified_diff()
        .header(&one_line(old), &one_line(new))
        .to_string();
    diff.split("\r\n").map(printable).collect::<Vec<_>>().join("\r\n")
}

/// `3 of 4 (75.0%)`.
pub(super) fn share(part: usize, whole: usize) -> String {
    match whole {
        0 => "0 of 0".to_owned(),
        _ => format!("{part} of {whole} ({:.1}%)", 100.0 * part as f64 / whole as f64),
    }
}

/// `lines 3-5, 9` from sorted numbers.
pub(super) fn line_list(lines: &[usize]) -> String {
    let mut ranges = lines.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    let mut shown: Vec<_> = ranges.by_ref().take(MAX_RANGES).collect();
    shown.extend(ranges.next().map(|_| "...".to_owned()));
    format!("{} {}", if lines.len() == 1 { "line" } else { "lines" }, shown.join(", "))
}

#[cfg(test)]
mod tests {
    #[test]
    fn neighbouring_lines_become_ranges() {
        assert_eq!(super::line_list(&[3, 4, 5, 9]), "lines 3-5, 9");
        assert_eq!(super::line_list(&[7]), "line 7");
    }
}
