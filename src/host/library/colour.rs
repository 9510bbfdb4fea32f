//! `FlxColor`, which a script can reach only as `FlxColor_Impl_`, and `FlxGradient`.

use super::math::round;
use crate::catalog;
use crate::host::flixel::{SPRITE, lerp};
use crate::host::model::parse_int;
use crate::host::{Args, Definitions, Value};

/// Red, green, blue and alpha, each from 0 to 255.
pub fn channels(colour: i32) -> [f64; 4] {
    let [alpha, red, green, blue] = colour.to_be_bytes();
    [red, green, blue, alpha].map(f64::from)
}

pub fn from_channels([red, green, blue, alpha]: [f64; 4]) -> i32 {
    i32::from_be_bytes([alpha, red, green, blue].map(|channel| channel as u8))
}

pub fn interpolate(from: i32, to: i32, ratio: f64) -> i32 {
    let (from, to) = (channels(from), channels(to));
    from_channels(std::array::from_fn(|index| lerp(from[index], to[index], ratio)))
}

/// `FlxColor.fromString`: `#` or `0x` with six or eight digits, or the name of a colour.
pub fn from_string(text: &str) -> Option<i32> {
    let text = text.trim().to_uppercase();
    let Some(digits) = text.strip_prefix('#').or_else(|| text.strip_prefix("0X")) else {
        let constant = catalog::class("flixel.util.FlxColor")?.static_member(&text)?;
        return Some(constant.default.and_then(parse_int).unwrap_or(0));
    };
    let bits = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?;
    match digits.len() {
        6 => Some((bits | 0xFF00_0000) as i32),
        8 => Some(bits as i32),
        _ => None,
    }
}

fn from_fractions(fractions: [f64; 4]) -> i32 {
    from_channels(fractions.map(|fraction| round(fraction * 255.0)))
}

/// From a hue in degrees, the spread between the channels, and the lowest of them.
fn from_hue(hue: f64, chroma: f64, floor: f64, alpha: f64) -> i32 {
    let channel = |offset: f64| {
        let sector = (offset + hue / 60.0).rem_euclid(6.0);
        floor + chroma * (1.0 - sector.min(4.0 - sector).clamp(0.0, 1.0))
    };
    from_fractions([channel(5.0), channel(3.0), channel(1.0), alpha])
}

fn four(args: &Args) -> [f64; 4] {
    std::array::from_fn(|index| args.num(index))
}

fn hex_string(colour: i32, with_alpha: bool) -> String {
    if with_alpha { format!("{colour:08X}") } else { format!("{:06X}", colour & 0xFF_FFFF) }
}

pub(super) fn define(classes: &mut Definitions) {
    let colour = classes.statics("flixel.util._FlxColor.FlxColor_Impl_");
    for (index, name) in ["get_red", "get_green", "get_blue", "get_alpha"].into_iter().enumerate() {
        colour.pure(name, move |args| channels(args.int(0))[index]);
    }
    colour
        .pure("fromInt", |args| args.int(0))
        .pure("fromRGB", |args| from_channels(four(args)))
        .pure("fromRGBFloat", |args| from_fractions(four(args)))
        .pure("fromString", |args| from_string(args.str(0)))
        .pure("fromHSB", |args| {
            let [hue, saturation, brightness, alpha] = four(args);
            from_hue(hue, brightness * saturation, brightness * (1.0 - saturation), alpha)
        })
        .pure("fromHSL", |args| {
            let [hue, saturation, lightness, alpha] = four(args);
            let chroma = (1.0 - (2.0 * lightness - 1.0).abs()) * saturation;
            from_hue(hue, chroma, lightness - chroma / 2.0, alpha)
        })
        .pure("interpolate", |args| interpolate(args.int(0), args.int(1), args.num(2)))
        .pure("toHexString", |args| {
            format!(
                "{}{}",
                if args.flag(2) { "0x" } else { "" },
                hex_string(args.int(0), args.flag(1))
            )
        })
        .pure("toWebString", |args| format!("#{}", hex_string(args.int(0), false)));
    // A graphic has one colour here, so the gradient itself is only recorded.
    classes.statics("flixel.util.FlxGradient").method(
        "createGradientFlxSprite",
        |host, _, args| {
            host.record("FlxGradient.createGradientFlxSprite", args.all());
            let first: Value = args.object(2)?.item(0);
            host.invoke(
                &host.construct(SPRITE, &[])?,
                "makeGraphic",
                &[args[0].clone(), args[1].clone(), first],
            )
        },
    );
}
