//! Changes to a text, as byte spans on the original.

use super::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(Span::empty(at), text)
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }
}

/// The text after the edits, or `None` if two of them overlap.
/// Insertions at one place keep their order.
pub fn apply_edits(text: &str, edits: &[Edit]) -> Option<String> {
    let mut ordered: Vec<&Edit> = edits.iter().collect();
    ordered.sort_by_key(|edit| edit.span);
    let (mut result, mut done) = (String::with_capacity(text.len()), 0);
    for edit in ordered {
        result.push_str(text.get(done..edit.span.start())?);
        result.push_str(&edit.text);
        done = edit.span.end();
    }
    result.push_str(text.get(done..)?);
    Some(result)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_apply_in_any_order_and_overlaps_are_refused() {
        let edits = [Edit::replace(Span::new(2, 4), "X"), Edit::insert(2, "<")];
        assert_eq!(apply_edits("abcde", &edits).unwrap(), "ab<Xe");
        let overlapping = [Edit::delete(Span::new(0, 3)), Edit::delete(Span::new(2, 4))];
        assert_eq!(apply_edits("abcde", &overlapping), None);
    }
}
