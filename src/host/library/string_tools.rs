//! `StringTools` and `FlxStringUtil`.

use super::math::round_decimal;
use super::string::char_at;
use crate::host::model::number_text;
use crate::host::{Args, Definitions, Host, Outcome, Value};

fn is_space(c: char) -> bool {
    matches!(c, '\t'..='\r' | ' ')
}

/// What `lpad` and `rpad` add.
fn padding(host: &Host, args: &Args) -> Outcome<String> {
    let missing = (args.int(2).max(0) as usize).saturating_sub(args.str(0).chars().count());
    let copies = missing.div_ceil(args.str(1).chars().count().max(1));
    host.allow_length(copies * args.str(1).len())?;
    host.new_text(args.str(1).repeat(copies))
}

fn replace(host: &Host, text: &str, from: &str, to: &str) -> Outcome<String> {
    host.allow_length(text.matches(from).count().saturating_mul(to.len()))?;
    host.new_text(match from {
        "" => text.chars().map(String::from).collect::<Vec<_>>().join(to),
        _ => text.replace(from, to),
    })
}

fn url_encode(text: &str) -> String {
    let encode = |byte: u8| match byte.is_ascii_alphanumeric() || b"_-.".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    text.bytes().map(encode).collect()
}

fn format_time(seconds: f64, show_hundredths: bool) -> String {
    let whole = seconds as i32;
    let two_digits = |n: i32| if n < 10 { format!("0{n}") } else { n.to_string() };
    let time = format!("{}:{}", whole / 60, two_digits(whole % 60));
    if show_hundredths {
        format!("{time}.{}", two_digits((seconds.fract() * 100.0) as i32))
    } else {
        time
    }
}

fn format_money(amount: f64, show_cents: bool, english: bool) -> String {
    let (thousands, point) = if english { (',', '.') } else { ('.', ',') };
    let mut text = format!("{:.0}", amount.abs().floor());
    for at in (1..text.len().saturating_sub(2)).rev().step_by(3) {
        text.insert(at, thousands);
    }
    if show_cents {
        text = format!(
            "{text}{point}{:02}",
            (amount.abs() * 100.0).floor() - amount.abs().floor() * 100.0
        );
    }
    if amount < 0.0 { format!("-{text}") } else { text }
}

fn format_bytes(mut bytes: f64, precision: i32) -> String {
    let mut units = &["Bytes", "kB", "MB", "GB", "TB", "PB"][..];
    while bytes >= 1024.0 && units.len() > 1 {
        (bytes, units) = (bytes / 1024.0, &units[1..]);
    }
    number_text(round_decimal(bytes, precision)) + units[0]
}

pub(super) fn define(classes: &mut Definitions) {
    classes
        .statics("StringTools")
        .pure("contains", |args| args.str(0).contains(args.str(1)))
        .pure("startsWith", |args| args.str(0).starts_with(args.str(1)))
        .pure("endsWith", |args| args.str(0).ends_with(args.str(1)))
        .pure("isSpace", |args| char_at(args.str(0), args.int(1)).is_some_and(is_space))
        .pure("fastCodeAt", |args| char_at(args.str(0), args.int(1)).map_or(0, |c| c as i32))
        .pure("trim", |args| args.str(0).trim_matches(is_space).to_owned())
        .pure("ltrim", |args| args.str(0).trim_start_matches(is_space).to_owned())
        .pure("rtrim", |args| args.str(0).trim_end_matches(is_space).to_owned())
        .pure("hex", |args| format!("{:01$X}", args.int(0), args.int(1).clamp(0, 1000) as usize))
        .method("urlEncode", |host, _, args| host.new_text(url_encode(args.str(0))))
        .method("lpad", |host, _, args| Ok(padding(host, args)? + args.str(0)))
        .method("rpad", |host, _, args| Ok(args.str(0).to_owned() + &padding(host, args)?))
        .method("replace", |host, _, args| replace(host, args.str(0), args.str(1), args.str(2)));
    classes
        .statics("flixel.util.FlxStringUtil")
        .pure("formatTime", |args| format_time(args.num(0), args.flag(1)))
        .pure("formatMoney", |args| format_money(args.num(0), args.flag(1), args.flag(2)))
        .pure("formatBytes", |args| format_bytes(args.num(0), args.int(1)))
        .pure("filterDigits", |args| {
            args.str(0).matches(|c: char| c.is_ascii_digit()).collect::<String>()
        })
        .pure("contains", |args| args.str(0).contains(args.str(1)))
        .pure("remove", |args| args.str(0).replace(args.str(1), ""))
        .pure("isNullOrEmpty", |args| args.str(0).is_empty())
        .pure("getClassName", |args| {
            let shape = args[0].as_object().map(|object| object.shape());
            shape.map(|shape| if args.flag(1) { shape.short_name() } else { shape.path })
        })
        .method("formatArray", |host, _, args| {
            args[0]
                .as_object()
                .map_or(Ok(Value::from("")), |array| host.invoke(array, "join", &[", ".into()]))
        });
}
