//! Haxe's dynamic values, and the exceptions that engine code throws.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

use super::Obj;
use super::text::{leading_decimal, parse_float};
use crate::host::Host;

/// A shared string, one pointer wide so that a [`Value`] takes two words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Text(Rc<String>);

impl Text {
    /// Replaces the text, reusing its memory if nothing else holds it.
    pub fn replace(&mut self, text: &str) {
        match Rc::get_mut(&mut self.0) {
            Some(own) => text.clone_into(own),
            None => *self = text.into(),
        }
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Text {
    fn borrow(&self) -> &str {
        self
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self(Rc::new(text))
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self)
    }
}

type NativeFunction = dyn Fn(&Host, &[Value]) -> Outcome<Value>;

/// A real Haxe function. A Lua function never becomes one.
#[derive(Clone)]
pub struct Callable(Rc<Box<NativeFunction>>);

impl Callable {
    pub fn call(&self, host: &Host, arguments: &[Value]) -> Outcome<Value> {
        (self.0)(host, arguments)
    }
}

/// A number as its bits.
#[derive(Clone, Copy)]
pub struct Float(u64);

impl Float {
    #[inline(always)]
    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Flag(u64);

impl Flag {
    #[inline(always)]
    pub fn get(self) -> bool {
        self.0 != 0
    }
}

/// A Haxe `Dynamic`. Each payload is one integer or pointer, so that a value is passed in two
/// registers; a bare `f64` or `bool` would force a slower copy through memory.
#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Null,
    Bool(Flag),
    Number(Float),
    String(Text),
    Object(Obj),
    Function(Callable),
}

impl Value {
    pub fn function(body: impl Fn(&Host, &[Value]) -> Outcome<Value> + 'static) -> Self {
        Self::Function(Callable(Rc::new(Box::new(body))))
    }

    #[inline]
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// The value as a Float slot takes it.
    #[inline]
    pub fn number(&self) -> f64 {
        if let Self::Number(number) = self { number.get() } else { self.convert_to_number() }
    }

    #[inline(never)]
    fn convert_to_number(&self) -> f64 {
        match self {
            Self::Bool(flag) => f64::from(flag.get()),
            Self::String(text) => Some(parse_float(text)).filter(|n| !n.is_nan()).unwrap_or(0.0),
            _ => 0.0,
        }
    }

    /// The value as an Int slot takes it: what does not fit becomes the lowest Int, as on x86.
    #[inline]
    pub fn int(&self) -> i32 {
        match self.as_number() {
            Some(number) if f64::from(number as i32) == number => number as i32,
            _ => self.convert_to_int(),
        }
    }

    #[inline(never)]
    fn convert_to_int(&self) -> i32 {
        match self {
            Self::String(text) => leading_decimal(text).unwrap_or(0),
            _ => {
                let whole = self.number().trunc();
                let fits = (f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&whole);
                if fits { whole as i32 } else { i32::MIN }
            }
        }
    }

    /// The value as a Bool slot takes it, so `'true'` is false.
    #[inline]
    pub fn flag(&self) -> bool {
        match self {
            Self::Bool(flag) => flag.get(),
            _ => self.convert_to_int() != 0,
        }
    }

    /// Haxe's `Std.string`.
    #[inline]
    pub fn text(&self) -> Text {
        match self {
            Self::String(text) => text.clone(),
            _ => self.to_string().into(),
        }
    }

