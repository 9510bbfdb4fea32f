//! XML as Haxe's parser reads it. It is strict about tags, and lenient about `&` and loose text.

use quick_xml::Reader;
use quick_xml::events::Event;
use quick_xml::events::attributes::{AttrError, Attributes};

use super::malformed::{Malformed, Parsed};

pub(super) struct Element<'a> {
    pub name: &'a str,
    /// Of its `<` in the text.
    pub offset: usize,
    attributes: Vec<(&'a str, String)>,
}

impl Element<'_> {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| *key == name).map(|(_, value)| value.as_str())
    }
}

/// The direct children of the first element. The whole text must be well formed.
pub(super) fn children_of_root(text: &str) -> Parsed<Vec<Element<'_>>> {
    let malformed =
        |at: usize, cause: String| Malformed::at(text, at, format!("not valid XML: {cause}"));
    let mut reader = Reader::from_str(text);
    let config = reader.config_mut();
    // End tags are matched below, since Haxe allows white space before a tag's name.
    (config.allow_dangling_amp, config.allow_unmatched_ends, config.check_end_names) =
        (true, true, false);
    let (mut open, mut children, mut roots) = (Vec::<(&str, usize)>::new(), Vec::new(), 0);
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event();
        let event = event
            .map_err(|cause| malformed(reader.error_position() as usize, syntax_cause(cause)))?;
        match &event {
            Event::Start(tag) | Event::Empty(tag) => {
                let element = element(&text[start + 1..][..tag.len()], start);
                let element =
                    element.map_err(|(at, cause)| malformed(start + 1 + at, cause.into()))?;
                let depth = open.len();
                roots += usize::from(depth == 0);
                open.extend(matches!(event, Event::Start(_)).then_some((element.name, start)));
                children.extend((depth == 1 && roots == 1).then_some(element));
            }
            Event::End(tag) => match (open.pop(), tag.name().0.trim_ascii()) {
                (Some((expected, _)), found) if expected == found => {}
                (Some((expected, _)), found) => {
                    return Err(malformed(
                        start,
                        format!("expected </{expected}>, not </{found}>"),
                    ));
                }
                (None, found) => {
                    return Err(malformed(start, format!("</{found}> closes nothing")));
                }
            },
            Event::Eof => {
                return match open.pop() {
                    Some((name, at)) => Err(malformed(at, format!("<{name}> is never closed"))),
                    None if roots == 0 => Err(malformed(0, "it has no tag".into())),
                    None => Ok(children),
                };
            }
            _ => {}
        }
    }
}

fn syntax_cause(error: quick_xml::Error) -> String {
    match error {
        quick_xml::Error::Syntax(_) => {
            "the tag or comment that starts here is broken or not closed".to_owned()
        }
        other => other.to_string(),
    }
}

fn is_name_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || ":._-".contains(c)
}

/// `tag` is what stands between `<` and `>`. An error comes with its offset in `tag`.
fn element(tag: &str, offset: usize) -> Result<Element<'_>, (usize, &'static str)> {
    let named = tag.trim_ascii_start();
    let name = &named[..named.find(|c| !is_name_part(c)).unwrap_or(named.len())];
    if name.is_empty() {
        return Err((0, "a tag has no name"));
    }
    let mut attributes = Vec::new();
    for attribute in Attributes::new(tag, tag.len() - named.len() + name.len()) {
        let attribute = attribute.map_err(|error| match error {
            AttrError::Duplicated(at, _) => (at, "an attribute is given twice"),
            AttrError::ExpectedName(at) => (at, "an attribute has no name"),
            AttrError::ExpectedEq(at) => (at, "an attribute has no `=`"),
            AttrError::ExpectedValue(at)
            | AttrError::UnquotedValue(at)
            | AttrError::ExpectedQuote(at, _) => (at, "an attribute's value is not in quotes"),
        })?;
        let key = attribute.key.0;
        if !key.chars().all(is_name_part) {
            return Err((
                tag.find(key).unwrap_or(0),
                "an attribute's name has a sign that is not allowed",
            ));
        }
        attributes.push((key, unescape(&attribute.value)));
    }
    Ok(Element { name, offset, attributes })
}

/// Haxe keeps an `&` that starts no known entity, where XML would refuse it.
fn unescape(text: &str) -> String {
    let mut unescaped = String::with_capacity(text.len());
    for part in text.split_inclusive(';') {
        let (plain, entity) = part.split_at(part.rfind('&').unwrap_or(part.len()));
        unescaped += plain;
        unescaped += &quick_xml::escape::unescape(entity).unwrap_or(entity.into());
    }
    unescaped
}
