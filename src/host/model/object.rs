//! Handles to engine objects, with direct access to what they store.
//!
//! Nothing here runs a getter or a setter: `Host::get` and `Host::set` do that. A script can put
//! any object anywhere, so a field that the object lacks reads as null and ignores writes.

use std::any::Any;
use std::cell::{Cell, Ref, RefCell};
use std::rc::{Rc, Weak};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::members::Summary;
use super::{Kind, Outcome, Shape, Slot, Text, Thrown, Value};

type Entries = IndexMap<Text, Value, FxBuildHasher>;

pub(super) struct Object {
    id: u32,
    shape: &'static Shape,
    /// Fields, or an array's elements.
    slots: RefCell<Vec<Value>>,
    /// What only Rust sees: a map's entries, an array's element type, a behaviour's own state.
    native: RefCell<Option<Rc<dyn Any>>>,
    /// For an array: the start and length of a stretch that repeats one element. See `run_length`.
    known_run: Cell<(u32, u32)>,
    /// For an array: what is known of its elements since its last `edit_items`.
    pub(super) summary: Cell<Option<Summary>>,
    /// Where in some array the object was last seen. See `Obj::place_of`.
    pub(super) last_place: Cell<u32>,
}

/// An instance, array, map, anonymous object, class or enum value. Compares by identity.
#[derive(Clone)]
pub struct Obj(pub(super) Rc<Object>);

impl PartialEq for Obj {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

/// The name of an enum value.
pub(super) struct EnumName(pub &'static str);

impl Obj {
    pub(super) fn new(id: u32, shape: &'static Shape, slots: Vec<Value>) -> Self {
        let (slots, native, known_run) = (slots.into(), RefCell::default(), Cell::default());
        let (summary, last_place) = Default::default();
        Self(Rc::new(Object { id, shape, slots, native, known_run, summary, last_place }))
    }

    pub(super) fn downgrade(&self) -> Weak<Object> {
        Rc::downgrade(&self.0)
    }

    /// Drops all that the object holds, which breaks the cycles that it is part of.
    pub(super) fn release(&self) {
        drop((self.0.slots.take(), self.0.native.take()));
    }

    /// Unique within a run.
    #[inline]
    pub fn id(&self) -> u32 {
        self.0.id
    }

    #[inline]
    pub fn shape(&self) -> &'static Shape {
        self.0.shape
    }

    #[inline]
    pub fn kind(&self) -> Kind {
        self.0.shape.kind
    }

    #[inline]
    pub fn is_a(&self, class: &str) -> bool {
        self.kind() != Kind::Class && self.shape().extends(class)
    }

    pub fn enum_name(&self) -> Option<&'static str> {
        self.native::<EnumName>().map(|name| name.0)
    }

    /// The behaviour's own state, if it is of that type.
    pub fn native<T: Any>(&self) -> Option<Rc<T>> {
        self.0.native.borrow().clone()?.downcast().ok()
    }

    #[inline]
    pub fn has_native(&self) -> bool {
        self.0.native.borrow().is_some()
    }

    pub fn set_native<T: Any>(&self, state: Rc<T>) {
        self.0.native.replace(Some(state));
    }

    pub fn native_or_default<T: Any + Default>(&self) -> Rc<T> {
        self.native().unwrap_or_else(|| {
            let state = Rc::<T>::default();
            self.set_native(state.clone());
            state
        })
    }
}

/// Fields of instances, classes and anonymous objects.
impl Obj {
    /// Borrows the field: run no script or setter in `view`.
    #[inline(always)]
    pub fn read<T>(&self, name: &'static str, view: impl FnOnce(&Value) -> T) -> T {
        match self.0.shape.fields.slot_of(name) {
            Some(index) => view(self.0.slots.borrow().get(index).unwrap_or(&Value::Null)),
            None => self.read_entry(name, view),
        }
    }

    #[cold]
    #[inline(never)]
    fn read_entry<T>(&self, name: &str, view: impl FnOnce(&Value) -> T) -> T {
        debug_assert!(self.shape().may_lack(name), "misspelt field {name}");
        view(&self.entry(name).unwrap_or_default())
    }