    #[inline]
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(number.get()),
            _ => None,
        }
    }

    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    #[inline]
    pub fn as_object(&self) -> Option<&Obj> {
        match self {
            Self::Object(object) => Some(object),
            _ => None,
        }
    }

    /// The object, or the exception that using null gives.
    #[inline]
    pub fn object(&self) -> Outcome<Obj> {
        self.as_object().cloned().ok_or_else(Thrown::null_reference)
    }

    /// Whether hxcpp makes every comparison of the two false, even `!=`: it does so for a string
    /// against a number or a Bool.
    pub fn is_incomparable_with(&self, other: &Self) -> bool {
        matches!(
            (self, other),
            (Self::String(_), Self::Number(_) | Self::Bool(_))
                | (Self::Number(_) | Self::Bool(_), Self::String(_))
        )
    }

    /// hxcpp's `==` on dynamic values, for which a Bool is 1 or 0.
    pub fn equals(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bool(_), Self::Number(_)) | (Self::Number(_), Self::Bool(_)) => {
                self.number() == other.number()
            }
            _ => self == other,
        }
    }

    /// hxcpp's `!=` on dynamic values.
    pub fn differs_from(&self, other: &Self) -> bool {
        !self.equals(other) && !self.is_incomparable_with(other)
    }

    /// A copy of an array's elements. Anything else has none.
    pub fn elements(&self) -> Vec<Value> {
        self.as_object().map(|array| array.items().to_vec()).unwrap_or_default()
    }

    /// Haxe's cast: the object if it is of that class.
    #[inline]
    pub fn instance_of(&self, class: &str) -> Option<Obj> {
        self.as_object().filter(|object| object.is_a(class)).cloned()
    }
}

/// Haxe's `==`.
impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a.get() == b.get(),
            (Self::String(a), Self::String(b)) => a == b,
            (Self::Object(a), Self::Object(b)) => a == b,
            (Self::Function(a), Self::Function(b)) => Rc::ptr_eq(&a.0, &b.0),
            _ => false,
        }
    }
}

macro_rules! value_from {
    ($($source:ty => |$it:pat_param| $value:expr,)*) => {$(
        impl From<$source> for Value {
            #[inline]
            fn from($it: $source) -> Self {
                $value
            }
        }
    )*};
}

value_from! {
    () => |()| Self::Null,
    bool => |flag| Self::Bool(Flag(flag.into())),
    f64 => |number| Self::Number(Float(number.to_bits())),
    i32 => |number| f64::from(number).into(),
    usize => |number| (number as f64).into(),
    &str => |text| Self::String(text.into()),
    String => |text| Self::String(text.into()),
    Text => |text| Self::String(text),
    Obj => |object| Self::Object(object),
    &Obj => |object| Self::Object(object.clone()),
    &Value => |value| value.clone(),
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

/// Why engine code did not finish.
#[derive(Clone, Debug)]
pub enum Thrown {
    /// A Haxe exception. Lua's `pcall` cannot catch it.
    Exception(Text),
    /// An ordinary Lua error that an engine function raises.
    LuaError(Text),
    /// The exception for using a field that holds null.
    NullField(Rc<NullField>),
}

#[derive(Debug)]
pub struct NullField {
    /// The id of the object that has the field.
    pub owner: u32,
    pub class: &'static str,
    pub field: &'static str,
}

const NULL_REFERENCE: &str = "Null Object Reference";

pub type Outcome<T = ()> = Result<T, Thrown>;

impl Thrown {
    pub fn exception(message: impl Into<String>) -> Self {
        Self::Exception(message.into().into())
    }

    #[cold]
    pub fn null_reference() -> Self {
        Self::exception(NULL_REFERENCE)
    }

    /// A null reference whose cause is known.
    #[cold]
    pub fn null_because(cause: impl fmt::Display) -> Self {
        Self::exception(format!("{NULL_REFERENCE}: {cause}"))
    }

    #[cold]
    #[inline(never)]
    pub(super) fn null_field(owner: &Obj, field: &'static str) -> Self {
        Self::NullField(Rc::new(NullField {
            owner: owner.id(),
            class: owner.shape().short_name(),
            field,
        }))
    }
}

impl fmt::Display for Thrown {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exception(message) | Self::LuaError(message) => f.write_str(message),
            Self::NullField(_) => f.write_str(NULL_REFERENCE),
        }
    }
}
