//! The Haxe type of an engine value, and of what is reached from it.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::catalog::{self, Class, ClassKind, Member, MemberKind};

/// Element types stay as the catalog writes them, and are resolved on use.
#[derive(Clone, Copy, Debug)]
pub enum Ty {
    Unknown,
    Int,
    Float,
    Bool,
    String,
    Color,
    /// A slot for a function.
    Callback,
    /// A method or constructor, with the element type of its owner.
    Method(&'static Member, &'static str),
    /// The class itself, with its statics.
    Class(&'static Class),
    /// An instance, with the element type if it is a group.
    Object(&'static Class, &'static str),
    Array(&'static str),
    /// Holds the type of the values.
    Map(&'static str),
}

impl PartialEq for Ty {
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Method(a, _), Self::Method(b, _)) => std::ptr::eq(a, b),
            (Self::Class(a), Self::Class(b)) => a.path == b.path,
            (Self::Object(a, x), Self::Object(b, y)) => a.path == b.path && x == y,
            (Self::Array(a), Self::Array(b)) | (Self::Map(a), Self::Map(b)) => a == b,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

impl Ty {
    /// An instance of the class at `path`.
    pub fn instance(path: &str) -> Self {
        catalog::class(path).map_or(Self::Unknown, |class| Self::Object(class, ""))
    }

    /// From a type as Haxe source writes it: `Float`, `Array<Note>`.
    pub fn parse(written: &'static str) -> Self {
        Self::resolve(written, None, "")
    }

    fn resolve(written: &'static str, path: Option<&str>, owner_element: &'static str) -> Self {
        let written = if written == "T" { owner_element } else { written };
        let (name, parameter) = written
            .strip_suffix('>')
            .and_then(|open| open.split_once('<'))
            .unwrap_or((written, ""));
        let element = if parameter == "T" { owner_element } else { parameter };
        match name {
            _ if written.as_bytes().windows(2).any(|pair| pair == b"->") => Self::Callback,
            "" | "Dynamic" | "Any" => Self::Unknown,
            "Int" | "UInt" => Self::Int,
            "Float" => Self::Float,
            "Bool" => Self::Bool,
            "String" => Self::String,
            "FlxColor" => Self::Color,
            "EaseFunction" | "TweenCallback" => Self::Callback,
            "Null" => Self::resolve(element, path, ""),
            "Array" => Self::Array(element),
            "Map" => Self::Map(element.split_once(',').map_or("", |(_, values)| values.trim())),
            _ => path
                .map_or_else(|| class_named(name), catalog::class)
                .filter(|class| class.kind != ClassKind::Abstract)
                .map_or(Self::Unknown, |class| Self::Object(class, element)),
        }
    }

    /// The member of this name, and its type.
    pub fn member(self, name: &str) -> Option<(&'static Member, Self)> {
        let (member, element) = match self {
            Self::Class(class) if name == "new" => (class.constructor()?, class.short_name()),
            Self::Class(class) => (class.static_member(name)?, ""),
            Self::Object(class, element) => (class.member(name)?, element),
            Self::Array(element) => (catalog::class("Array")?.member(name)?, element),
            _ => return None,
        };
        let ty = if member.is_field() {
            Self::resolve(member.ty, member.type_class, element)
        } else {
            Self::Method(member, element)
        };
        Some((member, ty))
    }

    /// The members that a script can name on such a value.
    pub fn members(self) -> impl Iterator<Item = &'static Member> {
        let (statics, instance) = match self {
            Self::Class(class) => (Some(class), None),
            Self::Object(class, _) => (None, Some(class)),
            Self::Array(_) => (None, catalog::class("Array")),
            _ => (None, None),
        };
        let statics = statics
            .into_iter()
            .flat_map(|class| &class.members)
            .filter(|member| member.is_static());
        statics.chain(instance.into_iter().flat_map(Class::instance_members))
    }

    /// Whether the catalog can vouch that no value in such a slot has the member.
    pub fn surely_lacks(self, name: &str) -> bool {
        // It leaves out accessor methods, and the private members of these libraries.
        let is_accessor = ["get_", "set_", "__"].iter().any(|prefix| name.starts_with(prefix));
        let is_complete = |class: &Class| {
            !["openfl.", "lime.", "hxvlc.", "sys."]
                .iter()
                .any(|library| class.path.starts_with(library))
        };
        if is_accessor || self.member(name).is_some() {
            return false;
        }
        match self {
            Self::Class(class) => is_complete(class) && name != "new" && !class.members.is_empty(),
            Self::Array(_) => name.parse::<f64>().is_err(),
            Self::Object(class, _) => {
                let declares = |other: &Class| {
                    other.members.iter().any(|member| member.name == name && !member.is_static())
                };
                class.kind == ClassKind::Class
                    && class.lineage().all(is_complete)
                    && !catalog::classes().filter(|other| other.is_a(class.path)).any(declares)
            }
            _ => false,
        }
    }

    /// What an index into an array, or a key of a map, gives.
    pub fn element(self) -> Self {
        match self {
            Self::Array(element) | Self::Map(element) => Self::parse(element),
            _ => Self::Unknown,
        }
    }

    /// What calling a method gives.
    pub fn result(self) -> Self {
        match self {
            Self::Method(member, class) if member.kind == MemberKind::Constructor => {
                Self::parse(class)
            }
            Self::Method(member, element) => {
                Self::resolve(member.signature().1, member.type_class, element)
            }
            _ => Self::Unknown,
        }
    }

    /// Whether a script sees such a value as a proxy table.
    pub fn is_proxy(self) -> bool {
        matches!(self, Self::Class(_) | Self::Object(..) | Self::Array(_) | Self::Map(_))
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Int | Self::Float | Self::Color)
    }

    pub fn is_a(self, path: &str) -> bool {
        matches!(self, Self::Object(class, _) if class.is_a(path))
    }

    /// Whether its elements are in `members`.
    pub fn is_group(self) -> bool {
        self.is_a("flixel.group.FlxTypedGroup") || self.is_a("flixel.group.FlxTypedSpriteGroup")
    }
}

fn class_named(name: &str) -> Option<&'static Class> {
    static BY_SHORT_NAME: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
        catalog::classes().map(|class| (class.short_name(), class.path)).collect()
    });
    let name = if name == "FlxPoint" { "FlxBasePoint" } else { name.rsplit('.').next()? };
    catalog::class(BY_SHORT_NAME.get(name)?)
}