    #[inline(always)]
    pub fn field(&self, name: &'static str) -> Value {
        self.read(name, Value::clone)
    }

    #[inline(always)]
    pub fn lacks(&self, name: &'static str) -> bool {
        self.read(name, Value::is_null)
    }

    #[inline(always)]
    pub fn num(&self, name: &'static str) -> f64 {
        self.read(name, Value::number)
    }

    #[inline(always)]
    pub fn int(&self, name: &'static str) -> i32 {
        self.read(name, Value::int)
    }

    #[inline(always)]
    pub fn flag(&self, name: &'static str) -> bool {
        self.read(name, Value::flag)
    }

    /// A String field; null reads as empty.
    #[inline(always)]
    pub fn text(&self, name: &'static str) -> Text {
        match self.field(name) {
            Value::String(text) => text,
            Value::Null => Text::default(),
            value => value.text(),
        }
    }

    /// The object in a field, or the exception that using null gives.
    #[inline(always)]
    pub fn child(&self, name: &'static str) -> Outcome<Obj> {
        self.try_child(name).ok_or_else(|| Thrown::null_field(self, name))
    }

    #[inline(always)]
    pub fn try_child(&self, name: &'static str) -> Option<Obj> {
        self.read(name, |value| value.as_object().cloned())
    }

    /// The `x` and `y` of a point or an object.
    #[inline(always)]
    pub fn xy(&self) -> (f64, f64) {
        (self.num("x"), self.num("y"))
    }

    #[inline(always)]
    pub fn store(&self, name: &'static str, value: impl Into<Value>) {
        match self.0.shape.fields.slot_of(name) {
            Some(index) => self.store_at(index, value.into()),
            None => self.store_entry(name, value.into()),
        }
    }

    #[cold]
    #[inline(never)]
    fn store_entry(&self, name: &str, value: Value) {
        debug_assert!(self.shape().may_lack(name), "misspelt field {name}");
        if self.kind() == Kind::Anonymous {
            self.set_entry(name, value);
        }
    }

    #[inline(always)]
    pub fn store_xy(&self, x: f64, y: f64) {
        self.store("x", x);
        self.store("y", y);
    }

    /// `field += amount`.
    #[inline(always)]
    pub fn increase(&self, name: &'static str, amount: f64) {
        self.store(name, self.num(name) + amount);
    }

    #[inline]
    pub(super) fn load_at(&self, index: usize) -> Value {
        self.0.slots.borrow().get(index).cloned().unwrap_or_default()
    }

    #[inline(always)]
    pub(super) fn store_at(&self, index: usize, value: Value) {
        match (self.0.slots.borrow_mut().get_mut(index), value) {
            // The usual writes, with nothing to drop.
            (Some(Value::Number(old)), Value::Number(new)) => *old = new,
            (Some(Value::Bool(old)), Value::Bool(new)) => *old = new,
            (slot, value) => replace(slot, value),
        }
    }
}

#[inline(always)]
#[allow(unsafe_code)]
fn prefetch<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: it is only a hint, which any address may be, and every x86-64 has SSE.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
}

#[inline(never)]
fn replace(slot: Option<&mut Value>, value: Value) {
    if let Some(slot) = slot {
        *slot = value;
    }
}

