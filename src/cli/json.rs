//! The text of `--format json`.

use serde_json::Value;

use crate::source::printable;

/// The object that `--format json` prints.
pub(super) fn versioned_json<T: serde::Serialize>(report: &T) -> anyhow::Result<String> {
    #[derive(serde::Serialize)]
    struct Versioned<'a, T> {
        version: u32,
        #[serde(flatten)]
        report: &'a T,
    }
    Ok(escape_controls(serde_json::to_string_pretty(&Versioned { version: 1, report })? + "\n"))
}

pub(super) fn json_text(value: &Value) -> String {
    escape_controls(format!("{value:#}\n"))
}

/// JSON escapes only the first 32 control characters; a terminal obeys more.
fn escape_controls(text: String) -> String {
    match printable(&text) {
        std::borrow::Cow::Borrowed(_) => text,
        visible => text
            .chars()
            .zip(visible.chars())
            .map(
                |(c, shown)| {
                    if c == shown { c.to_string() } else { format!("\\u{:04x}", c as u32) }
                },
            )
            .collect(),
    }
}
