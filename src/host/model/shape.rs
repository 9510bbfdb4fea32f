//! A class at run time: the catalog's members joined with the behaviour defined for them.

use std::sync::{LazyLock, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::define::{Behaviour, Constructor, Getter, Init, Method, Setter, Update};
use super::field_index::FieldIndex;
use super::literal::Literal;
use super::{Definitions, Signature, Slot, same_bytes, unsimulated};
use crate::catalog::{self, ClassKind, Member, Reflect};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Instance,
    Array,
    Map,
    Anonymous,
    /// A class or an enum itself, with its statics.
    Class,
    EnumValue,
}

pub(super) struct FieldEntry {
    pub index: usize,
    pub slot: Slot,
    pub getter: Option<Getter>,
    pub setter: Option<Setter>,
    pub is_unsimulated: bool,
}

pub(super) struct MethodEntry {
    pub body: Option<Method>,
    signature: OnceLock<Signature>,
}

pub(super) enum Access {
    Field(FieldEntry),
    Method(MethodEntry),
}

pub(super) struct Entry {
    pub member: &'static Member,
    pub access: Access,
}

impl MethodEntry {
    pub fn signature(&self, member: &Member) -> &Signature {
        self.signature.get_or_init(|| Signature::new(&member.signature().0))
    }
}

pub struct Shape {
    pub path: &'static str,
    pub kind: Kind,
    /// The class exists in the game, but the catalog does not list its members.
    pub opaque: bool,
    entries: Vec<Entry>,
    entry_index: FieldIndex,
    pub(super) defaults: Vec<Literal>,
    pub(super) inits: Vec<Init>,
    pub(super) constructor: Option<(Constructor, Signature)>,
    pub(super) update: Option<Update>,
    pub(super) describe: Option<fn(&super::Obj) -> String>,
    lineage: Vec<&'static str>,
    pub(super) fields: FieldIndex,
}

