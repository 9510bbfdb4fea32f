//! The members of a Haxe `String`, which a Lua string does not have. Positions count characters.

use super::argument;
use crate::host::{Host, Outcome, Text, Value};

type Method = fn(&Host, &str, &[Value]) -> Outcome<Value>;

impl Host {
    /// Counts the work of building a string, and refuses one that is too long.
    pub fn new_text(&self, text: String) -> Outcome<String> {
        self.allow_length(text.len())?;
        self.spend(text.len() as u64 / 8).map(|()| text)
    }
}

pub fn member(host: &Host, text: &Text, name: &str) -> Outcome<Value> {
    host.spend(text.len() as u64 / 8)?;
    let Some(method) = method(name) else {
        return Ok((name == "length").then(|| length(text)).into());
    };
    let text = text.clone();
    Ok(Value::function(move |host, args| {
        host.spend(text.len() as u64 / 8)?;
        method(host, &text, args)
    }))
}

fn length(text: &str) -> i32 {
    text.chars().count() as i32
}

fn int_or(args: &[Value], index: usize, default: i32) -> i32 {
    Some(argument(args, index)).filter(|value| !value.is_null()).map_or(default, Value::int)
}

/// The byte offset of a character, cut to the text.
fn offset(text: &str, index: i32) -> usize {
    text.char_indices().nth(index.max(0) as usize).map_or(text.len(), |(at, _)| at)
}

pub(super) fn char_at(text: &str, index: i32) -> Option<char> {
    text.chars().nth(usize::try_from(index).ok()?)
}

fn position(text: &str, found: Option<usize>) -> Value {
    found.map_or(-1, |at| length(&text[..at])).into()
}

fn substr(text: &str, start: i32, count: i32) -> &str {
    let rest = &text[offset(text, if start < 0 { start + length(text) } else { start })..];
    &rest[..offset(rest, if count < 0 { count + length(rest) } else { count })]
}

fn split(host: &Host, text: &str, separator: &str) -> Outcome<Value> {
    host.spend(text.len() as u64)?;
    Ok(match separator {
        "" => host.array_of(text.chars().map(String::from)).into(),
        _ => host.array_of(text.split(separator)).into(),
    })
}

fn method(name: &str) -> Option<Method> {
    Some(match name {
        "toString" => |_, text, _| Ok(text.into()),
        "toUpperCase" => |host, text, _| host.new_text(text.to_uppercase()).map(Value::from),
        "toLowerCase" => |host, text, _| host.new_text(text.to_lowercase()).map(Value::from),
        "charAt" => |_, text, args| Ok(String::from_iter(char_at(text, int_or(args, 0, 0))).into()),
        "charCodeAt" => {
            |_, text, args| Ok(char_at(text, int_or(args, 0, 0)).map(|c| c as i32).into())
        }
        "split" => |host, text, args| split(host, text, &argument(args, 0).text()),
        "substr" => {
            |_, text, args| Ok(substr(text, int_or(args, 0, 0), int_or(args, 1, i32::MAX)).into())
        }
        "substring" => |_, text, args| {
            let (a, b) =
                (offset(text, int_or(args, 0, 0)), offset(text, int_or(args, 1, i32::MAX)));
            Ok(text[a.min(b)..a.max(b)].into())
        },
        "indexOf" => |_, text, args| {
            let start = offset(text, int_or(args, 1, 0));
            Ok(position(text, text[start..].find(&*argument(args, 0).text()).map(|at| start + at)))
        },
        "lastIndexOf" => |_, text, args| {
            let wanted = argument(args, 0).text();
            let end = offset(text, int_or(args, 1, i32::MAX).saturating_add(length(&wanted)));
            Ok(position(text, text[..end].rfind(&*wanted)))
        },
        _ => return None,
    })
}
