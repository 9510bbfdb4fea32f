//! Byte ranges, and their lines and columns.

use std::ops::Range;

/// A range of bytes in a script's decoded text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    /// Offsets fit in 32 bits because larger files are refused.
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end.max(start) as u32 }
    }

    pub fn empty(at: usize) -> Self {
        Self::new(at, at)
    }

    pub fn start(self) -> usize {
        self.start as usize
    }

    pub fn end(self) -> usize {
        self.end as usize
    }

    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }

    /// The smallest span that covers both.
    pub fn to(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

/// A line and a column, both from 1. Columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// Where each line starts. LF, CRLF and a bare CR all end a line.
pub struct LineIndex<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        let bytes = text.as_bytes();
        let ends_line = |at: usize| {
            bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'))
        };
        let later = (0..bytes.len()).filter(|&at| ends_line(at)).map(|at| at + 1);
        Self { text, starts: std::iter::once(0).chain(later).collect() }
    }

    pub fn line(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset)
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line(offset);
        let before = self.text.get(self.starts[line - 1]..offset).unwrap_or_default();
        Position { line, column: before.chars().count() + 1 }
    }

    /// A line without its line end. A number past the end gives the last line.
    pub fn line_span(&self, line: usize) -> Span {
        let line = line.clamp(1, self.starts.len());
        let start = self.starts[line - 1];
        let end = self.starts.get(line).copied().unwrap_or(self.text.len());
        Span::new(start, start + self.text[start..end].trim_end_matches(['\r', '\n']).len())
    }

    pub fn line_text(&self, line: usize) -> &'a str {
        &self.text[self.line_span(line).range()]
    }

    /// The spaces and tabs that start the line of `offset`.
    pub fn indentation(&self, offset: usize) -> &'a str {
        let line = self.line_text(self.line(offset));
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// The line end that the text uses first; LF when it has none.
    pub fn line_end(&self) -> &'a str {
        self.starts.get(1).map_or("\n", |&second| &self.text[self.line_span(1).end()..second])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_three_line_ends_count_and_columns_are_characters() {
        let text = "a\r\nb\rc\n你好x";
        let lines = LineIndex::new(text);
        assert_eq!(lines.position(text.find('x').unwrap()), Position { line: 4, column: 3 });
        assert_eq!([1, 2, 3].map(|line| lines.line_text(line)), ["a", "b", "c"]);
        assert_eq!(lines.line_end(), "\r\n");
    }
}
