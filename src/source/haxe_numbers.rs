//! How Haxe, as the game is built, reads a number from text.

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
pub fn leading_decimal(text: &str) -> Option<i32> {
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
