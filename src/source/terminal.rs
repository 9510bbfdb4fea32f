//! Showing a stranger's text without letting it steer the terminal.

use std::borrow::Cow;

/// The text with control characters and direction overrides made visible.
/// Tabs and line feeds stay, and so does the number of characters.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.chars().all(|c| visible(c) == c) {
        return Cow::Borrowed(text);
    }
    text.chars().map(visible).collect()
}

/// As [`printable`], with line feeds made visible too. A file name can hold one, and a line that
/// starts with `::error::` is a command to GitHub Actions.
pub fn one_line(text: &str) -> String {
    let line = printable(text).replace('\n', "\u{240a}");
    if line.trim_start().starts_with("::") { format!("./{line}") } else { line }
}

fn visible(c: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match c {
        '\t' | '\n' => c,
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + c as u32).unwrap_or('?'),
        '\x7f'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            char::REPLACEMENT_CHARACTER
        }
        _ => c,
    }
}

/// At most `limit` characters of the text, then `...` if there were more.
pub fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((cut, _)) => format!("{}...", &text[..cut]).into(),
        None => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_sequences_become_text() {
        assert_eq!(printable("\x1b[2J\r\u{9b}ok\n"), "␛[2J␍\u{fffd}ok\n");
    }

    #[test]
    fn clipping_counts_characters() {
        assert_eq!(clip("你好世界", 2), "你好...");
        assert_eq!(clip("你好", 2), "你好");
    }
}
