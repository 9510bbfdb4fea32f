//! Colour strings: what Parker makes of one, and what its author meant.

use crate::catalog;
use crate::source::Safety;

/// The `AARRGGBB` that the `.lua` functions read on Windows.
pub fn as_parker_reads(text: &str) -> u32 {
    let digits = text.strip_prefix("0x").map_or_else(|| format!("ff{text}"), str::to_owned);
    let values = digits.chars().map_while(|digit| digit.to_digit(16));
    values.fold(0u32, |color, digit| color.saturating_mul(16).saturating_add(digit))
}

/// The `AARRGGBB` that the text stands for in Psych 0.7 and on the web.
pub fn as_meant(text: &str) -> Option<u32> {
    let text = text.trim();
    let digits =
        ["#", "0x", "0X"].iter().find_map(|prefix| text.strip_prefix(prefix)).unwrap_or(text);
    match (digits.len(), u32::from_str_radix(digits, 16)) {
        (6, Ok(color)) => Some(0xFF00_0000 | color),
        (8, Ok(color)) => Some(color),
        _ => named(text),
    }
}

/// Nobody means a colour that cannot be seen. So eight bare digits that start with `00` are taken for
/// the web's `RRGGBBAA`, or else made opaque. That is a guess.
pub fn as_meant_to_show(text: &str) -> Option<(u32, Safety)> {
    Some(match as_meant(text)? {
        color if color >> 24 != 0 => (color, Safety::Safe),
        color if color == 0 || text.trim().starts_with("0x") => (color, Safety::Unsafe),
        color if color & 0xFF != 0 => (color.rotate_right(8), Safety::Unsafe),
        color => (0xFF00_0000 | color, Safety::Unsafe),
    })
}

/// A constant of `FlxColor`, in any letter case.
pub fn named(name: &str) -> Option<u32> {
    let constant =
        catalog::class("flixel.util.FlxColor")?.static_member(&name.to_ascii_uppercase())?;
    u32::from_str_radix(constant.default?.strip_prefix("0x")?, 16).ok()
}

/// A string that Parker reads as this colour.
pub fn for_parker(color: u32) -> String {
    if color >> 24 == 0xFF {
        format!("{:06X}", color & 0xFF_FFFF)
    } else {
        format!("0x{color:08X}")
    }
}

/// Code for a colour that survives the bridge, with its digits in view.
pub fn signed_code(color: u32) -> String {
    format!("0x{color:08X}{}", if color >> 31 == 1 { " - 2^32" } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parker_stops_at_the_first_character_that_is_no_digit() {
        assert_eq!(
            ["FF8800", "#FF8800", "black", "80FF8800"].map(as_parker_reads),
            [0xFFFF8800, 0xFF, 0xFFB, u32::MAX]
        );
        assert_eq!(
            ["#FF8800", "Black", "80FF8800"].map(|text| for_parker(as_meant(text).unwrap())),
            ["FF8800", "000000", "0x80FF8800"]
        );
    }
}
