//! Converting a value to the type of the field or parameter that receives it. The game converts
//! silently; we warn where that loses the value.

use std::ops::Index;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::literal::Literal;
use super::{Kind, Obj, Outcome, Value, number_text};
use crate::catalog::{self, ClassKind, Member, Param};
use crate::host::Host;

/// The type of a field, parameter or array element.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slot {
    Float,
    Int,
    Bool,
    String,
    /// `Null<T>`: keeps null, and converts anything else.
    Nullable(&'static Slot),
    Array(&'static Slot),
    /// An instance of that class, or a value of that enum.
    Class(&'static str),
    Dynamic,
}

impl Slot {
    pub(super) fn of_member(member: &Member) -> Self {
        match (Self::of_type(member.ty), member.type_class.and_then(catalog::class)) {
            (Self::Dynamic | Self::Class(_), Some(class)) => Self::of_class(class),
            (slot, _) => slot,
        }
    }

    fn of_type(ty: &str) -> Self {
        static BY_SHORT_NAME: LazyLock<FxHashMap<&str, &catalog::Class>> =
            LazyLock::new(|| catalog::classes().map(|class| (class.short_name(), class)).collect());
        let (name, inner) = match ty.split_once('<') {
            Some((name, rest)) => (name, rest.strip_suffix('>').unwrap_or(rest)),
            None => (ty, ""),
        };
        match name {
            _ if ty.contains("->") && inner.is_empty() => Self::Dynamic,
            "Float" => Self::Float,
            "Int" | "UInt" | "FlxColor" | "FlxAxes" | "FlxTweenType" | "FlxKey" => Self::Int,
            "Bool" => Self::Bool,
            "String" | "FlxTextAlign" => Self::String,
            "FlxPoint" => Self::Class("flixel.math.FlxBasePoint"),
            "Null" => Self::of_type(inner).nullable(),
            "Array" => Self::Array(Self::of_type(inner).primitive().unwrap_or(&Self::Dynamic)),
            _ => BY_SHORT_NAME.get(name).map_or(Self::Dynamic, |class| Self::of_class(class)),
        }
    }

    fn of_class(class: &'static catalog::Class) -> Self {
        match class.kind {
            ClassKind::Alias => class.parent().map_or(Self::Dynamic, Self::of_class),
            ClassKind::Class | ClassKind::Enum => Self::Class(class.path),
            _ => Self::Dynamic,
        }
    }

    fn primitive(self) -> Option<&'static Self> {
        [&Self::Float, &Self::Int, &Self::Bool, &Self::String]
            .into_iter()
            .find(|slot| **slot == self)
    }

    fn nullable(self) -> Self {
        self.primitive().map_or(self, Self::Nullable)
    }

    #[inline(always)]
    fn takes_as_it_is(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Dynamic, _)
            | (Self::Float, Value::Number(_))
            | (Self::Bool, Value::Bool(_))
            | (Self::String, Value::String(_)) => true,
            (Self::Int, Value::Number(number)) => {
                f64::from(number.get() as i32).to_bits() == number.get().to_bits()
            }
            _ => false,
        }
    }

    pub(super) fn element(self) -> Self {
        match self {
            Self::Array(element) => *element,
            _ => Self::Dynamic,
        }
    }
}

impl Host {
    /// What `slot` makes of `value`. `name` is the field or parameter, for a warning.
    #[inline]
    pub fn coerce(&self, slot: Slot, value: Value, name: &str) -> Value {
        if slot.takes_as_it_is(&value) { value } else { self.convert(slot, value, name) }
    }

    fn convert(&self, slot: Slot, value: Value, name: &str) -> Value {
        match (slot, &value) {
            (Slot::Float, _) => value.number().into(),
            (Slot::Int, _) => {
                if let Some(number) = value.as_number()
                    && number >= 2f64.powi(31)
                {
                    self.warn(too_large_for_int(number, name));
                }
                value.int().into()
            }
            (Slot::Bool, _) => {
                if value.as_str() == Some("true") {
                    self.warn(format!("the string 'true' is false for `{name}`: drop the quotes"));
                }
                value.flag().into()
            }
            (_, Value::Null) | (Slot::Dynamic, _) => value,
            (Slot::String, _) => value.text().into(),
            (Slot::Nullable(inner), _) => self.coerce(*inner, value, name),
            (Slot::Array(element), Value::Object(array)) if array.kind() == Kind::Array => {
                self.convert_array(*element, array, name).into()
            }
            (Slot::Class(class), Value::Object(object)) if accepts(class, object) => value,
            (Slot::Array(_), _) => self.drop_value(&value, name, "a list"),
            (Slot::Class(class), _) => self.drop_value(&value, name, &format!("a {class}")),
        }
    }

