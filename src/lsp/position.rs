//! Byte offsets as the protocol's positions, in the unit that the client counts columns in.

use gen_lsp_types::{Position, Range, TextEdit};

use crate::source::{Edit, LineIndex, Span};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unit {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Unit {
    pub fn named(name: &str) -> Option<Self> {
        [Self::Utf8, Self::Utf16, Self::Utf32].into_iter().find(|unit| unit.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "utf-8",
            Self::Utf16 => "utf-16",
            Self::Utf32 => "utf-32",
        }
    }

    fn width(self, c: char) -> usize {
        match self {
            Self::Utf8 => c.len_utf8(),
            Self::Utf16 => c.len_utf16(),
            Self::Utf32 => 1,
        }
    }
}

pub struct Positions<'a> {
    text: &'a str,
    lines: LineIndex<'a>,
    unit: Unit,
}

impl<'a> Positions<'a> {
    pub fn new(text: &'a str, unit: Unit) -> Self {
        Self { text, lines: LineIndex::new(text), unit }
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.lines.line(offset);
        let start = self.lines.line_span(line).start();
        let chars = self.lines.line_text(line).char_indices();
        let before = chars.take_while(|(at, _)| start + at < offset);
        let column: usize = before.map(|(_, c)| self.unit.width(c)).sum();
        Position::new(line as u32 - 1, column as u32)
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start()), self.position(span.end()))
    }

    pub fn edit(&self, edit: &Edit) -> TextEdit {
        TextEdit::new(self.range(edit.span), edit.text.clone())
    }

    /// A place past the end of a line or of the text is that end; one inside a character is its start.
    pub fn offset(&self, position: Position) -> usize {
        if position.line as usize >= self.lines.line(self.text.len()) {
            return self.text.len();
        }
        let (line, mut column) = (self.lines.line_span(position.line as usize + 1), 0);
        let found = self.text[line.range()].char_indices().find(|&(_, c)| {
            column += self.unit.width(c);
            column > position.character as usize
        });
        found.map_or(line.end(), |(at, _)| line.start() + at)
    }

    pub fn span(&self, range: Range) -> Span {
        Span::new(self.offset(range.start), self.offset(range.end))
    }
}

/// One edit of whole lines that turns `old` into `new`.
pub fn changed_lines(old: &str, new: &str) -> Edit {
    let same_length = |pairs: &mut dyn Iterator<Item = (&str, &str)>| -> usize {
        pairs.take_while(|(a, b)| a == b).map(|(line, _)| line.len()).sum()
    };
    let start = same_length(&mut old.split_inclusive('\n').zip(new.split_inclusive('\n')));
    let [old_rest, new_rest] = [old, new].map(|text| text[start..].split_inclusive('\n').rev());
    let end = same_length(&mut old_rest.zip(new_rest));
    Edit::replace(Span::new(start, old.len() - end), &new[start..new.len() - end])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::source::apply_edits;

    #[test]
    fn each_unit_counts_its_own_columns() {
        let text = "a\r\nb\r你😀x\n";
        let x = text.find('x').unwrap();
        for (unit, column) in [(Unit::Utf8, 7), (Unit::Utf16, 3), (Unit::Utf32, 2)] {
            let positions = Positions::new(text, unit);
            assert_eq!(positions.position(x), Position::new(2, column));
            assert_eq!(positions.offset(Position::new(2, column)), x);
        }
    }

    #[test]
    fn positions_outside_the_text_are_clamped() {
        let positions = Positions::new("😀a\r\nb", Unit::Utf16);
        let offsets = [(0, 1), (0, 99), (9, 0)].map(|(l, c)| positions.offset(Position::new(l, c)));
        assert_eq!(offsets, [0, 5, 8]);
    }

    proptest! {
        #[test]
        fn the_changed_lines_give_the_new_text(old in "[a你\r\n]{0,12}", new in "[a你\r\n]{0,12}") {
            prop_assert_eq!(apply_edits(&old, &[changed_lines(&old, &new)]), Some(new));
        }
    }
}
