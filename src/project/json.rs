//! JSON as mods have it, and its values as the engine coerces them.

use serde_json::Value;

use super::Result;
use super::files::File;

pub(super) fn read(file: &File) -> Result<Value> {
    parse(&file.read_text()?).map_err(|cause| file.error(cause))
}

/// Parses the first value, whatever follows it.
pub(super) fn parse(text: &str) -> std::result::Result<Value, String> {
    let first = |text: &str| serde_json::Deserializer::from_str(text).into_iter::<Value>().next();
    match first(text).ok_or("the file is empty")? {
        Ok(value) => Ok(value),
        Err(cause) => first(&escape_controls(text))
            .and_then(std::result::Result::ok)
            .ok_or_else(|| format!("not valid JSON: {cause}")),
    }
}

/// Haxe's parser takes tabs and line breaks inside strings.
pub fn escape_controls(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let (mut in_string, mut after_backslash) = (false, false);
    for c in text.chars() {
        if in_string && c < ' ' {
            escaped.push_str(&format!("\\u{:04x}", c as u32));
        } else {
            escaped.push(c);
        }
        in_string ^= c == '"' && !after_backslash;
        after_backslash = c == '\\' && !after_backslash;
    }
    escaped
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
