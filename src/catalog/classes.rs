//! Engine and library classes with their members.

use std::sync::{LazyLock, OnceLock};

use super::signature::{Param, parse_method, type_of_literal};
use super::table::{ByName, choice, non_empty, rows};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClassKind {
    Class,
    Interface,
    Enum,
    /// The fields of an anonymous object.
    Typedef,
    /// Exists only at compile time.
    Abstract,
    /// Another name for the class in `extends`.
    Alias,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberKind {
    Field,
    Method,
    StaticField,
    StaticMethod,
    Constructor,
}

/// Whether a script can reach a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reflect {
    Yes,
    /// Standard library: stripped unless the engine uses it.
    Std,
    /// A static missing from its class's field list (`FlxG.state`, `Math.PI`): only `Reflect.getProperty` reaches it.
    StaticAccessor,
    /// Part of an abstract or enum, an inline constant, or a generic method.
    No,
}

#[derive(Debug)]
pub struct Member {
    pub name: &'static str,
    /// Path of the class that declares it.
    pub owner: &'static str,
    pub kind: MemberKind,
    pub private: bool,
    /// Haxe's read/write pair, such as `get/never`.
    pub access: &'static str,
    /// A field's Haxe type, or a method's signature.
    pub ty: &'static str,
    /// A field's initial value, as written in Haxe.
    pub default: Option<&'static str>,
    /// Path of the class of the field or result; `Array` and `Map` included.
    pub type_class: Option<&'static str>,
    pub reflect: Reflect,
    pub android_only: bool,
    /// The field holds an object for as long as its owner exists.
    pub is_never_nil: bool,
}

impl Member {
    pub fn is_static(&self) -> bool {
        matches!(self.kind, MemberKind::StaticField | MemberKind::StaticMethod)
    }

    pub fn is_field(&self) -> bool {
        matches!(self.kind, MemberKind::Field | MemberKind::StaticField)
    }

    /// Reflection can write any field that has storage or a setter.
    pub fn is_writable(&self) -> bool {
        self.is_field() && self.access != "get/never"
    }

    /// A method's parameters and result type.
    pub fn signature(&self) -> (Vec<Param>, &'static str) {
        parse_method(self.ty)
    }
}

#[derive(Debug)]
pub struct Class {
    pub path: &'static str,
    pub kind: ClassKind,
    /// Declared here; see [`Class::member`] for inherited ones.
    pub members: Vec<Member>,
    extends: Option<&'static str>,
    by_name: OnceLock<ByName<&'static Member>>,
}