/// Elements of arrays. Any other object is an empty array that ignores changes.
impl Obj {
    /// Borrows the elements: run no script or setter while holding them.
    #[inline]
    pub fn items(&self) -> Ref<'_, [Value]> {
        let is_array = self.kind() == Kind::Array;
        Ref::map(self.0.slots.borrow(), |slots| if is_array { &slots[..] } else { &[] })
    }

    pub fn edit_items<T>(&self, edit: impl FnOnce(&mut Vec<Value>) -> T) -> T {
        self.0.known_run.take();
        self.0.summary.take();
        match self.kind() {
            Kind::Array => edit(&mut self.0.slots.borrow_mut()),
            _ => edit(&mut Vec::new()),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.items().len()
    }

    /// The element at a 0-based index, or null.
    #[inline]
    pub fn item(&self, index: usize) -> Value {
        self.items().get(index).cloned().unwrap_or_default()
    }

    /// Starts loading what a walk along the array will read next. A chart's notes outgrow the
    /// processor's cache, and many scripts go through all of them, some in every frame.
    #[inline(always)]
    pub fn read_ahead(&self, index: usize, field: &str) {
        let items = self.items();
        let ahead = |steps: usize| items.get(index.saturating_add(steps))?.as_object();
        let Some((near, far)) = ahead(2).zip(ahead(4)) else { return };
        // The reference counts and the fields of an object can lie in different cache lines.
        prefetch(Rc::as_ptr(&far.0).wrapping_byte_sub(2 * size_of::<usize>()));
        prefetch(&far.0.slots);
        if let Some(slot) = near.0.shape.fields.slot_of(field) {
            prefetch(near.0.slots.borrow().as_ptr().wrapping_add(slot));
        }
    }

    /// The elements that are objects, copied so that the array may change meanwhile.
    pub fn objects(&self) -> Vec<Obj> {
        self.items().iter().filter_map(Value::as_object).cloned().collect()
    }

    pub fn index_of(&self, value: &Value) -> Option<usize> {
        let items = self.items();
        match value.as_object() {
            Some(object) => items.iter().position(|item| item.as_object() == Some(object)),
            None => items.iter().position(|item| item == value),
        }
    }

    /// How many times the element at `index` repeats from there on. The song's `members` holds
    /// thousands of copies of one destroyed pop-up, which every frame must skip.
    pub fn run_length(&self, index: usize) -> usize {
        let (items, (start, length)) = (self.items(), self.0.known_run.get());
        if length > 0 && start as usize == index {
            return length as usize;
        }
        let object = items.get(index).and_then(Value::as_object);
        let repeats = items.iter().skip(index + 1).take_while(|item| item.as_object() == object);
        let found = 1 + repeats.count();
        if found > length as usize {
            self.0.known_run.set((index as u32, found as u32));
        }
        found
    }

    /// Quick for an object near the end.
    pub fn last_index_of(&self, object: &Obj) -> Option<usize> {
        self.items().iter().rposition(|item| item.as_object() == Some(object))
    }

    pub fn push(&self, value: impl Into<Value>) {
        self.edit_items(|items| items.push(value.into()));
    }

    /// Removes the first element equal to `value`, and tells whether there was one.
    pub fn remove_item(&self, value: &Value) -> bool {
        self.index_of(value).map(|index| self.edit_items(|items| items.remove(index))).is_some()
    }

    /// What a typed array converts its elements to.
    pub fn element_slot(&self) -> Slot {
        self.native::<Slot>().map_or(Slot::Dynamic, |slot| *slot)
    }
}

/// Entries of maps and anonymous objects, in insertion order.
impl Obj {
    fn has_entries(&self) -> bool {
        matches!(self.kind(), Kind::Map | Kind::Anonymous | Kind::Class) || self.shape().opaque
    }

    #[inline]
    pub fn entry(&self, key: &str) -> Option<Value> {
        let native = self.0.native.borrow();
        native.as_ref()?.downcast_ref::<RefCell<Entries>>()?.borrow().get(key).cloned()
    }

    pub fn entries(&self) -> Vec<(Text, Value)> {
        let entries = self.native::<RefCell<Entries>>();
        entries.map_or_else(Vec::new, |entries| entries.borrow().clone().into_iter().collect())
    }

    pub fn set_entry(&self, key: &str, value: impl Into<Value>) {
        if self.has_entries() {
            let entries = self.native_or_default::<RefCell<Entries>>();
            let mut entries = entries.borrow_mut();
            match entries.get_mut(key) {
                Some(entry) => *entry = value.into(),
                None => drop(entries.insert(key.into(), value.into())),
            }
        }
    }

    pub fn remove_entry(&self, key: &str) -> Option<Value> {
        // Keeping the order would move every later entry, and Haxe's maps promise no order.
        const MOST_KEPT_IN_ORDER: usize = 1_000;
        let entries = self.native::<RefCell<Entries>>()?;
        let mut entries = entries.borrow_mut();
        match entries.len() > MOST_KEPT_IN_ORDER {
            true => entries.swap_remove(key),
            false => entries.shift_remove(key),
        }
    }
}