type Shapes = FxHashMap<(&'static str, bool), OnceLock<Box<Shape>>>;

static DEFINITIONS: LazyLock<Definitions> = LazyLock::new(crate::host::definitions);

static SHAPES: LazyLock<Shapes> = LazyLock::new(|| {
    let paths = catalog::classes().map(|class| class.path).chain(catalog::class_paths());
    let keys = paths.flat_map(|path| [(path, false), (path, true)]);
    keys.map(|key| (key, OnceLock::new())).collect()
});

impl Shape {
    /// The shape of a class's instances.
    pub fn of_instance(path: &str) -> Option<&'static Shape> {
        Self::find(path, false)
    }

    /// The shape of the class object.
    pub fn of_class(path: &str) -> Option<&'static Shape> {
        Self::find(path, true)
    }

    fn find(path: &str, is_static: bool) -> Option<&'static Shape> {
        let is_map = !is_static && path.starts_with("haxe.ds.") && path.ends_with("Map");
        let path = if is_map { "Map" } else { path };
        let known = catalog::class(path).map(|class| class.path);
        let path = known.or_else(|| catalog::class_paths().find(|known| *known == path))?;
        Some(SHAPES.get(&(path, is_static))?.get_or_init(|| Self::build(path, is_static).into()))
    }

    pub(super) fn array() -> &'static Shape {
        static SHAPE: LazyLock<Shape> = LazyLock::new(|| Shape::build("Array", false));
        &SHAPE
    }

    pub(super) fn map() -> &'static Shape {
        static SHAPE: LazyLock<Shape> = LazyLock::new(|| Shape::build("Map", false));
        &SHAPE
    }

    pub(super) fn anonymous() -> &'static Shape {
        static SHAPE: LazyLock<Shape> = LazyLock::new(|| Shape::empty("Dynamic", Kind::Anonymous));
        &SHAPE
    }

    fn empty(path: &'static str, kind: Kind) -> Self {
        Self {
            path,
            kind,
            opaque: false,
            entries: Vec::new(),
            entry_index: FieldIndex::new(),
            defaults: Vec::new(),
            inits: Vec::new(),
            constructor: None,
            update: None,
            describe: None,
            lineage: vec![path],
            fields: FieldIndex::new(),
        }
    }

    fn build(path: &'static str, is_static: bool) -> Self {
        let class = catalog::class(path);
        let kind = match (path, class.map(|class| class.kind)) {
            _ if is_static => Kind::Class,
            ("Array", _) => Kind::Array,
            ("Map", _) => Kind::Map,
            (_, Some(ClassKind::Enum)) => Kind::EnumValue,
            _ => Kind::Instance,
        };
        let mut shape = Self::empty(path, kind);
        let Some(class) = class else { return Self { opaque: true, ..shape } };
        let mut lineage: Vec<_> = if is_static { vec![class] } else { class.lineage().collect() };
        shape.lineage = lineage.iter().map(|class| class.path).collect();
        lineage.reverse();
        for class in lineage {
            let reachable =
                |member: &&Member| member.reflect != Reflect::No && !member.android_only;
            let members = class.members.iter().filter(reachable);
            members
                .filter(|m| m.is_static() == is_static && m.name != "new")
                .for_each(|m| shape.declare(m));
            let behaviours = if is_static { &DEFINITIONS.statics } else { &DEFINITIONS.instances };
            if let Some(behaviour) = behaviours.get(class.path) {
                shape.add_behaviour(behaviour, class);
            }
        }
        shape.mark_unsimulated_fields();
        shape
    }

    fn mark_unsimulated_fields(&mut self) {
        for Entry { member, access } in &mut self.entries {
            if let Access::Field(field @ FieldEntry { getter: None, setter: None, .. }) = access
                && !unsimulated::is_named_in_the_model(member.name)
            {
                unsimulated::list_uses(member, field);
            }
        }
    }

    /// Whether this is a field that the game has and the model does nothing with.
    pub fn is_unsimulated(&self, name: &str) -> bool {
        matches!(self.entry(name), Some(Entry { access: Access::Field(field), .. }) if field.is_unsimulated)
    }

    fn declare(&mut self, member: &'static Member) {
        if let Some(inherited) = self.entry_index.slot_of(member.name) {
            self.entries[inherited].member = member;
            return;
        }
        let access = if member.is_field() {
            let slot = Slot::of_member(member);
            self.defaults.push(Literal::initial_value(member, slot));
            let index = self.defaults.len() - 1;
            self.fields.insert(member.name, index);
            Access::Field(FieldEntry {
                index,
                slot,
                getter: None,
                setter: None,
                is_unsimulated: false,
            })
        } else {
            Access::Method(MethodEntry { body: None, signature: OnceLock::new() })
        };
        self.entry_index.insert(member.name, self.entries.len());
        self.entries.push(Entry { member, access });
    }

    fn add_behaviour(&mut self, behaviour: &Behaviour, class: &'static catalog::Class) {
        for entry in &mut self.entries {
            let name = entry.member.name;
            match &mut entry.access {
                Access::Field(field) => {
                    field.getter = behaviour.getters.get(name).cloned().or(field.getter.take());
                    field.setter = behaviour.setters.get(name).cloned().or(field.setter.take());
                }
                Access::Method(method) => {
                    method.body = behaviour.methods.get(name).cloned().or(method.body.take());
                }
            }
        }
        self.inits.extend(behaviour.init);
        self.update = behaviour.update.or(self.update);
        self.describe = behaviour.describe.or(self.describe);
        if let Some(constructor) = behaviour.constructor {
            let params = class.constructor().map(|new| new.signature().0).unwrap_or_default();
            self.constructor = Some((constructor, Signature::new(&params)));
        }
    }

    pub fn short_name(&self) -> &'static str {
        self.path.rsplit('.').next().unwrap_or(self.path)
    }

    #[inline]
    pub fn extends(&self, class: &str) -> bool {
        self.lineage.contains(&class)
    }

    /// The reachable members, the base class's first.
    pub fn members(&self) -> impl Iterator<Item = &'static Member> {
        self.entries.iter().map(|entry| entry.member)
    }

    pub fn member(&self, name: &str) -> Option<&'static Member> {
        self.entry(name).map(|entry| entry.member)
    }

    #[inline(always)]
    pub(super) fn entry(&self, name: &str) -> Option<&Entry> {
        let entry = self.entries.get(self.entry_index.slot_of(name)?)?;
        // A script's name may share its fingerprint with a member's.
        same_bytes(entry.member.name.as_bytes(), name.as_bytes()).then_some(entry)
    }

    /// Whether our own code may ask for this name. Any other is a slip of ours.
    pub(super) fn may_lack(&self, name: &str) -> bool {
        static FIELD_NAMES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
            catalog::classes().flat_map(|class| &class.members).map(|member| member.name).collect()
        });
        self.kind == Kind::Anonymous || self.opaque || FIELD_NAMES.contains(name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_only_hashes_like_a_member_is_none() {
        let (note, real) =
            (Shape::of_instance("obj.Note").unwrap(), "lastNoteOffsetXForPixelAutoAdjusting");
        let alike = real.replace("Offset", "offset");
        assert_eq!(super::super::fingerprint(real), super::super::fingerprint(&alike));
        assert!(note.member(real).is_some() && note.member(&alike).is_none());
    }
}
