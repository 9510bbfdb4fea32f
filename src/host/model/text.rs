//! The engine's text form of values.

use std::fmt::{self, Write};

use super::{Kind, Obj, Value};
pub use crate::source::haxe_numbers::{leading_decimal, parse_float, parse_int};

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