    fn convert_array(&self, element: Slot, array: &Obj, name: &str) -> Obj {
        if element == Slot::Dynamic || element == array.element_slot() {
            return array.clone();
        }
        let items = array.items().to_vec();
        self.typed_array(
            element,
            items.into_iter().map(|v| self.coerce(element, v, name)).collect(),
        )
    }

    fn drop_value(&self, value: &Value, name: &str, wanted: &str) -> Value {
        // nil arrives as 0, and is the way to clear an object field.
        if value.as_number() != Some(0.0) {
            self.warn(format!(
                "`{name}` takes {wanted}, so this value is dropped and it becomes null"
            ));
        }
        Value::Null
    }
}

/// An object of a class that the catalog does not describe is accepted anywhere, since its base
/// classes are unknown.
fn accepts(class: &str, object: &Obj) -> bool {
    object.is_a(class) || object.shape().opaque
}

fn too_large_for_int(number: f64, name: &str) -> String {
    let written = match number.fract() == 0.0 && number <= u32::MAX.into() {
        true => format!("0x{:08X}", number as u32),
        false => number_text(number),
    };
    format!(
        "{written} does not fit `{name}` and becomes 0x80000000 (as a colour: black at half alpha); \
         write {written} - 2^32"
    )
}

/// The name, type and default of each parameter of a method or function.
pub struct Signature(Vec<(&'static str, Slot, Literal)>);

impl Signature {
    pub fn new(params: &[Param]) -> Self {
        let receive = |param: &Param| {
            let slot = Slot::of_type(param.ty);
            let default = match param.default {
                Some(text) => Literal::parse(text, param.ty, slot),
                None if param.optional => Literal::Null,
                None => Literal::zero(slot),
            };
            (param.name, slot, default)
        };
        Self(params.iter().map(receive).collect())
    }

    /// Null and missing arguments take the default; extra ones are ignored.
    pub fn receive(&self, host: &Host, arguments: &[Value]) -> Args {
        let mut values = Vec::with_capacity(self.0.len());
        values.extend(arguments.iter().take(self.0.len()).cloned());
        let mut args = Args(values);
        self.conform(host, &mut args);
        args
    }

    /// [`Self::receive`], in place.
    #[inline]
    pub fn conform(&self, host: &Host, Args(values): &mut Args) {
        if values.len() != self.0.len() {
            values.resize(self.0.len(), Value::Null);
        }
        for ((name, slot, default), value) in self.0.iter().zip(values) {
            if value.is_null() {
                *value = default.value(host);
            } else if !slot.takes_as_it_is(value) {
                *value = host.convert(*slot, std::mem::take(value), name);
            }
        }
    }
}

/// The arguments of a call. Once a [`Signature`] has converted them, there is one for each parameter.
#[derive(Default)]
pub struct Args(Vec<Value>);

impl Args {
    #[inline(always)]
    pub fn push(&mut self, value: Value) {
        self.0.push(value);
    }

    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn all(&self) -> &[Value] {
        &self.0
    }

    #[inline]
    fn at(&self, index: usize) -> Option<&Value> {
        debug_assert!(index < self.0.len(), "no parameter {index}");
        self.0.get(index)
    }

    #[inline]
    pub fn num(&self, index: usize) -> f64 {
        self.at(index).map_or(0.0, Value::number)
    }

    #[inline]
    pub fn int(&self, index: usize) -> i32 {
        self.at(index).map_or(0, Value::int)
    }

    #[inline]
    pub fn flag(&self, index: usize) -> bool {
        self.at(index).is_some_and(Value::flag)
    }

    /// A String parameter; null reads as empty.
    #[inline]
    pub fn str(&self, index: usize) -> &str {
        self.at(index).and_then(Value::as_str).unwrap_or("")
    }

    /// An object parameter, or the exception that using null gives.
    pub fn object(&self, index: usize) -> Outcome<Obj> {
        self[index].object()
    }
}

impl Index<usize> for Args {
    type Output = Value;

    fn index(&self, index: usize) -> &Value {
        self.at(index).unwrap_or(&Value::Null)
    }
}
