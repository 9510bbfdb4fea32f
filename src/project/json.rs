//! JSON as Haxe's parser reads it, and its values as the engine coerces them.

use std::ops::Range;

use serde_json::Value;

use super::Result;
use super::files::File;
use super::malformed::{Malformed, Parsed};

pub fn read(file: &File) -> Result<Value> {
    file.parse_as_game(parse)
}

/// `haxe.Json.parse`: one value, with nothing but white space before and after it.
pub fn parse(text: &str) -> Parsed<Value> {
    let text = text.split('\0').next().unwrap_or(text);
    if text.starts_with('\u{feff}') {
        let cause = "the game cannot read JSON that starts with a byte order mark; save the file as UTF-8 without BOM";
        return Err(Malformed::at(text, 0, cause));
    }
    if text.trim_ascii().is_empty() {
        return Err(Malformed::at(text, 0, "not valid JSON: it is empty"));
    }
    serde_json::from_str(text).or_else(|_| parse_with_haxe_strings(text))
}

/// As Psych 0.7 and 1.0 read JSON: with comments, and a comma after the last item.
pub fn parse_with_comments(mut text: String) -> Option<Value> {
    json_strip_comments::strip(&mut text).ok()?;
    parse(&text).ok()
}

/// Haxe takes two things in a string that JSON forbids: a raw tab or line break, and half of a
/// surrogate pair. Each is rewritten as a valid escape for serde_json.
fn parse_with_haxe_strings(text: &str) -> Parsed<Value> {
    const ESCAPE_BYTES: usize = r"\u0000".len();
    let unit = |at: usize, range: Range<u16>| {
        let digits = text.get(at..at + ESCAPE_BYTES).and_then(|escape| escape.strip_prefix(r"\u"));
        digits.is_some_and(|it| u16::from_str_radix(it, 16).is_ok_and(|it| range.contains(&it)))
    };
    // `widened` holds the offsets in `standard` at which one byte became an escape.
    let (mut standard, mut widened) = (String::with_capacity(text.len()), Vec::new());
    let (mut at, mut is_in_string) = (0, false);
    while let Some(c) = text[at..].chars().next() {
        let length = match c {
            '\\' if unit(at, 0xD800..0xDC00) && unit(at + ESCAPE_BYTES, 0xDC00..0xE000) => {
                2 * ESCAPE_BYTES
            }
            '\\' if unit(at, 0xD800..0xE000) => ESCAPE_BYTES,
            '\\' => 1 + text[at + 1..].chars().next().map_or(0, char::len_utf8),
            _ => c.len_utf8(),
        };
        if c == '\\' && length == ESCAPE_BYTES {
            standard += r"\uFFFD";
        } else if is_in_string && c < ' ' {
            widened.push(standard.len());
            standard += &format!(r"\u{:04x}", c as u32);
        } else {
            standard += &text[at..at + length];
        }
        is_in_string ^= c == '"';
        at += length;
    }
    serde_json::from_str(&standard).map_err(|error| {
        let lines = standard.split_inclusive('\n').take(error.line().saturating_sub(1));
        let offset = (lines.map(str::len).sum::<usize>() + error.column()).saturating_sub(1);
        let added = widened.iter().map(|&start| offset.saturating_sub(start).min(ESCAPE_BYTES - 1));
        let offset =
            if error.is_eof() { text.trim_end().len() } else { offset - added.sum::<usize>() };
        let cause = error.to_string();
        let cause = match cause.split(" at line ").next().unwrap_or_default() {
            "trailing characters" => "there is text after its end",
            _ if error.is_eof() => "it ends before every quote and bracket is closed",
            cause => cause,
        };
        Malformed::at(text, offset, format!("not valid JSON: {cause}"))
    })
}

pub(super) fn number(value: &Value) -> Option<f64> {
    let parsed = || value.as_str()?.trim().parse().ok();
    value.as_f64().or_else(parsed).filter(|number: &f64| number.is_finite())
}

pub(super) fn text(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    }
}

pub(super) fn flag(value: &Value) -> bool {
    value.as_bool().unwrap_or_else(|| value.as_f64().is_some_and(|number| number != 0.0))
}

pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn pair(value: &Value) -> [f64; 2] {
    [0, 1].map(|index| number(&value[index]).unwrap_or(0.0))
}
