//! The values of Luau's literals, and writing them.

use std::fmt::Write;

pub const KEYWORDS: [&str; 21] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "if", "in", "local",
    "nil", "not", "or", "repeat", "return", "then", "true", "until", "while",
];

pub(super) fn is_keyword(word: &str) -> bool {
    // Most names differ from every keyword in their length or first letter.
    let first = word.as_bytes().first();
    KEYWORDS
        .iter()
        .any(|it| it.len() == word.len() && it.as_bytes().first() == first && *it == word)
}

/// Whether the text can stand as a variable's name, or after a dot.
pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !is_keyword(text)
}

/// A string literal for `value` between two `mark`s, which is `'` or `"`.
pub fn quote(value: &str, mark: char) -> String {
    let mut literal = String::from(mark);
    for c in value.chars() {
        match c {
            '\n' => literal.push_str("\\n"),
            '\r' => literal.push_str("\\r"),
            '\t' => literal.push_str("\\t"),
            _ if c == mark || c == '\\' => literal.extend(['\\', c]),
            _ if c.is_control() => drop(write!(literal, "\\u{{{:x}}}", c as u32)),
            _ => literal.push(c),
        }
    }
    literal.push(mark);
    literal
}

pub(super) fn number_value(literal: &str) -> Option<f64> {
    if let Ok(value) = literal.parse() {
        return Some(value);
    }
    let digits = literal.replace('_', "").to_ascii_lowercase();
    let radix = match digits.get(..2) {
        Some("0x") => 16,
        Some("0b") => 2,
        _ => return digits.parse().ok(),
    };
    u64::from_str_radix(&digits[2..], radix).ok().map(|value| value as f64)
}

/// The value of a quoted or long string, given with its delimiters.
pub(super) fn string_value(literal: &str) -> String {
    let Some(after_bracket) = literal.strip_prefix('[') else { return delimited_value(literal) };
    let delimiter = after_bracket.find('[').unwrap_or(0) + 2;
    let inner = literal.get(delimiter..literal.len().saturating_sub(delimiter)).unwrap_or_default();
    let inner = inner.replace("\r\n", "\n");
    inner.strip_prefix('\n').map(str::to_owned).unwrap_or(inner)
}

/// The value between one-character delimiters: quotes, backticks or braces.
pub(super) fn delimited_value(literal: &str) -> String {
    let mut rest = literal.get(1..literal.len().saturating_sub(1)).unwrap_or_default();
    if !rest.bytes().any(|byte| byte == b'\\') {
        return rest.to_owned();
    }
    let mut value = Vec::with_capacity(rest.len());
    while let Some((plain, escape)) = rest.split_once('\\') {
        value.extend(plain.bytes());
        rest = unescape(escape, &mut value);
    }
    value.extend(rest.bytes());
    String::from_utf8(value).unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into())
}

/// Appends the escape that `text` starts with, and returns what follows it.
fn unescape<'a>(text: &'a str, value: &mut Vec<u8>) -> &'a str {
    let Some(first) = text.chars().next() else { return text };
    let rest = &text[first.len_utf8()..];
    let (c, rest) = match first {
        'a' => ('\x07', rest),
        'b' => ('\x08', rest),
        'f' => ('\x0c', rest),
        'n' => ('\n', rest),
        'r' => ('\r', rest),
        't' => ('\t', rest),
        'v' => ('\x0b', rest),
        '\r' => ('\n', rest.strip_prefix('\n').unwrap_or(rest)),
        'z' => return rest.trim_ascii_start(),
        'x' => {
            let (digits, rest) = rest.split_at_checked(2).unwrap_or_default();
            value.extend(u8::from_str_radix(digits, 16));
            return rest;
        }
        '0'..='9' => {
            let length = text.bytes().take(3).take_while(u8::is_ascii_digit).count();
            value.extend(text[..length].parse::<u8>());
            return &text[length..];
        }
        'u' => {
            let (digits, rest) = rest.split_once('}').unwrap_or_default();
            let code = u32::from_str_radix(digits.trim_start_matches('{'), 16).ok();
            (code.and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER), rest)
        }
        other => (other, rest),
    };
    value.extend(c.encode_utf8(&mut [0; 4]).bytes());
    rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_have_luau_values() {
        assert_eq!(string_value(r"'\65\x42\u{43}\z  \'\n'"), "ABC'\n");
        assert_eq!(string_value("[=[\r\na\\n]=]"), "a\\n");
        assert_eq!(
            ["0xFF", "1_000", "0b11", ".5e1"].map(number_value),
            [255., 1000., 3., 5.].map(Some)
        );
    }

    proptest::proptest! {
        #[test]
        fn a_quoted_value_reads_back(value in "(?s).*") {
            assert_eq!(string_value(&quote(&value, '\'')), value);
        }
    }
}
