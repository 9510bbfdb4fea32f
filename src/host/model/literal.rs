//! The catalog's default values, read from their Haxe spelling.

use super::{Slot, Value, parse_int};
use crate::catalog::{self, ClassKind, Member};
use crate::host::Host;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Literal {
    Null,
    Bool(bool),
    Number(f64),
    String(&'static str),
    List(Slot, Vec<Literal>),
    EmptyMap,
}

impl Literal {
    pub fn initial_value(member: &'static Member, slot: Slot) -> Self {
        // Flixel's private maps stay null, since making them would cost every sprite an allocation.
        if member.ty.starts_with("Map<") && !member.name.starts_with('_') {
            return Self::EmptyMap;
        }
        let written = member.default.map(|text| Self::parse(text, member.ty, slot));
        written.filter(|literal| *literal != Self::Null).unwrap_or(Self::zero(slot))
    }

    /// What an uninitialised slot holds.
    pub fn zero(slot: Slot) -> Self {
        match slot {
            Slot::Float | Slot::Int => Self::Number(0.0),
            Slot::Bool => Self::Bool(false),
            _ => Self::Null,
        }
    }

    /// Null for an expression that is no literal.
    pub fn parse(text: &'static str, ty: &str, slot: Slot) -> Self {
        match text {
            "true" | "false" => Self::Bool(text == "true"),
            "Math.NaN" => Self::Number(f64::NAN),
            _ if text.len() > 1 && text.starts_with(['\'', '"']) => {
                Self::String(text.get(1..text.len() - 1).unwrap_or_default())
            }
            _ if text.starts_with("0x") => Self::Number(parse_int(text).unwrap_or(0).into()),
            _ if text.starts_with('[') => {
                serde_json::from_str(text).map_or(Self::Null, |json| Self::from_json(&json, slot))
            }
            _ => text.parse().map(Self::Number).unwrap_or_else(|_| Self::constant(text, ty)),
        }
    }

    fn from_json(json: &serde_json::Value, slot: Slot) -> Self {
        let element = slot.element();
        match json.as_array() {
            Some(items) => Self::List(
                element,
                items.iter().map(|item| Self::from_json(item, element)).collect(),
            ),
            None => json.as_f64().map_or(Self::Null, Self::Number),
        }
    }

    /// `FlxColor.WHITE`, or `XY` in a slot of type `FlxAxes`.
    fn constant(text: &str, ty: &str) -> Self {
        let (owner, name) = text.rsplit_once('.').unwrap_or((ty, text));
        let class = catalog::classes()
            .find(|class| class.short_name() == owner && class.kind != ClassKind::Enum);
        let value = class.and_then(|class| class.members.iter().find(|m| m.name == name)?.default);
        value.map_or(Self::Null, |value| Self::parse(value, "", Slot::Dynamic))
    }

    /// Each object needs a collection of its own.
    pub fn is_collection(&self) -> bool {
        matches!(self, Self::List(..) | Self::EmptyMap)
    }

    pub fn value(&self, host: &Host) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Bool(flag) => (*flag).into(),
            Self::Number(number) => (*number).into(),
            Self::String(text) => (*text).into(),
            Self::List(slot, items) => {
                host.typed_array(*slot, items.iter().map(|item| item.value(host)).collect()).into()
            }
            Self::EmptyMap => host.map().into(),
        }
    }
}
