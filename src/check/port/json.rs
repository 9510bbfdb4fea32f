//! JSON with comments or trailing commas, to strict JSON.

use crate::source::{Edit, Span};

/// The edits that remove them. Empty if the text is not valid without them either.
pub fn strict_edits(text: &str) -> Vec<Edit> {
    let mut blanked = text.to_owned();
    if json_strip_comments::strip(&mut blanked).is_err()
        || crate::project::parse_json_with_comments(text.to_owned()).is_none()
    {
        return Vec::new();
    }
    let mut spans: Vec<Span> = Vec::new();
    let changed = text
        .char_indices()
        .filter(|&(at, c)| blanked.as_bytes().get(at) == Some(&b' ') && !c.is_whitespace());
    for (at, c) in changed {
        // The blanks before a comment go with it, and so do those inside it.
        let start = text[..at].trim_end_matches([' ', '\t']).len();
        match spans.last_mut() {
            Some(last) if last.end() >= start => *last = Span::new(last.start(), at + c.len_utf8()),
            _ => spans.push(Span::new(start, at + c.len_utf8())),
        }
    }
    spans.into_iter().map(Edit::delete).collect()
}

/// Psych's reader stops at the end of the first value. `rest` is what follows it, if the text is so.
pub fn remove_spare_brackets(text: &str, rest: Span) -> Option<Edit> {
    let value = text[..rest.start()].trim_end();
    let is_spare = text[rest.range()].chars().all(|c| c.is_whitespace() || "}],".contains(c));
    (is_spare && crate::project::parse_json(value).is_ok())
        .then(|| Edit::delete(Span::new(value.len(), rest.end())))
}