impl Class {
    pub fn short_name(&self) -> &'static str {
        self.path.rsplit('.').next().unwrap_or(self.path)
    }

    pub fn parent(&self) -> Option<&'static Class> {
        class(self.extends?)
    }

    /// This class, then each of its ancestors.
    pub fn lineage(&'static self) -> impl Iterator<Item = &'static Class> {
        std::iter::successors(Some(self), |class| class.parent())
    }

    pub fn is_a(&'static self, path: &str) -> bool {
        self.lineage().any(|class| class.path == path)
    }

    /// Instance members, inherited ones included, nearest first.
    pub fn instance_members(&'static self) -> impl Iterator<Item = &'static Member> {
        self.lineage()
            .flat_map(|class| &class.members)
            .filter(|member| matches!(member.kind, MemberKind::Field | MemberKind::Method))
    }

    pub fn member(&'static self, name: &str) -> Option<&'static Member> {
        let by_name = self.by_name.get_or_init(|| {
            let nearest_first: Vec<_> = self.instance_members().collect();
            nearest_first.into_iter().rev().map(|member| (member.name, member)).collect()
        });
        by_name.get(name).copied()
    }

    /// Statics are not inherited in Haxe.
    pub fn static_member(&self, name: &str) -> Option<&Member> {
        self.members.iter().find(|member| member.is_static() && member.name == name)
    }

    pub fn constructor(&'static self) -> Option<&'static Member> {
        self.lineage()
            .flat_map(|class| &class.members)
            .find(|member| member.kind == MemberKind::Constructor)
    }
}

const MEMBER_KINDS: [(&str, MemberKind); 6] = [
    ("var", MemberKind::Field),
    ("property", MemberKind::Field),
    ("method", MemberKind::Method),
    ("static-var", MemberKind::StaticField),
    ("static-method", MemberKind::StaticMethod),
    ("constructor", MemberKind::Constructor),
];

const CLASS_KINDS: [(&str, ClassKind); 7] = [
    ("class", ClassKind::Class),
    ("interface", ClassKind::Interface),
    ("enum", ClassKind::Enum),
    ("typedef", ClassKind::Typedef),
    ("abstract", ClassKind::Abstract),
    ("enum-abstract", ClassKind::Abstract),
    ("alias", ClassKind::Alias),
];

const REFLECTION: [(&str, Reflect); 7] = [
    ("yes", Reflect::Yes),
    ("std", Reflect::Std),
    ("no:static-accessor", Reflect::StaticAccessor),
    ("no:abstract", Reflect::No),
    ("no:enum", Reflect::No),
    ("no:generic", Reflect::No),
    ("no:inline-constant", Reflect::No),
];

fn parse_member(row: [&'static str; 15]) -> Member {
    let [owner, _, name, kind, visibility, _, access, ty, default, type_class, reflect, ..] = row;
    let inferred = if ty == "?" { type_of_literal(default) } else { "" };
    Member {
        name,
        owner,
        kind: choice(kind, &MEMBER_KINDS),
        private: choice(visibility, &[("private", true), ("public", false)]),
        access,
        ty: non_empty(inferred).unwrap_or(ty),
        default: non_empty(default),
        type_class: non_empty(type_class),
        reflect: choice(reflect, &REFLECTION),
        android_only: choice(row[13], &[("android", true), ("all", false), ("desktop", false)]),
        is_never_nil: choice(row[14], &[("yes", true), ("", false)]),
    }
}

static CLASSES: LazyLock<ByName<Class>> = LazyLock::new(|| {
    let mut classes = ByName::default();
    for row in rows::<15>(include_str!("../../runtime/catalog/classes.tsv")) {
        let class = classes.entry(row[0]).or_insert_with(|| Class {
            path: row[0],
            kind: choice(row[11], &CLASS_KINDS),
            members: Vec::new(),
            extends: non_empty(row[1]),
            by_name: OnceLock::new(),
        });
        if row[2] != "-" {
            class.members.push(parse_member(row));
        }
    }
    classes
});

/// The class at `path`, through any alias.
pub fn class(path: &str) -> Option<&'static Class> {
    let found = CLASSES.get(path)?;
    if found.kind == ClassKind::Alias { found.parent() } else { Some(found) }
}

pub fn classes() -> impl Iterator<Item = &'static Class> {
    CLASSES.values()
}

static PATHS: LazyLock<ByName<()>> = LazyLock::new(|| {
    include_str!("../../runtime/catalog/class-paths.txt").lines().map(|path| (path, ())).collect()
});

/// Paths known to resolve at run time. The engine's libraries hold more.
pub fn class_paths() -> impl Iterator<Item = &'static str> {
    PATHS.keys().copied()
}

pub fn is_importable(path: &str) -> bool {
    PATHS.contains_key(path)
}

/// Also true of Haxe's own classes that the catalog does not describe.
pub fn may_resolve(path: &str) -> bool {
    const STANDARD: [&str; 9] =
        ["Array", "Date", "DateTools", "EReg", "Lambda", "String", "StringBuf", "Xml", "Map"];
    is_importable(path) || STANDARD.contains(&path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn instance_members_are_inherited_and_statics_are_not() {
        let character = class("obj.Character").unwrap();
        assert_eq!(character.member("alpha").unwrap().owner, "flixel.FlxSprite");
        assert!(character.static_member("defaultAntialiasing").is_none());
        assert!(character.member("alhpa").is_none());
    }

    #[test]
    fn aliases_resolve() {
        let group = class("flixel.group.FlxSpriteGroup").unwrap();
        assert_eq!(group.path, "flixel.group.FlxTypedSpriteGroup");
    }
}
