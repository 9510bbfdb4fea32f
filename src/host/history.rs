//! Who made each sprite, and who last moved, hid or removed it. It is kept only on request.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::flixel::BASIC;
use super::writer::{Writer, WriterKind};
use super::{Host, Obj, Value};

/// The fields that decide where an object is, and whether it is seen.
const FIELDS: [&str; 8] = ["x", "y", "alpha", "visible", "exists", "text", "zoom", "bgColor"];
const MAX_DESTROYED: usize = 1_000;

/// What can be done to an object.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Deed {
    Made,
    /// From a group.
    Removed,
    /// A camera's fade or flash.
    Faded,
    Wrote(&'static str),
}

#[derive(Default)]
struct History {
    /// By the object's id. A write comes with its value.
    deeds: RefCell<FxHashMap<(u32, Deed), (Writer, Value)>>,
    sweep_at: Cell<usize>,
    /// By tag, latest last.
    destroyed: RefCell<IndexMap<String, Writer>>,
    modchart: RefCell<Option<Rc<Writer>>>,
}

impl Host {
    #[inline]
    pub(super) fn remember(&self, object: &Obj, deed: Deed) {
        if self.options.keeps_history && object.is_a(BASIC) {
            self.keep(object, deed, Value::Null);
        }
    }

    /// To be called before the field changes.
    #[inline]
    pub(super) fn remember_write(&self, object: &Obj, field: &'static str, value: &Value) {
        if self.options.keeps_history {
            self.keep_write(object, field, value);
        }
    }

    #[cold]
    fn keep_write(&self, object: &Obj, field: &'static str, value: &Value) {
        let value = match field {
            "alpha" => value.number().clamp(0.0, 1.0).into(),
            _ => value.clone(),
        };
        if FIELDS.contains(&field) && object.field(field) != value {
            self.keep(object, Deed::Wrote(field), value);
        }
    }

    #[cold]
    fn keep(&self, object: &Obj, deed: Deed, value: Value) {
        let (history, writer) = (self.state::<History>(), self.writer());
        let mut deeds = history.deeds.borrow_mut();
        if writer.is_engine() {
            deeds.remove(&(object.id(), deed));
            return;
        }
        deeds.insert((object.id(), deed), (writer, value));
        if deeds.len() > history.sweep_at.get() {
            let living: FxHashSet<_> = self.objects_after(0).iter().map(Obj::id).collect();
            deeds.retain(|(id, _), _| living.contains(id));
            history.sweep_at.set(2 * deeds.len() + 10_000);
        }
    }

    /// The script or event that last did this. `None` if the engine did it, or has written the field since.
    pub fn who(&self, deed: Deed, object: &Obj) -> Option<Writer> {
        let history = self.state::<History>();
        let deeds = history.deeds.borrow();
        let (writer, value) = deeds.get(&(object.id(), deed))?;
        let is_stale = matches!(deed, Deed::Wrote(field) if object.field(field) != *value);
        (!is_stale).then(|| writer.clone())
    }

    pub(super) fn remember_destroyed(&self, tag: &str) {
        if self.options.keeps_history {
            let history = self.state::<History>();
            let mut destroyed = history.destroyed.borrow_mut();
            destroyed.shift_remove(tag);
            destroyed.insert(tag.to_owned(), self.writer());
            if destroyed.len() > MAX_DESTROYED {
                destroyed.shift_remove_index(0);
            }
        }
    }

    /// The tags whose objects were destroyed, latest last. A tag may have a new object by now.
    pub fn destroyed_tags(&self) -> Vec<(String, Writer)> {
        self.state::<History>().destroyed.borrow().clone().into_iter().collect()
    }

    pub(super) fn remember_modchart_change(&self) {
        if self.explains() {
            self.state::<History>().modchart.replace(Some(self.writer_of(WriterKind::Modchart)));
        }
    }

    /// The line that last changed a modifier.
    pub fn modchart_writer(&self) -> Option<Rc<Writer>> {
        self.explains().then(|| self.state::<History>().modchart.borrow().clone())?
    }
}
