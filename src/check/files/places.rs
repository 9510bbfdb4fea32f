//! Places in a file. A JSON file is parsed for them only once it has a finding.

use jsonc_parser::ast::{Object, Value};
use jsonc_parser::common::Ranged;

use crate::source::{Edit, LineIndex, Position, Span};

#[derive(Clone, Debug)]
pub enum Place {
    /// The whole file is meant.
    Start,
    Span(Span),
    /// The character at which a reader gave up.
    Position(Position),
    /// A JSON pointer such as `/animations/0/name`. If it leads nowhere, the last value on its way.
    Pointer(String),
    /// The first JSON string with this text.
    Quoted(String),
}

impl Place {
    pub fn pointer(pointer: impl Into<String>) -> Self {
        Self::Pointer(pointer.into())
    }

    pub fn span_in(&self, text: &str) -> Span {
        let found = match self {
            Self::Start => None,
            Self::Span(span) => Some(*span),
            Self::Position(Position { line, column }) => {
                let line = LineIndex::new(text).line_span(*line);
                let found = text[line.range()].char_indices().nth(column.saturating_sub(1));
                let span = found
                    .map(|(at, c)| Span::new(line.start() + at, line.start() + at + c.len_utf8()));
                span.or(Some(Span::empty(line.end())))
            }
            Self::Pointer(pointer) => {
                tree(text).map(|root| first_line(follow(&root, pointer), text))
            }
            Self::Quoted(name) => {
                let literal = json_string(name);
                text.find(&literal).map(|at| Span::new(at, at + literal.len()))
            }
        };
        found.unwrap_or_default()
    }
}

pub fn json_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// The values of a JSON object with their places. Text after its last `}` is ignored, as in a chart.
pub fn tree(text: &str) -> Option<Value<'_>> {
    let text = text.rfind('}').map_or(text, |end| &text[..=end]);
    jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default()).ok()?.value
}

pub fn span_of(node: &impl Ranged) -> Span {
    Span::new(node.start(), node.end())
}

/// Of two equal keys, the game keeps the later.
pub fn member<'v, 't>(object: &'v Object<'t>, key: &str) -> Option<&'v Value<'t>> {
    object.properties.iter().rfind(|it| it.name.as_str() == key).map(|it| &it.value)
}

fn follow<'v, 't>(mut value: &'v Value<'t>, pointer: &str) -> &'v Value<'t> {
    for step in pointer.split('/').skip(1) {
        let next = match value {
            Value::Object(object) => member(object, step),
            Value::Array(array) => step.parse().ok().and_then(|at: usize| array.elements.get(at)),
            _ => None,
        };
        let Some(next) = next else { break };
        value = next;
    }
    value
}

fn first_line(value: &Value, text: &str) -> Span {
    let length = text[span_of(value).range()].find(['\r', '\n']);
    length.map_or(span_of(value), |length| Span::new(value.start(), value.start() + length))
}

/// Removes a key of an object, with the comma beside it.
pub fn remove_key(object: &Object, key: &str) -> Option<Edit> {
    let all = &object.properties;
    let at = all.iter().rposition(|it| it.name.as_str() == key)?;
    Some(Edit::delete(match (at.checked_sub(1), all.get(at + 1)) {
        (_, Some(next)) => Span::new(all[at].start(), next.start()),
        (Some(before), None) => Span::new(all[before].end(), all[at].end()),
        (None, None) => span_of(&all[at]),
    }))
}

/// Gives a key of the file's top object this JSON value. A new key goes first, indented as the next.
pub fn set_key(text: &str, key: &str, value: &str) -> Option<Edit> {
    let root = tree(text)?;
    let object = root.as_object()?;
    if let Some(old) = member(object, key) {
        return Some(Edit::replace(span_of(old), value));
    }
    let first = object.properties.first()?.start();
    let gap = &text[object.start() + 1..first];
    Some(Edit::insert(first, format!("{}: {value},{gap}", json_string(key))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::apply_edits;

    const TEXT: &str = "{\n\t\"a\": [1, {\"b\": \"x\"}],\n\t\"c\": 2\n}";

    #[test]
    fn a_pointer_stops_at_the_last_value_that_exists() {
        let at = |pointer: &str| &TEXT[Place::pointer(pointer).span_in(TEXT).range()];
        assert_eq!([at("/a/1/b"), at("/a/1/z"), at("/z")], ["\"x\"", "{\"b\": \"x\"}", "{"]);
    }

    #[test]
    fn keys_are_set_and_removed_in_the_files_own_layout() {
        let edited = |edit: Option<Edit>| apply_edits(TEXT, &[edit.unwrap()]).unwrap();
        let root = tree(TEXT).unwrap();
        assert_eq!(edited(remove_key(root.as_object().unwrap(), "a")), "{\n\t\"c\": 2\n}");
        assert!(edited(remove_key(root.as_object().unwrap(), "c")).ends_with("}]\n}"));
        assert!(edited(set_key(TEXT, "d", "3")).starts_with("{\n\t\"d\": 3,\n\t\"a\""));
        assert!(edited(set_key(TEXT, "c", "3")).ends_with("\"c\": 3\n}"));
    }
}
