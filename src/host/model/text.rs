//! The engine's text form of values, and its ways of reading numbers from text.

use std::fmt::{self, Write};

use super::{Kind, Obj, Value};

/// Collections can contain themselves, so their text is cut at these limits.
const MAX_DEPTH: usize = 16;
const MAX_LENGTH: usize = 1 << 20;

/// C's `%.15g`.
pub fn number_text(number: f64) -> String {
    if number.is_nan() {
        return "nan".into();
    }
    if number.is_infinite() || (number.fract() == 0.0 && number.abs() < 1e15) {
        return (number + 0.0).to_string();
    }
    let trimmed = |digits: &str| match digits.contains('.') {
        true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => digits.to_owned(),
    };
    let scientific = format!("{number:.14e}");
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    match exponent.parse::<i32>().unwrap_or(0) {
        exponent @ -4..15 => trimmed(&format!("{number:.*}", (14 - exponent) as usize)),
        exponent => format!("{}e{exponent:+03}", trimmed(mantissa)),
    }
}

fn split_sign(text: &str) -> (bool, &str) {
    let text = text.trim_start();
    match text.strip_prefix('-') {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

fn strip_hex_prefix(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}

fn leading_digits(text: &str, radix: u32) -> Option<i64> {
    let digits = text.chars().map_while(|c| c.to_digit(radix)).map(i64::from);
    digits.reduce(|sum, digit| sum.saturating_mul(radix.into()).saturating_add(digit))
}

/// C's `atoi`, which an Int slot applies to a string.
pub(super) fn leading_decimal(text: &str) -> Option<i32> {
    let (negative, digits) = split_sign(text);
    leading_digits(digits, 10).map(|n| if negative { -n } else { n } as i32)
}

/// Haxe's `Std.parseInt`. More than eight hex digits saturate, as on Windows.
pub fn parse_int(text: &str) -> Option<i32> {
    let (negative, digits) = split_sign(text);
    let Some(hex) = strip_hex_prefix(digits) else { return leading_decimal(text) };
    let bits = leading_digits(hex, 16).unwrap_or(0).min(u32::MAX.into()) as i32;
    Some(if negative { bits.wrapping_neg() } else { bits })
}

/// Haxe's `Std.parseFloat`: the numeric prefix, or NaN.
pub fn parse_float(text: &str) -> f64 {
    let (negative, body) = split_sign(text);
    let magnitude = match strip_hex_prefix(body) {
        Some(hex) => leading_digits(hex, 16).unwrap_or(0) as f64,
        None => decimal_prefix(body).parse().unwrap_or(f64::NAN),
    };
    if negative { -magnitude } else { magnitude }
}

fn decimal_prefix(text: &str) -> &str {
    let bytes = text.as_bytes();
    let digits_end =
        |from: usize| from + bytes[from..].iter().take_while(|b| b.is_ascii_digit()).count();
    let mut end = digits_end(0);
    if bytes.get(end) == Some(&b'.') {
        end = digits_end(end + 1);
    }
    if matches!(bytes.get(end), Some(b'e' | b'E')) {
        let digits = end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-')));
        if digits_end(digits) > digits {
            end = digits_end(digits);
        }
    }
    &text[..end]
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = String::new();
        write_value(&mut text, self, 0)?;
        f.write_str(&text)
    }
}

fn write_value(out: &mut String, value: &Value, depth: usize) -> fmt::Result {
    match value {
        _ if out.len() > MAX_LENGTH => Ok(()),
        Value::Null => out.write_str("null"),
        Value::Bool(flag) => write!(out, "{}", flag.get()),
        Value::Number(number) => out.write_str(&number_text(number.get())),
        Value::String(text) => out.write_str(text),
        Value::Function(_) => out.write_str("<function>"),
        Value::Object(_) if depth > MAX_DEPTH => out.write_str("..."),
        Value::Object(object) => write_object(out, object, depth + 1),
    }
}

fn write_object(out: &mut String, object: &Obj, depth: usize) -> fmt::Result {
    match object.kind() {
        Kind::Array => {
            out.push('[');
            for (index, item) in object.items().iter().enumerate() {
                out.push_str(if index > 0 { "," } else { "" });
                write_value(out, item, depth)?;
            }
            out.write_char(']')
        }
        Kind::Anonymous if object.entries().is_empty() => out.write_str("{ }"),
        Kind::Anonymous | Kind::Map => {
            out.push('[');
            for (index, (key, item)) in object.entries().iter().enumerate() {
                write!(out, "{}{key} => ", if index > 0 { ", " } else { "" })?;
                write_value(out, item, depth)?;
            }
            out.write_char(']')
        }
        Kind::Class => out.write_str(object.shape().path),
        Kind::EnumValue => out.write_str(object.enum_name().unwrap_or_default()),
        Kind::Instance => match object.shape().describe {
            Some(describe) => out.write_str(&describe(object)),
            None => out.write_str(object.shape().short_name()),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_print_with_fifteen_digits() {
        let numbers = [1.0 / 3.0, 0.1 + 0.2, 100.0, 1e15, 1e-7, -0.0, f64::INFINITY];
        let expected = ["0.333333333333333", "0.3", "100", "1e+15", "1e-07", "0", "inf"];
        assert_eq!(numbers.map(number_text), expected);
    }

    #[test]
    fn only_the_numeric_prefix_is_read() {
        assert_eq!(["3x", "1e2", "0x10", " -.5e"].map(parse_float), [3.0, 100.0, 16.0, -0.5]);
        assert!(parse_float("abc").is_nan());
        assert_eq!(["0xFFFF0000", "12px", "x"].map(parse_int), [Some(-65536), Some(12), None]);
        assert_eq!(leading_decimal("0x10"), Some(0));
    }
}
